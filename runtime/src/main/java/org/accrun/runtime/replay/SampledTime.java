package org.accrun.runtime.replay;

import org.accrun.runtime.report.Tally;

/** The time of a replay's kernels. Marks in the queue would slow small launches down, so ever fewer replays are timed. */
final class SampledTime {
    /** After so many replays have been timed in a row, the gaps begin; each is this small a part of all so far. */
    private static final int SPARSENESS = 8;

    private final Tally tally;
    private long replays;
    private long nextTimed;
    private long lastNanoseconds = -1;

    /** The replays that went untimed before any time was known. */
    private long owed;

    SampledTime(Tally tally) {
        this.tally = tally;
    }

    /** Counts a replay. Returns true if it is to be timed, and else takes it to last as long as the latest that was. */
    boolean isDue() {
        if (replays++ == nextTimed) {
            nextTimed = replays + replays / SPARSENESS;
            return true;
        }
        if (lastNanoseconds < 0) {
            owed++;
        } else {
            tally.addTime(lastNanoseconds);
        }
        return false;
    }

    void measured(long nanoseconds) {
        tally.addTime(nanoseconds * (1 + owed));
        owed = 0;
        lastNanoseconds = nanoseconds;
    }
}
