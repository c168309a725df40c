package org.accrun.compiler.ir;

/**
 * The type of a value. Integers have no sign: operators do.
 *
 * <p>Wherever a value is held in a Java {@code long} ("bits"), an integer is sign-extended, a {@link #BOOL} is 0 or 1,
 * an {@link #F32} is its raw bits zero-extended, and an {@link #F64} or {@link #F80} is the raw bits of a double.
 */
public enum Type {
    /** The result of a comparison. It is never loaded or stored. */
    BOOL(1),
    I8(1),
    I16(2),
    I32(4),
    I64(8),
    F32(4),
    F64(8),
    /** An x87 extended number in memory, which is computed with as a double. Kernels have none. */
    F80(16),
    /** An address in the device's main memory. */
    PTR(8),
    /** An address in one thread's own array. Only kernels have these, and never store one. */
    PRIVATE_PTR(8),
    /** An address in an array that a group of threads shares. Only kernels have these, and never store one. */
    GROUP_PTR(8);

    private final int bytes;

    Type(int bytes) {
        this.bytes = bytes;
    }

    public int bytes() {
        return bytes;
    }

    public int bits() {
        return this == BOOL ? 1 : bytes * 8;
    }

    /** True for {@link #BOOL} too. */
    public boolean isInteger() {
        return !isFloat() && !isPointer();
    }

    public boolean isFloat() {
        return this == F32 || this == F64 || this == F80;
    }

    public boolean isPointer() {
        return this == PTR || this == PRIVATE_PTR || this == GROUP_PTR;
    }

    /** The canonical bits of the value whose low bits are given. */
    public long wrap(long bits) {
        return switch (this) {
            case BOOL -> bits & 1;
            case I8 -> (byte) bits;
            case I16 -> (short) bits;
            case I32 -> (int) bits;
            case F32 -> bits & 0xffffffffL;
            case I64, F64, F80, PTR, PRIVATE_PTR, GROUP_PTR -> bits;
        };
    }

    /** An integer's value read as unsigned. */
    public long unsigned(long bits) {
        return bytes >= 8 ? bits : bits & ((1L << bits()) - 1);
    }

    public static Type integer(int bytes) {
        return switch (bytes) {
            case 1 -> I8;
            case 2 -> I16;
            case 4 -> I32;
            case 8 -> I64;
            default -> throw new IllegalArgumentException("no integer of " + bytes + " bytes");
        };
    }
}
