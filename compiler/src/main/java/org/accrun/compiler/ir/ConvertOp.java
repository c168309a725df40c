package org.accrun.compiler.ir;

/** Conversions between types. A float that does not fit the integer gives an arbitrary value. */
public enum ConvertOp {
    TRUNCATE,
    SIGN_EXTEND,
    ZERO_EXTEND,
    FLOAT_TO_SIGNED,
    FLOAT_TO_UNSIGNED,
    SIGNED_TO_FLOAT,
    UNSIGNED_TO_FLOAT,
    FLOAT_RESIZE,
    /** The same bits: between I32 and F32, I64 and F64, or I64 and PTR. */
    REINTERPRET
}
