package org.accrun.compiler.ir;

/** What an atomic statement does to memory. ADD, EXCHANGE and READ serve floats too. None orders other accesses. */
public enum AtomicOp {
    /** Leaves memory as it is; the operand only gives the type. */
    READ,
    EXCHANGE,
    ADD,
    AND,
    OR,
    XOR,
    SMIN,
    SMAX,
    UMIN,
    UMAX
}
