package org.accrun.backend.opencl;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.List;
import java.util.function.Predicate;
import org.accrun.backend.driver.ForeignContext;
import org.accrun.compiler.ir.Expr;
import org.accrun.compiler.ir.Kernel;
import org.accrun.compiler.ir.Stmt;
import org.accrun.compiler.ir.Trees;
import org.accrun.compiler.ir.Type;
import org.accrun.runtime.device.CompiledKernel;
import org.accrun.runtime.driver.Scratch;
import org.jspecify.annotations.Nullable;

/** A {@code cl_kernel}. It keeps its arguments between launches, so only those that changed are set. */
final class OpenClKernel implements CompiledKernel {
    private static final int EXEC_INFO_SVM_PTRS = 0x11B6;

    private final OpenClDriver driver;
    private final @Nullable SharedVirtualMemory memory;
    private final KernelSlots slots;
    private final ForeignContext.Installed code;
    private final int groupSize;
    private final Type[] types;
    private final boolean loadsPointers;
    private final long[] current;

    /** The number of threads, and the size of a group. */
    private final MemorySegment words = Arena.ofAuto().allocate(ValueLayout.JAVA_LONG, 2);

    private long memoryVersion = -1;
    private boolean knowsAllMemory;

    /** {@code kernel} is as it was before {@link Addressing#adapt}. Without {@code memory}, addresses are numbers and follow the buffer.
     * {@code threadsTogether} is the size of a group as the driver knows it. */
    OpenClKernel(
            OpenClDriver driver,
            @Nullable SharedVirtualMemory memory,
            KernelSlots slots,
            Kernel kernel,
            int threadsTogether,
            ForeignContext.Installed code) {
        this.driver = driver;
        this.memory = memory;
        this.slots = slots;
        this.code = code;
        groupSize = kernel.groupSize();
        types = kernel.parameters().stream().map(p -> p.variable().type()).toArray(Type[]::new);
        loadsPointers = slots.overflow()
                || makesPointers(kernel.body())
                || kernel.functions().stream().anyMatch(function -> makesPointers(function.body()));
        current = new long[types.length];
        words.setAtIndex(ValueLayout.JAVA_LONG, 1, threadsTogether);
    }

    private static boolean makesPointers(List<Stmt> body) {
        Predicate<Expr> fresh = expr -> expr.type() == Type.PTR
                && (expr instanceof Expr.Load
                        || expr instanceof Expr.Convert
                        || (expr instanceof Expr.Const constant && constant.bits() != 0));
        return Trees.any(
                body,
                stmt -> (stmt instanceof Stmt.Atomic atomic && atomic.previous().type() == Type.PTR)
                        || Trees.expressions(stmt).stream().anyMatch(expr -> Trees.any(expr, fresh)));
    }

    @Override
    public String route() {
        return code.route();
    }

    @Override
    public String source() {
        return code.source();
    }

    synchronized void enqueue(long queue, int groups, long[] arguments) {
        long version = memory == null ? 0 : memory.version();
        boolean stale = version != memoryVersion;
        memoryVersion = version;
        if (stale) {
            knowsAllMemory = false;
        }
        int slot = memory == null ? 1 : 0;
        for (int i = 0; i < types.length; i++) {
            SharedVirtualMemory target = types[i] == Type.PTR ? memory : null;
            if (stale || arguments[i] != current[i]) {
                current[i] = arguments[i];
                if (target != null) {
                    setPointer(target, slot, arguments[i]);
                } else {
                    slots.setValue(slot, types[i].bytes(), arguments[i]);
                }
            }
            slot += target != null ? 2 : 1;
        }
        if (loadsPointers && memory != null) {
            declareAllMemory(memory);
        }
        words.setAtIndex(ValueLayout.JAVA_LONG, 0, (long) groups * groupSize);
        long threads = words.address();
        long rest = slots.complete();
        long status = driver.enqueueNdRangeKernel.call(
                queue, slots.handle(), 1, 0, threads, threads + Long.BYTES, 0, 0, 0, 0, 0);
        if (rest != 0) {
            driver.releaseMemObject.call(rest);
        }
        OpenClDriver.check(status);
    }

    private void setPointer(SharedVirtualMemory memory, int slot, long address) {
        long start = memory.startOf(address);
        if (start == 0 && address != 0) {
            // Compilers take a pointer for null when its start is, so any other pointer needs a real one.
            start = memory.anchor();
            declareAllMemory(memory);
        }
        slots.setPointer(slot, start);
        slots.setValue(slot + 1, Long.BYTES, address - start);
    }

    /** For a kernel that may reach allocations which no argument points into. */
    private void declareAllMemory(SharedVirtualMemory memory) {
        if (knowsAllMemory) {
            return;
        }
        knowsAllMemory = true;
        long[] starts = memory.starts();
        try (Scratch scratch = new Scratch()) {
            long bytes = (long) starts.length * Long.BYTES;
            OpenClDriver.check(driver.svm()
                    .setKernelExecInfo()
                    .call(slots.handle(), EXEC_INFO_SVM_PTRS, bytes, scratch.words(starts)));
        }
    }
}
