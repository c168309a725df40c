package org.accrun.compiler.analysis;

/**
 * The numbers that leave the remainder of {@code phase} when divided by {@code period}; with a period of 0, the phase alone.
 * The phase is not reduced, so that of an address is its offset when every subscript is 0.
 */
public record Stride(long phase, long period) {
    static final Stride ANY = new Stride(0, 1);

    public static Stride of(long value) {
        return new Stride(value, 0);
    }

    Stride plus(Stride other) {
        return new Stride(phase + other.phase, IntegerSystem.gcd(period, other.period));
    }

    Stride times(Stride other) {
        try {
            long mixed = IntegerSystem.gcd(
                    Math.absExact(Math.multiplyExact(period, other.phase)),
                    Math.absExact(Math.multiplyExact(phase, other.period)));
            return new Stride(
                    Math.multiplyExact(phase, other.phase),
                    IntegerSystem.gcd(mixed, Math.multiplyExact(period, other.period)));
        } catch (ArithmeticException _) {
            return ANY;
        }
    }

    /** The fewest numbers of this kind that take in both. */
    Stride or(Stride other) {
        long distance = Math.abs(phase - other.phase);
        return distance < 0
                ? ANY
                : new Stride(phase, IntegerSystem.gcd(IntegerSystem.gcd(period, other.period), distance));
    }

    /** Whether {@code bytes} at one of these offsets and {@code otherBytes} at one of the others may share a byte. */
    public boolean meets(long bytes, Stride other, long otherBytes) {
        long common = IntegerSystem.gcd(period, other.period);
        long past = common == 0 ? other.phase - phase : Math.floorMod(other.phase - phase, common);
        return common == 0 ? past < bytes && -past < otherBytes : past < bytes || common - past < otherBytes;
    }
}
