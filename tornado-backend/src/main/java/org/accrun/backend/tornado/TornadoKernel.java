package org.accrun.backend.tornado;

import java.util.Arrays;
import java.util.Optional;
import org.accrun.compiler.ir.Kernel;
import org.accrun.compiler.ir.Type;
import org.accrun.runtime.device.CompiledKernel;
import org.accrun.runtime.driver.BufferHeap;
import org.jspecify.annotations.Nullable;

/**
 * A kernel on a TornadoVM device. Bytecode names an element by an int, so a launch that may reach further into the heap
 * than that takes the text, which is then installed too.
 */
final class TornadoKernel implements CompiledKernel {
    static final String BYTECODE = "tornado-bytecode";
    static final String PREBUILT = "tornado-prebuilt";

    private final Kernel kernel;
    private final Type[] types;
    private final int[] sizes;
    private final KernelInstaller installer;
    private final BufferHeap heap;
    private final long reach;
    private final @Nullable SdkKernel bytecode;
    private @Nullable SdkKernel text;
    private SdkKernel latest;

    TornadoKernel(Kernel kernel, KernelInstaller installer, BufferHeap heap) {
        this.kernel = kernel;
        this.installer = installer;
        this.heap = heap;
        types = kernel.parameters().stream().map(p -> p.variable().type()).toArray(Type[]::new);
        sizes = Arrays.stream(types).mapToInt(Type::bytes).toArray();
        Optional<Roots> roots = Roots.of(kernel).filter(_ -> TrustedShapes.cover(kernel));
        reach = roots.map(found -> (long) Integer.MAX_VALUE * found.smallestElement())
                .orElse(0L);
        bytecode = roots.filter(_ -> heap.extent() <= reach)
                .flatMap(found -> installer.asBytecode(kernel, found))
                .orElse(null);
        latest = bytecode == null ? text() : bytecode;
    }

    @Override
    public synchronized String route() {
        return latest == bytecode ? BYTECODE : PREBUILT;
    }

    @Override
    public synchronized String source() {
        return latest.source();
    }

    synchronized void launch(SdkQueue queue, int groups, long[] arguments) {
        if (bytecode != null && isWithinReach(arguments)) {
            latest = bytecode;
            latest.setArgument(KernelInstaller.GROUP_COUNT_ARGUMENT, Integer.BYTES, groups);
            for (int i = 0; i < types.length; i++) {
                long bits = types[i] == Type.PTR ? arguments[i] - BufferHeap.BASE : arguments[i];
                latest.setArgument(
                        KernelInstaller.GROUP_COUNT_ARGUMENT + 1 + i, Math.max(Integer.BYTES, sizes[i]), bits);
            }
        } else {
            latest = text();
            for (int i = 0; i < types.length; i++) {
                latest.setArgument(1 + i, sizes[i], arguments[i]);
            }
        }
        queue.launch(latest, groups, kernel.groupSize());
    }

    /** Every element in the heap must be an int's worth of elements from each pointer, and so must the heap's start. */
    private boolean isWithinReach(long[] arguments) {
        long extent = heap.extent();
        for (int i = 0; i < types.length; i++) {
            long offset = arguments[i] - BufferHeap.BASE;
            if (types[i] == Type.PTR && arguments[i] != 0 && (offset > reach || offset < extent - reach)) {
                return false;
            }
        }
        return true;
    }

    private SdkKernel text() {
        if (text == null) {
            text = installer.asText(kernel);
        }
        return text;
    }
}
