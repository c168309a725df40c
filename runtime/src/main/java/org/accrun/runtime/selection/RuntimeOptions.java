package org.accrun.runtime.selection;

import java.nio.file.Path;
import java.util.Map;
import org.accrun.runtime.launch.Tuning;
import org.jspecify.annotations.Nullable;

/**
 * How one program is run.
 *
 * @param device as {@code --device} takes it, such as {@code cuda:1}; empty leaves the choice to the environment
 * @param strict what goes beyond the specification is an error
 * @param eagerCopies data moves when its clause or region says so, and not when it is needed
 * @param cacheDirectory where compiled kernels may be kept, or null for nowhere
 * @param hotLaunches under {@code auto}, a region moves to the device once it has run this often on the host
 * @param hotWork or once its launches together come to this many operations
 * @param tuning whether schedules are chosen by measurement
 * @param limits how much of the machine it may take
 * @param environment the program's environment variables
 */
public record RuntimeOptions(
        String device,
        boolean strict,
        boolean eagerCopies,
        @Nullable Path cacheDirectory,
        boolean fastMath,
        long hotLaunches,
        long hotWork,
        Tuning tuning,
        Limits limits,
        Map<String, String> environment) {
    public static final long DEFAULT_HOT_LAUNCHES = 100;
    public static final long DEFAULT_HOT_WORK = 200_000;

    /**
     * A limit of 0 is none.
     *
     * @param cores the threads of {@code multicore}
     * @param deviceBytes the memory of each device
     */
    public record Limits(int cores, long deviceBytes) {
        public static final Limits NONE = new Limits(0, 0);
    }

    /** Options under which no schedule is measured. */
    public RuntimeOptions(
            String device,
            boolean strict,
            @Nullable Path cacheDirectory,
            boolean fastMath,
            long hotLaunches,
            long hotWork,
            Map<String, String> environment) {
        this(
                device,
                strict,
                false,
                cacheDirectory,
                fastMath,
                hotLaunches,
                hotWork,
                new Tuning(Tuning.Mode.OFF, null),
                Limits.NONE,
                environment);
    }
}
