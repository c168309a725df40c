package org.accrun.frontend.lift;

import java.util.ArrayList;
import java.util.List;
import org.accrun.compiler.ir.BinaryOp;
import org.accrun.compiler.ir.CompareOp;
import org.accrun.compiler.ir.Expr;
import org.accrun.compiler.ir.MathFunction;
import org.accrun.compiler.ir.Type;

/** {@code llvm.is.fpclass}, of which clang makes {@code isnan}, {@code isfinite} and their like. */
final class FloatClasses {
    private static final int NAN = 0x3;

    /** The bits for the positive and the negative numbers of each class. */
    private enum Magnitude {
        ZERO(0x40, 0x20),
        SUBNORMAL(0x80, 0x10),
        NORMAL(0x100, 0x8),
        INFINITE(0x200, 0x4);

        private final int positive;
        private final int negative;

        Magnitude(int positive, int negative) {
            this.positive = positive;
            this.negative = negative;
        }
    }

    private FloatClasses() {}

    static Expr test(Expr x, int mask) {
        List<Expr> cases = new ArrayList<>();
        if ((mask & NAN) != 0) {
            cases.add(Build.compare(CompareOp.NE, x, x));
        }
        for (Magnitude magnitude : Magnitude.values()) {
            boolean positive = (mask & magnitude.positive) != 0;
            boolean negative = (mask & magnitude.negative) != 0;
            if (positive && negative) {
                cases.add(has(x, magnitude));
            } else if (positive || negative) {
                Expr sign = Build.apply(MathFunction.COPYSIGN, Build.number(x, 1), x);
                cases.add(both(has(x, magnitude), Build.compare(CompareOp.EQ, sign, positive ? 1 : -1)));
            }
        }
        return cases.stream().reduce((a, b) -> Build.op(BinaryOp.OR, a, b)).orElse(new Expr.Const(Type.BOOL, 0));
    }

    private static Expr has(Expr x, Magnitude magnitude) {
        Expr size = Build.apply(MathFunction.FABS, x);
        Expr leastNormal = Build.real(x.type(), x.type() == Type.F32 ? Float.MIN_NORMAL : Double.MIN_NORMAL);
        Expr infinity = Build.real(x.type(), Double.POSITIVE_INFINITY);
        return switch (magnitude) {
            case ZERO -> Build.compare(CompareOp.EQ, x, 0);
            case SUBNORMAL ->
                both(Build.compare(CompareOp.FGT, size, 0), Build.compare(CompareOp.FLT, size, leastNormal));
            case NORMAL ->
                both(Build.compare(CompareOp.FGE, size, leastNormal), Build.compare(CompareOp.FLT, size, infinity));
            case INFINITE -> Build.compare(CompareOp.EQ, size, infinity);
        };
    }

    private static Expr both(Expr a, Expr b) {
        return Build.op(BinaryOp.AND, a, b);
    }
}
