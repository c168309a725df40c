package org.accrun.compiler.analysis;

import org.accrun.compiler.ir.Access;

/**
 * The bytes that a launch touches, counted from a root.
 *
 * @param bounded whether all accesses are known to lie from {@code low} up to {@code high}
 * @param certainLow with {@code certainHigh}, the part whose two ends are accessed under no condition; may be empty
 * @param lowest the access at {@code certainLow}, or else any
 * @param highest the access that ends at {@code certainHigh}, or else any
 */
public record Extent(
        boolean bounded, long low, long high, long certainLow, long certainHigh, Access lowest, Access highest) {
    public static final Extent NONE = new Extent(true, 0, 0, 0, 0, Access.INTERNAL, Access.INTERNAL);

    /** Beyond this, a bound comes from the range of a type and says nothing. */
    private static final double FAR = 0x1p46;

    static Extent unbounded(Access access) {
        return new Extent(false, 0, 0, 0, 0, access, access);
    }

    static Extent of(Interval offsets, long bytes, boolean certain, Access access) {
        if (!offsets.within(new Interval(-FAR, FAR))) {
            return unbounded(access);
        }
        long low = (long) offsets.low();
        long high = (long) offsets.high() + bytes;
        return new Extent(true, low, high, certain ? low : 0, certain ? high : 0, access, access);
    }

    public boolean isEmpty() {
        return bounded && low >= high;
    }

    Extent union(Extent other) {
        if (isEmpty() || other.isEmpty()) {
            return isEmpty() ? other : this;
        }
        Extent first = other.isCertain() && (!isCertain() || other.certainLow < certainLow) ? other : this;
        Extent last = other.isCertain() && (!isCertain() || other.certainHigh > certainHigh) ? other : this;
        return new Extent(
                bounded && other.bounded,
                Math.min(low, other.low),
                Math.max(high, other.high),
                first.certainLow,
                last.certainHigh,
                first.lowest,
                last.highest);
    }

    private boolean isCertain() {
        return certainLow < certainHigh;
    }
}
