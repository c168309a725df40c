package org.accrun.language.bytecode;

/** Arithmetic on 128 bits for generated code. The operands are the low and the high half of one number, and then of the other. */
public final class Halves {
    private static final long DIGIT = 0xffffffffL;

    private Halves() {}

    public static int compare(long al, long ah, long bl, long bh) {
        return ah == bh ? Long.compareUnsigned(al, bl) : Long.compare(ah, bh);
    }

    public static int compareUnsigned(long al, long ah, long bl, long bh) {
        return ah == bh ? Long.compareUnsigned(al, bl) : Long.compareUnsigned(ah, bh);
    }

    public static long addLow(long al, long ah, long bl, long bh) {
        return al + bl;
    }

    public static long addHigh(long al, long ah, long bl, long bh) {
        return ah + bh + (((al & bl) | ((al | bl) & ~(al + bl))) >>> 63);
    }

    public static long subtractLow(long al, long ah, long bl, long bh) {
        return al - bl;
    }

    public static long subtractHigh(long al, long ah, long bl, long bh) {
        return ah - bh - (((~al & bl) | (~(al ^ bl) & (al - bl))) >>> 63);
    }

    public static long multiplyLow(long al, long ah, long bl, long bh) {
        return al * bl;
    }

    public static long multiplyHigh(long al, long ah, long bl, long bh) {
        return Math.unsignedMultiplyHigh(al, bl) + al * bh + ah * bl;
    }

    public static long andLow(long al, long ah, long bl, long bh) {
        return al & bl;
    }

    public static long andHigh(long al, long ah, long bl, long bh) {
        return ah & bh;
    }

    public static long orLow(long al, long ah, long bl, long bh) {
        return al | bl;
    }

    public static long orHigh(long al, long ah, long bl, long bh) {
        return ah | bh;
    }

    public static long xorLow(long al, long ah, long bl, long bh) {
        return al ^ bl;
    }

    public static long xorHigh(long al, long ah, long bl, long bh) {
        return ah ^ bh;
    }

    public static long shiftLeftLow(long al, long ah, long by, long bh) {
        return (by & 64) == 0 ? al << by : 0;
    }

    public static long shiftLeftHigh(long al, long ah, long by, long bh) {
        return (by & 64) == 0 ? (ah << by) | (al >>> 1 >>> ~by) : al << by;
    }

    public static long shiftRightLow(long al, long ah, long by, long bh) {
        return (by & 64) == 0 ? (al >>> by) | (ah << 1 << ~by) : ah >> by;
    }

    public static long shiftRightHigh(long al, long ah, long by, long bh) {
        return ah >> ((by & 64) == 0 ? by : 63);
    }

    public static long shiftRightUnsignedLow(long al, long ah, long by, long bh) {
        return (by & 64) == 0 ? (al >>> by) | (ah << 1 << ~by) : ah >>> by;
    }

    public static long shiftRightUnsignedHigh(long al, long ah, long by, long bh) {
        return (by & 64) == 0 ? ah >>> by : 0;
    }

    public static long divideUnsignedLow(long al, long ah, long bl, long bh) {
        if (bh == 0) {
            return divide(al, Long.compareUnsigned(ah, bl) < 0 ? ah : Long.remainderUnsigned(ah, bl), bl);
        }
        // Dividing by the divisor's top 64 bits gives the quotient or one more.
        int spare = Long.numberOfLeadingZeros(bh);
        long guess =
                divide(shiftRightUnsignedLow(al, ah, 1, 0), ah >>> 1, shiftLeftHigh(bl, bh, spare, 0)) >>> (63 - spare);
        guess -= guess == 0 ? 0 : 1;
        long high = subtractHigh(al, ah, guess * bl, multiplyHigh(guess, 0, bl, bh));
        return compareUnsigned(al - guess * bl, high, bl, bh) < 0 ? guess : guess + 1;
    }

    public static long divideUnsignedHigh(long al, long ah, long bl, long bh) {
        return bh == 0 ? Long.divideUnsigned(ah, bl) : 0;
    }

    public static long remainderUnsignedLow(long al, long ah, long bl, long bh) {
        return al - divideUnsignedLow(al, ah, bl, bh) * bl;
    }

    public static long remainderUnsignedHigh(long al, long ah, long bl, long bh) {
        if (bh == 0) {
            return 0;
        }
        long quotient = divideUnsignedLow(al, ah, bl, bh);
        return subtractHigh(al, ah, quotient * bl, multiplyHigh(quotient, 0, bl, bh));
    }

    public static long divideLow(long al, long ah, long bl, long bh) {
        long size = divideUnsignedLow(sizeLow(al, ah), sizeHigh(al, ah), sizeLow(bl, bh), sizeHigh(bl, bh));
        return (ah ^ bh) < 0 ? -size : size;
    }

    public static long divideHigh(long al, long ah, long bl, long bh) {
        long size = divideUnsignedHigh(sizeLow(al, ah), sizeHigh(al, ah), sizeLow(bl, bh), sizeHigh(bl, bh));
        return (ah ^ bh) < 0 ? subtractHigh(0, 0, divideLow(al, ah, bl, bh), size) : size;
    }

    public static long remainderLow(long al, long ah, long bl, long bh) {
        return al - divideLow(al, ah, bl, bh) * bl;
    }

    public static long remainderHigh(long al, long ah, long bl, long bh) {
        long low = divideLow(al, ah, bl, bh);
        return subtractHigh(al, ah, low * bl, multiplyHigh(low, divideHigh(al, ah, bl, bh), bl, bh));
    }

    private static long sizeLow(long low, long high) {
        return high < 0 ? -low : low;
    }

    private static long sizeHigh(long low, long high) {
        return high < 0 ? subtractHigh(0, 0, low, high) : high;
    }

    /** Long division in two digits of 32 bits. {@code high} is less than the divisor. */
    private static long divide(long low, long high, long divisor) {
        if (high == 0) {
            return Long.divideUnsigned(low, divisor);
        }
        int spare = Long.numberOfLeadingZeros(divisor);
        long by = divisor << spare;
        long top = shiftLeftHigh(low, high, spare, 0);
        long rest = low << spare;
        long first = digit(top, rest >>> 32, by);
        return (first << 32) | digit(((top << 32) | (rest >>> 32)) - first * by, rest & DIGIT, by);
    }

    /** The quotient of {@code top} with one more digit after it, where the divisor has its highest bit set. */
    private static long digit(long top, long next, long by) {
        long guess = Long.divideUnsigned(top, by >>> 32);
        long left = top - guess * (by >>> 32);
        while (left <= DIGIT
                && (guess > DIGIT || Long.compareUnsigned(guess * (by & DIGIT), (left << 32) | next) > 0)) {
            guess--;
            left += by >>> 32;
        }
        return guess;
    }
}
