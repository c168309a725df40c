package org.accrun.runtime.data;

import org.accrun.runtime.memory.Extent;

/**
 * How much of a block is fetched or given up when the host touches it. A few probes cost a page each. The window grows as
 * the host goes on, so that a sweep takes few transfers.
 */
final class Window {
    private static final long LEAST_BYTES = 4 << 10;
    private static final long MOST_BYTES = 1 << 30;
    private static final int PROBES_TO_DOUBLE = 4;

    private Extent last = new Extent(0, 0);
    private long bytes;
    private long epoch = -1;
    private int probes;

    /** The device addresses to treat like these. It starts anew when the epoch is another. */
    Extent around(long from, long to, long now) {
        if (epoch != now) {
            epoch = now;
            bytes = LEAST_BYTES;
            probes = 0;
        } else if (from <= last.end() + LEAST_BYTES && to >= last.start() - LEAST_BYTES) {
            bytes = Math.min(MOST_BYTES, 4 * bytes);
        } else if (++probes % PROBES_TO_DOUBLE == 0) {
            bytes = Math.min(MOST_BYTES, 2 * bytes);
        }
        last = new Extent(from & -bytes, (to + bytes - 1) & -bytes);
        return last;
    }
}
