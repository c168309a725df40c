package org.accrun.runtime.launch;

import org.accrun.compiler.lower.Lowered;
import org.accrun.runtime.device.CompiledKernel;

/** A compiled kernel, and where each of its arguments comes from. */
final class BoundKernel {
    private final Lowered.Part part;
    private final CompiledKernel compiled;
    private final NestPointers pointers;
    private final Frame frame;

    /** For each argument, its number among the nest's pointers, or -1 for one that the frame holds. */
    private final int[] pointerNumbers;

    private final long[] arguments;

    BoundKernel(Lowered.Part part, NestPointers pointers, Frame frame, Launch launch) {
        long start = System.nanoTime();
        this.compiled = launch.device().compile(part.kernel());
        launch.compiled(compiled, (System.nanoTime() - start) / 1e9);
        if (System.getProperty("accrun.dump") != null) {
            System.err.println(compiled.source());
        }
        this.part = part;
        this.pointers = pointers;
        this.frame = frame;
        this.pointerNumbers =
                part.arguments().stream().mapToInt(pointers.roots()::indexOf).toArray();
        this.arguments = new long[pointerNumbers.length];
    }

    void launch(int groups, Launch launch) {
        for (int i = 0; i < arguments.length; i++) {
            arguments[i] = pointerNumbers[i] < 0
                    ? frame.get(part.arguments().get(i))
                    : pointers.use(pointerNumbers[i]).deviceAddress;
        }
        launch.queue().launch(compiled, groups, arguments);
    }
}
