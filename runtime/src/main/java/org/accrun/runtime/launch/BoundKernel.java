package org.accrun.runtime.launch;

import org.accrun.compiler.lower.Lowered;
import org.accrun.runtime.device.CompiledKernel;
import org.accrun.runtime.replay.Recording;
import org.accrun.runtime.replay.Traced;
import org.jspecify.annotations.Nullable;

/** A compiled kernel, and where each of its arguments comes from. */
final class BoundKernel {
    private final Lowered.Part part;
    private final CompiledKernel compiled;
    private final NestPointers pointers;
    private final Frame frame;

    /** For each argument, its number among the nest's pointers, or -1 for one that the frame holds. */
    private final int[] pointerNumbers;

    private final long[] arguments;
    private @Nullable Traced[] sources = new Traced[0];

    BoundKernel(Lowered.Part part, NestPointers pointers, Frame frame, Launch launch) {
        long start = System.nanoTime();
        this.compiled = launch.device().compile(part.kernel());
        launch.compiled(part.kernel(), compiled, (System.nanoTime() - start) / 1e9);
        this.part = part;
        this.pointers = pointers;
        this.frame = frame;
        this.pointerNumbers =
                part.arguments().stream().mapToInt(pointers.roots()::indexOf).toArray();
        this.arguments = new long[pointerNumbers.length];
    }

    /** Takes the arguments for the next {@link #launch}. */
    void bind() {
        Recording recording = frame.recording();
        sources = recording == null ? sources : new Traced[arguments.length];
        for (int i = 0; i < arguments.length; i++) {
            if (pointerNumbers[i] >= 0) {
                arguments[i] = pointers.use(pointerNumbers[i]).deviceAddress;
            } else if (recording == null) {
                arguments[i] = frame.get(part.arguments().get(i));
            } else {
                Traced source = frame.trace(part.arguments().get(i));
                sources[i] = source;
                arguments[i] = source.bits();
            }
        }
    }

    void launch(int groups, Launch launch) {
        launch.queue().launch(compiled, groups, arguments);
        if (frame.recording() instanceof Recording recording) {
            recording.start(compiled, groups, arguments, sources);
        }
    }
}
