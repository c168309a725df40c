package org.accrun.runtime.driver;

import java.util.function.Supplier;
import org.accrun.runtime.memory.Libc;

/**
 * Keeps the JVM's signal handlers while a driver starts. PoCL has LLVM install its own, once. They mistake the
 * JVM's own faults, with which it checks for null and stops threads, for crashes, and delete the files of a compilation that is under way.
 */
public final class JvmSignals {
    /** The last of the standard signals. The calls for the two that cannot be caught fail, harmlessly. */
    private static final int LAST_SIGNAL = 31;

    /** More than a {@code struct sigaction} takes on any system. */
    private static final int ACTION_BYTES = 256;

    private JvmSignals() {}

    /** One start at a time: a second would save the first one's handlers, and PoCL would show it half-made devices. */
    public static synchronized <T> T keptDuring(Supplier<T> start) {
        if (Libc.standIn().isPresent()) {
            // Windows has no such handlers.
            return start.get();
        }
        NativeFunction sigaction = NativeFunction.inLibc("sigaction");
        try (Scratch scratch = new Scratch()) {
            long actions = scratch.buffer((LAST_SIGNAL + 1) * ACTION_BYTES).address();
            for (long signal = 1; signal <= LAST_SIGNAL; signal++) {
                sigaction.call(signal, 0, actions + signal * ACTION_BYTES);
            }
            // LLVM also gives the thread a stack for handlers, in place of the program's own.
            NativeFunction sigaltstack = NativeFunction.inLibc("sigaltstack");
            sigaltstack.call(0, actions);
            try {
                return start.get();
            } finally {
                sigaltstack.call(actions, 0);
                for (long signal = 1; signal <= LAST_SIGNAL; signal++) {
                    sigaction.call(signal, actions + signal * ACTION_BYTES, 0);
                }
            }
        }
    }
}
