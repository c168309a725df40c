package org.accrun.backend.opencl;

import java.util.function.Supplier;
import org.accrun.backend.driver.NativeFunction;
import org.accrun.backend.driver.Scratch;

/**
 * Keeps the JVM's signal handlers while a driver starts. PoCL has LLVM install its own, once. They take the faults with
 * which the JVM checks for null and stops threads for crashes, and delete the files of a compilation that is under way.
 */
final class JvmSignals {
    /** SIGINT, SIGILL, SIGBUS, SIGFPE, SIGSEGV and the others up to SIGSYS, but for the two that cannot be caught. */
    private static final int LAST_SIGNAL = 31;

    /** More than a {@code struct sigaction} takes on any system. */
    private static final int ACTION_BYTES = 256;

    private JvmSignals() {}

    static <T> T keptDuring(Supplier<T> start) {
        NativeFunction sigaction = NativeFunction.inLibc("sigaction");
        try (Scratch scratch = new Scratch()) {
            long actions = scratch.buffer((LAST_SIGNAL + 1) * ACTION_BYTES).address();
            for (long signal = 1; signal <= LAST_SIGNAL; signal++) {
                sigaction.call(signal, 0, actions + signal * ACTION_BYTES);
            }
            try {
                return start.get();
            } finally {
                for (long signal = 1; signal <= LAST_SIGNAL; signal++) {
                    sigaction.call(signal, actions + signal * ACTION_BYTES, 0);
                }
            }
        }
    }
}
