package org.accrun.multicore;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.util.Collection;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Collectors;
import org.accrun.compiler.diagnostic.Failure;
import org.accrun.compiler.diagnostic.Position;
import org.accrun.compiler.emit.jvm.JvmEmitter;
import org.accrun.compiler.ir.Kernel;
import org.accrun.compiler.ir.text.IrPrinter;
import org.jspecify.annotations.Nullable;

/** A kernel as classes in a loader of its own, which goes when the kernel does. Public for generated code. */
public final class JvmKernel implements CpuKernel {
    private static final String CLASS_NAME = "Kernel";

    private final Kernel kernel;
    private final Map<String, byte[]> classes;
    private final Map<String, VectorPlan> vectorLoops;
    private final CpuMachine machine;
    private final MethodHandle entry;
    private final ThreadLocal<MemorySegment> arrays;
    /** Counted in operations and not in time, so that a run rounds its sums the same way each time. */
    private final AtomicLong warmUp;

    JvmKernel(Kernel kernel, Abilities abilities) {
        this.kernel = kernel;
        Vectorizer vectorizer = new Vectorizer(abilities.vectorBytes());
        machine = new CpuMachine(abilities.uncheckedMemory(), kernel.arrays());
        long arrayBytes = machine.arrayBytes();
        arrays = ThreadLocal.withInitial(() -> Arena.ofAuto().allocate(arrayBytes, 128));
        classes = JvmEmitter.emit(vectorizer.apply(kernel), machine, CLASS_NAME);
        vectorLoops = vectorizer.loops();
        warmUp = new AtomicLong(vectorLoops.isEmpty() ? -1 : abilities.warmUpWork());
        try {
            entry = MethodHandles.publicLookup()
                    .findStatic(
                            new Loader().loadClass(CLASS_NAME),
                            kernel.name(),
                            MethodType.methodType(void.class, long[].class));
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("the bytecode of " + kernel.name() + " is wrong", e);
        }
    }

    /** Implements {@link CpuMachine#SPEND}. */
    public static int spend(long[] context, long work) {
        return context[CpuMachine.WARM_UP] < 0 || (context[CpuMachine.WARM_UP] -= work) < 0 ? 1 : 0;
    }

    @Override
    public void launch(Pool pool, int groups, long[] arguments) {
        long left = warmUp.get();
        try {
            pool.run(groups, group -> run(group, groups, arguments, left));
        } catch (InternalError _) {
            throw CpuKernel.badPointer();
        } catch (StackOverflowError _) {
            throw Failure.program(
                    Position.UNKNOWN, "the calls in this region are nested too deeply; does a recursion lack an end?");
        }
    }

    private void run(int group, int groups, long[] arguments, long left) {
        long[] context = new long[CpuMachine.ARGUMENTS + arguments.length];
        context[CpuMachine.GROUP_INDEX] = group;
        context[CpuMachine.GROUP_COUNT] = groups;
        context[CpuMachine.WARM_UP] = left;
        if (machine.arrayBytes() > 0) {
            context[CpuMachine.ARRAYS] = arrays.get().address();
        }
        System.arraycopy(arguments, 0, context, CpuMachine.ARGUMENTS, arguments.length);
        try {
            entry.invokeExact(context);
        } catch (RuntimeException | Error e) {
            throw e;
        } catch (Throwable e) {
            throw new IllegalStateException(e);
        }
        if (left >= 0) {
            warmUp.addAndGet(context[CpuMachine.WARM_UP] - left);
        }
    }

    int vectorLoopCount() {
        return vectorLoops.size();
    }

    Collection<byte[]> classes() {
        return classes.values();
    }

    @Override
    public String route() {
        return vectorLoops.isEmpty() ? "bytecode" : "bytecode with vectors";
    }

    @Override
    public String source() {
        return IrPrinter.print(kernel)
                + classes.values().stream().map(Listing::of).collect(Collectors.joining());
    }

    private final class Loader extends ClassLoader {
        Loader() {
            super(JvmKernel.class.getClassLoader());
        }

        /** Looks here first, since the application may have a class of the same name. */
        @Override
        protected synchronized Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
            if (name.startsWith(VectorCalls.PACKAGE)) {
                return Abilities.loadVectorApi().loadClass(name);
            }
            Class<?> loaded = findLoadedClass(name);
            byte[] bytes = loaded == null ? generate(name) : null;
            return bytes == null ? super.loadClass(name, resolve) : defineClass(name, bytes, 0, bytes.length);
        }

        /** Most loops never finish their warm-up, so their vector form is written only when it is first called. */
        private byte @Nullable [] generate(String name) {
            VectorPlan plan = vectorLoops.get(name);
            if (plan != null) {
                return VectorLoop.emit(plan, machine, name);
            }
            return name.equals(CpuMachine.UNSAFE_HOLDER) ? CpuMachine.unsafeHolder() : classes.get(name);
        }
    }
}
