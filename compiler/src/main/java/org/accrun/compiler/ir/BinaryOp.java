package org.accrun.compiler.ir;

/**
 * Operators whose two operands and result have one type. ADD, SUB and MUL serve integers and floats; of the rest, only
 * AND, OR and XOR serve {@link Type#BOOL}. Division by zero and a shift by the width or more give an arbitrary value.
 */
public enum BinaryOp {
    ADD,
    SUB,
    MUL,
    SDIV,
    UDIV,
    SREM,
    UREM,
    FDIV,
    AND,
    OR,
    XOR,
    SHL,
    LSHR,
    ASHR,
    SMIN,
    SMAX,
    UMIN,
    UMAX,
    /** The smaller, or the one that is not a NaN. */
    FMIN,
    /** The larger, or the one that is not a NaN. */
    FMAX
}
