package org.accrun.tools.profile;

/**
 * The device's time for like pieces of work. Timing a piece costs as much as a short kernel takes, so of short pieces only
 * a few are timed, and each of those stands for all since the one before.
 */
public final class Timing {
    private static final int FIRST_TIMED = 8;

    /** Pieces go untimed until they add up to this. */
    private static final double SECONDS_BETWEEN = 5e-3;

    /** The host may be far ahead of the device, and so know no time yet. */
    private static final int UNTIMED_WHILE_UNKNOWN = 64;

    private long count;
    private long untimed;
    private long covered;
    private long allowance = UNTIMED_WHILE_UNKNOWN;
    private double seconds;
    private double latest;
    private double least = Double.POSITIVE_INFINITY;
    private double most;

    /** Counts a piece, and returns for how many its time is to stand, or 0 if it is not to be timed. */
    long next(boolean always) {
        untimed++;
        if (++count <= FIRST_TIMED || always || untimed > allowance) {
            long weight = untimed;
            untimed = 0;
            return weight;
        }
        return 0;
    }

    void add(double measured, long weight) {
        seconds += measured * weight;
        covered += weight;
        latest = measured;
        least = Math.min(least, measured);
        most = Math.max(most, measured);
        allowance = (long) (SECONDS_BETWEEN / Math.max(measured, 5e-6));
    }

    /** The figures of several kinds of pieces together. */
    public static Timing sum(Iterable<Timing> parts) {
        Timing sum = new Timing();
        for (Timing part : parts) {
            sum.count += part.count;
            sum.seconds += part.seconds();
            sum.least = Math.min(sum.least, part.least);
            sum.most = Math.max(sum.most, part.most);
        }
        return sum;
    }

    public long count() {
        return count;
    }

    public double seconds() {
        return seconds + latest * (count - covered);
    }

    public double least() {
        return Math.min(least, most);
    }

    public double most() {
        return most;
    }
}
