package org.accrun.compiler.analysis;

import java.util.Arrays;

/** A linear function of the coordinates of a {@link Drift}. */
public final class Affine {
    private final long constant;
    private final long[] slopes;

    public Affine(long constant, long[] slopes) {
        this.constant = constant;
        this.slopes = slopes.clone();
    }

    /** Its value where all coordinates are 0. */
    public long constant() {
        return constant;
    }

    public long slope(int coordinate) {
        return slopes[coordinate];
    }

    public long at(long[] coordinates) {
        long value = constant;
        for (int i = 0; i < slopes.length; i++) {
            value += slopes[i] * coordinates[i];
        }
        return value;
    }

    /** Every value that it can have. */
    public Stride values() {
        return new Stride(constant, Arrays.stream(slopes).map(Math::abs).reduce(0, IntegerSystem::gcd));
    }

    boolean isParallelTo(Affine other) {
        return Arrays.equals(slopes, other.slopes);
    }
}
