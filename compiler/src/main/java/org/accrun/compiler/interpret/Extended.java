package org.accrun.compiler.interpret;

/** Converts between a double and the two words of an x87 extended number: its significand, and its sign and exponent. */
public final class Extended {
    private static final int BIAS = 16383;
    private static final int SPECIAL = 0x7fff;

    private Extended() {}

    public static double toDouble(long significand, int head) {
        int exponent = head & SPECIAL;
        double special = significand << 1 == 0 ? Double.POSITIVE_INFINITY : Double.NaN;
        double size = exponent == SPECIAL
                ? special
                : Math.scalb(Arithmetic.unsignedToDouble(significand), exponent - BIAS - 63);
        return (head & 0x8000) == 0 ? size : -size;
    }

    public static long significand(double value) {
        if (!Double.isFinite(value)) {
            return Double.isNaN(value) ? 3L << 62 : 1L << 63;
        }
        return Arithmetic.toUnsigned(Math.scalb(Math.abs(value), 63 - exponent(value)));
    }

    public static int head(double value) {
        int sign = Double.doubleToRawLongBits(value) < 0 ? 0x8000 : 0;
        return sign | (value == 0 ? 0 : Double.isFinite(value) ? exponent(value) + BIAS : SPECIAL);
    }

    private static int exponent(double value) {
        return Math.abs(value) < Double.MIN_NORMAL ? Math.getExponent(value * 0x1p64) - 64 : Math.getExponent(value);
    }
}
