package org.accrun.launcher.linked;

import org.accrun.runtime.memory.HostMemory;

/** What {@code libaccrun.so} calls, from any thread. No exception can pass through C, so a failure ends the process here. */
final class NativeEntries {
    private static final int LOOK_UP = -1;
    private static final int ADD_MODULE = -2;
    private static final int BEGIN = -3;

    private static final NativeRun RUN = new NativeRun();

    private NativeEntries() {}

    /**
     * Carries out one call.
     *
     * @param number one of the constants, or what {@link #LOOK_UP} has given for a name
     * @param module the caller's {@code struct module}, or 0 if the call is no directive
     * @param place the caller's line, or 0
     */
    static long call(int number, long module, long place, long a, long b, long c, long d, long e, long f) {
        try {
            switch (number) {
                case LOOK_UP -> {
                    return RUN.numberOf(HostMemory.string(a));
                }
                case ADD_MODULE -> RUN.add(module);
                case BEGIN -> RUN.begin(a, b, c != 0);
                default -> {
                    return RUN.call(number, module, place, a, b, c, d, e, f);
                }
            }
        } catch (RuntimeException | VirtualMachineError | LinkageError | AssertionError thrown) {
            NativeProcess.stop(RUN.fail(thrown, place));
        }
        return 0;
    }
}
