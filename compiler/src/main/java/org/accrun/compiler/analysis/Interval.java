package org.accrun.compiler.analysis;

import org.accrun.compiler.ir.Type;

/** A range of integers, both ends included. Doubles are exact for any size or address, and do not wrap beyond. */
record Interval(double low, double high) {
    static Interval of(Type type) {
        double half = Math.scalb(1.0, type.bits() - 1);
        return type == Type.BOOL ? new Interval(0, 1) : new Interval(-half, half - 1);
    }

    boolean within(Interval other) {
        return low >= other.low && high <= other.high;
    }

    Interval meet(Interval other) {
        return new Interval(Math.max(low, other.low), Math.min(high, other.high));
    }

    Interval join(Interval other) {
        return new Interval(Math.min(low, other.low), Math.max(high, other.high));
    }

    Interval times(Interval other) {
        Interval byLow =
                new Interval(Math.min(low * other.low, low * other.high), Math.max(low * other.low, low * other.high));
        return byLow.join(new Interval(
                Math.min(high * other.low, high * other.high), Math.max(high * other.low, high * other.high)));
    }
}
