package org.accrun.runtime.launch;

import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * Whether schedules are chosen by measurement.
 *
 * @param directory where the winners are remembered, or null for nowhere
 */
public record Tuning(Mode mode, @Nullable Path directory) {
    /** When rival schedules are tried. */
    public enum Mode {
        /** Never, and nothing remembered is used: the schedule follows from the program, its sizes and the device. */
        OFF,
        /** Once a nest has been running on a GPU for a while, and for a small share of the time. */
        AUTO,
        /** From the first launch on. */
        NOW
    }
}
