package org.accrun.runtime.memory;

import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;

/** The x87 format of {@code long double}: a 64-bit significand with its leading one, then sign and exponent. */
final class ExtendedFloat {
    private static final int BIAS = 16383;
    private static final int NOT_FINITE = 0x7fff;

    private ExtendedFloat() {}

    static double load(MemorySegment memory, long offset) {
        long significand = memory.get(ValueLayout.JAVA_LONG_UNALIGNED, offset);
        short top = memory.get(ValueLayout.JAVA_SHORT_UNALIGNED, offset + 8);
        int exponent = top & NOT_FINITE;
        double magnitude;
        if (exponent == NOT_FINITE) {
            magnitude = significand << 1 == 0 ? Double.POSITIVE_INFINITY : Double.NaN;
        } else {
            long halfRoundedToOdd = (significand >>> 1) | (significand & 1);
            magnitude = Math.scalb((double) halfRoundedToOdd, exponent - BIAS - 62);
        }
        return top < 0 ? -magnitude : magnitude;
    }

    static void store(MemorySegment memory, long offset, double value) {
        long bits = Double.doubleToRawLongBits(value);
        long significand = bits << 12 >>> 1;
        int exponent = 0;
        if (Math.abs(value) < Double.MIN_NORMAL) {
            int shift = Long.numberOfLeadingZeros(significand);
            significand <<= shift;
            exponent = significand == 0 ? 0 : BIAS + Double.MIN_EXPONENT - shift;
        } else {
            significand |= Long.MIN_VALUE;
            exponent = Double.isFinite(value) ? BIAS + Math.getExponent(value) : NOT_FINITE;
        }
        memory.set(ValueLayout.JAVA_LONG_UNALIGNED, offset, significand);
        memory.set(ValueLayout.JAVA_LONG_UNALIGNED, offset + 8, exponent | (bits < 0 ? 0x8000 : 0));
    }
}
