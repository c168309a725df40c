package org.accrun.compiler.ir;

/**
 * Functions that every device supplies. Operands and result have one type. The floating ones mean what their namesakes
 * in libm do; the rest of libm is written in terms of these.
 */
public enum MathFunction {
    FNEG(1),
    FABS(1),
    COPYSIGN(2),
    SQRT(1),
    CBRT(1),
    FMA(3),
    FMOD(2),
    REMAINDER(2),
    FLOOR(1),
    CEIL(1),
    TRUNC(1),
    ROUND(1),
    RINT(1),
    EXP(1),
    EXP2(1),
    EXPM1(1),
    LOG(1),
    LOG2(1),
    LOG10(1),
    LOG1P(1),
    POW(2),
    HYPOT(2),
    SIN(1),
    COS(1),
    TAN(1),
    ASIN(1),
    ACOS(1),
    ATAN(1),
    ATAN2(2),
    SINH(1),
    COSH(1),
    TANH(1),
    ASINH(1),
    ACOSH(1),
    ATANH(1),
    ERF(1),
    ERFC(1),
    TGAMMA(1),
    LGAMMA(1),
    /** Of an I32 or I64. */
    POPULATION_COUNT(1),
    /** Of an I32 or I64; the width for zero. */
    LEADING_ZEROS(1);

    private final int arity;

    MathFunction(int arity) {
        this.arity = arity;
    }

    public int arity() {
        return arity;
    }
}
