package org.accrun.runtime.report;

/** How often something was done, how many bytes it moved, and how long the host spent on it. */
public final class Tally {
    private long count;
    private long bytes;
    private long nanoseconds;

    public synchronized void count(long moved) {
        count++;
        bytes += moved;
    }

    public synchronized void addTime(long elapsed) {
        nanoseconds += elapsed;
    }

    synchronized long times() {
        return count;
    }

    public synchronized long bytes() {
        return bytes;
    }

    synchronized double seconds() {
        return Math.max(0, nanoseconds) / 1e9;
    }
}
