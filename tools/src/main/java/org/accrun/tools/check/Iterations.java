package org.accrun.tools.check;

import java.util.Arrays;
import org.accrun.compiler.diagnostic.Position;
import org.jspecify.annotations.Nullable;

/**
 * The loops that the user calls independent and the run is in. Each iteration starts at a new time, so an earlier access
 * could run beside the present one exactly if its time lies between the start of such a loop and of its present iteration.
 */
final class Iterations {
    private static final int SITE_BITS = 22;

    private long clock = 1;
    private int depth;
    private long[] starts = new long[8];
    private long[] presents = new long[8];
    private Position[] loops = new Position[8];

    void enter(Position loop) {
        if (depth == starts.length) {
            starts = Arrays.copyOf(starts, 2 * depth);
            presents = Arrays.copyOf(presents, 2 * depth);
            loops = Arrays.copyOf(loops, 2 * depth);
        }
        starts[depth] = ++clock;
        presents[depth] = clock;
        loops[depth++] = loop;
    }

    void next() {
        presents[depth - 1] = ++clock;
    }

    void leave() {
        depth--;
        clock++;
    }

    boolean isInLoop() {
        return depth > 0;
    }

    /** The time and the site of an access that is made now. The site's number alone is a stamp that is beside no other. */
    long stamp(AccessSite site) {
        return clock << SITE_BITS | site.id;
    }

    static int site(long stamp) {
        return (int) stamp & ((1 << SITE_BITS) - 1);
    }

    /** The loop in another iteration of which the access was made, or null. */
    @Nullable
    Position beside(long stamp) {
        long time = stamp >>> SITE_BITS;
        for (int i = 0; i < depth && time >= starts[i]; i++) {
            if (time < presents[i]) {
                return loops[i];
            }
        }
        return null;
    }
}
