package org.accrun.tools.profile;

import org.accrun.compiler.diagnostic.Position;

/**
 * A stretch of time on the host or in a queue.
 *
 * @param start in seconds since the program started
 * @param bytes what a copy moved, or 0
 */
public record Span(String track, Kind kind, String name, Position position, long bytes, double start, double seconds) {
    /** What was done. */
    public enum Kind {
        KERNEL,
        TO_DEVICE,
        TO_HOST,
        COMPILE,
        DIRECTIVE,
        HOST_REGION
    }

    Span at(double from, double duration) {
        return new Span(track, kind, name, position, bytes, from, duration);
    }
}
