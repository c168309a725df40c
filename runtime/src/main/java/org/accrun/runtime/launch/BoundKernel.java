package org.accrun.runtime.launch;

import java.util.Objects;
import org.accrun.compiler.diagnostic.Diagnostic;
import org.accrun.compiler.diagnostic.Failure;
import org.accrun.compiler.diagnostic.Position;
import org.accrun.compiler.interpret.Frame;
import org.accrun.compiler.ir.Kernel;
import org.accrun.compiler.ir.Var;
import org.accrun.compiler.lower.Lowered;
import org.accrun.runtime.device.CompiledKernel;
import org.accrun.runtime.device.PendingKernel;
import org.jspecify.annotations.Nullable;

/** A kernel, which may still be compiling, and where each of its arguments comes from. */
final class BoundKernel {
    /** What a launch counts as at the least, in operations. */
    private static final int LEAST_WORK = 256;

    private final Kernel kernel;
    private final Frame frame;
    private final int[] variables;

    /** For each argument that is one of the nest's pointers, that. The frame holds the others. */
    private final @Nullable PointerUse[] pointers;

    private final long[] arguments;
    /** Null until the first launch shows which of the device's two compilers it needs. */
    private @Nullable CompiledKernel compiled;

    /** The operations until it is hot. They are counted and not timed, so that it changes compilers at the same point in every run. */
    private double untilHot;

    BoundKernel(Lowered.Part part, NestPointers nest, Frame frame, Planning launch) {
        this.kernel = part.kernel();
        this.untilHot = launch.device().hotWork(kernel);
        this.compiled = Double.isInfinite(untilHot) ? launch.compile(kernel) : null;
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

    /** Holds the queue's later work back until the kernel can start on about so many operations. */
    void await(double work, Launch launch) {
        untilHot -= Math.clamp(work, LEAST_WORK, Long.MAX_VALUE);
        if (untilHot < 0) {
            heat(launch);
        }
        if (compiled == null) {
            compiled = launch.compile(kernel);
        }
        if (compiled instanceof PendingKernel pending) {
            if (pending.isDone()) {
                compiled = pending.get();
            } else {
                launch.await(pending);
            }
        }
    }

    private void heat(Launch launch) {
        untilHot = Double.POSITIVE_INFINITY;
        try {
            compiled = launch.compileHot(kernel);
        } catch (Failure failure) {
            launch.tell(Diagnostic.warning(
                    Position.UNKNOWN,
                    "kernels run more slowly than they could: "
                            + failure.diagnostics().getFirst().message()));
        }
    }

    /** Comes after {@link #await}. */
    void launch(int groups, Launch launch) {
        for (int i = 0; i < arguments.length; i++) {
            PointerUse pointer = pointers[i];
            arguments[i] = pointer == null ? frame.get(variables[i]) : pointer.deviceAddress;
        }
        launch.queue().launch(Objects.requireNonNull(compiled), groups, arguments);
    }
}
