package org.accrun.compiler.analysis;

import java.util.Objects;
import java.util.stream.Stream;
import org.accrun.compiler.ir.Stmt;
import org.jspecify.annotations.Nullable;

/** A loop as one launch runs it. */
public final class LoopScope {
    final @Nullable LoopScope parent;
    final Stmt loop;

    /** Set for a counted loop, with its bounds. */
    @Nullable
    Unknown index;

    Linear from = Linear.of(0);
    Linear to = Linear.of(0);
    double maxTrips = Double.POSITIVE_INFINITY;
    boolean rectangular;

    /** Its accesses are those from here to {@link #endTouch} in the footprint's list. */
    int firstTouch;

    int endTouch;

    LoopScope(@Nullable LoopScope parent, Stmt loop) {
        this.parent = parent;
        this.loop = loop;
    }

    public @Nullable LoopScope parent() {
        return parent;
    }

    /** Whether it is counted, and its bounds are the same wherever it is entered. */
    public boolean isRectangular() {
        return rectangular;
    }

    /** The first index of a rectangular loop; the least, if it drifts. */
    public long from() {
        return from.isConstant()
                ? from.constant()
                : (long) Objects.requireNonNull(index).range().low();
    }

    /** The index past the last of a rectangular loop. */
    public long to() {
        return to.isConstant()
                ? to.constant()
                : (long) (Objects.requireNonNull(index).range().high() + 1);
    }

    /** The most iterations that one entry of it may run; huge where that depends on data. */
    public double maxTrips() {
        return maxTrips;
    }

    /** Whether {@link #maxTrips} says anything about the typical case. */
    public boolean hasKnownTrips() {
        return index != null
                && Stream.concat(from.terms().keySet().stream(), to.terms().keySet().stream())
                        .allMatch(u -> u.isIndex() || u.range().high() < Integer.MAX_VALUE / 2.0);
    }

    boolean isInside(LoopScope outer) {
        return equals(outer) || (parent != null && parent.isInside(outer));
    }
}
