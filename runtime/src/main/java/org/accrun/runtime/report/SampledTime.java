package org.accrun.runtime.report;

import org.jspecify.annotations.Nullable;

/** The time of a kernel's launches. Marks in the queue would slow short ones down, so ever fewer are timed. */
public final class SampledTime {
    /** After so many launches have been timed in a row, the gaps begin; each is this small a part of all so far. */
    private static final int SPARSENESS = 8;

    /** Where sizes change, one launch says less of the next. This is prime, so as not to keep step with a loop. */
    private static final int LONGEST_UNEVEN_GAP = 61;

    private long launches;
    private long measurements;
    private long sinceTimed;
    private long lastNanoseconds = -1;
    private boolean uneven;
    private @Nullable Tally account;

    /** The launches that went untimed before any time was known. */
    private long owed;

    /**
     * Counts a launch. Returns true if it is to be timed, and else takes it to last as long as the latest that was.
     *
     * @param scale its size, as a multiple of the first launch's
     */
    public boolean isDue(Tally tally, double scale) {
        uneven |= scale != 1;
        long gap = ++launches / SPARSENESS;
        if (sinceTimed++ >= (uneven ? Math.min(gap, LONGEST_UNEVEN_GAP - 1) : gap)) {
            sinceTimed = 0;
            return true;
        }
        account = tally;
        count(1);
        return false;
    }

    /** Takes back the last launch, which was not timed, since another kernel has done its work. */
    public void retract() {
        count(-1);
    }

    private void count(int untimed) {
        if (account != null && lastNanoseconds >= 0) {
            account.addTime(untimed * lastNanoseconds);
        } else if (account != null) {
            owed = Math.max(0, owed + untimed);
        }
    }

    public void measured(Tally tally, long nanoseconds) {
        // A driver may compile at the first launch, which then stands for no other.
        tally.addTime(nanoseconds * (measurements++ == 0 ? 1 : 1 + owed));
        if (measurements > 1) {
            owed = 0;
            lastNanoseconds = nanoseconds;
        }
    }
}
