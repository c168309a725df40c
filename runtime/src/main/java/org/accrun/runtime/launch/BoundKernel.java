package org.accrun.runtime.launch;

import org.accrun.compiler.interpret.Frame;
import org.accrun.compiler.ir.Var;
import org.accrun.compiler.lower.Lowered;
import org.accrun.runtime.device.CompiledKernel;
import org.accrun.runtime.device.PendingKernel;
import org.jspecify.annotations.Nullable;

/** A kernel, which may still be compiling, and where each of its arguments comes from. */
final class BoundKernel {
    private final Frame frame;
    private final int[] variables;

    /** For each argument that is one of the nest's pointers, that. The frame holds the others. */
    private final @Nullable PointerUse[] pointers;

    private final long[] arguments;
    private CompiledKernel compiled;

    BoundKernel(Lowered.Part part, NestPointers nest, Frame frame, Planning launch) {
        this.compiled = launch.compile(part.kernel());
        this.frame = frame;
        this.variables = part.arguments().stream().mapToInt(Var::id).toArray();
        this.pointers = new PointerUse[variables.length];
        this.arguments = new long[variables.length];
        for (int i = 0; i < pointers.length; i++) {
            int root = nest.roots().indexOf(part.arguments().get(i));
            pointers[i] = root < 0 ? null : nest.use(root);
        }
    }

    boolean isCompiled() {
        return !(compiled instanceof PendingKernel pending) || pending.isDone();
    }

    /** Holds the queue's later work back until the kernel can start. */
    void await(Launch launch) {
        if (compiled instanceof PendingKernel pending) {
            if (pending.isDone()) {
                compiled = pending.get();
            } else {
                launch.await(pending);
            }
        }
    }

    /** Comes after {@link #await}. */
    void launch(int groups, Launch launch) {
        for (int i = 0; i < arguments.length; i++) {
            PointerUse pointer = pointers[i];
            arguments[i] = pointer == null ? frame.get(variables[i]) : pointer.deviceAddress;
        }
        launch.queue().launch(compiled, groups, arguments);
    }
}
