package org.accrun.compiler.analysis;

import java.util.ArrayList;
import java.util.List;
import org.accrun.compiler.ir.Access;

/** An {@link Extent} that is bounded, as a function of the coordinates of a {@link Drift}. */
public final class Limits {
    private record End(Affine offset, Access access) {}

    private final List<End> lows = new ArrayList<>();
    private final List<End> highs = new ArrayList<>();
    private final List<End> certainLows = new ArrayList<>();
    private final List<End> certainHighs = new ArrayList<>();

    void add(Affine low, Affine high, boolean certain, Access access) {
        add(lows, new End(low, access), -1);
        add(highs, new End(high, access), 1);
        if (certain) {
            add(certainLows, new End(low, access), -1);
            add(certainHighs, new End(high, access), 1);
        }
    }

    /** Of two ends that move alike, only the outer counts. */
    private static void add(List<End> ends, End end, int outwards) {
        for (int i = 0; i < ends.size(); i++) {
            if (ends.get(i).offset.isParallelTo(end.offset)) {
                if (Long.compare(end.offset.constant(), ends.get(i).offset.constant()) == outwards) {
                    ends.set(i, end);
                }
                return;
            }
        }
        ends.add(end);
    }

    public Extent at(long[] coordinates) {
        if (lows.isEmpty()) {
            return Extent.NONE;
        }
        End low = outermost(lows, coordinates, -1);
        long from = low.offset.at(coordinates);
        long to = outermost(highs, coordinates, 1).offset.at(coordinates);
        if (certainLows.isEmpty()) {
            return new Extent(true, from, to, 0, 0, low.access, low.access);
        }
        End first = outermost(certainLows, coordinates, -1);
        End last = outermost(certainHighs, coordinates, 1);
        return new Extent(
                true, from, to, first.offset.at(coordinates), last.offset.at(coordinates), first.access, last.access);
    }

    private static End outermost(List<End> ends, long[] coordinates, int outwards) {
        End best = ends.get(0);
        for (int i = 1; i < ends.size(); i++) {
            End end = ends.get(i);
            best = Long.compare(end.offset.at(coordinates), best.offset.at(coordinates)) == outwards ? end : best;
        }
        return best;
    }
}
