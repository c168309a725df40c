package org.accrun.compiler.pass;

import static org.accrun.compiler.ir.Exprs.*;

import java.util.List;
import java.util.Set;
import org.accrun.compiler.interpret.FoldConstants;
import org.accrun.compiler.ir.BinaryOp;
import org.accrun.compiler.ir.CompareOp;
import org.accrun.compiler.ir.ConvertOp;
import org.accrun.compiler.ir.Expr;
import org.accrun.compiler.ir.MathFunction;
import org.accrun.compiler.ir.Type;
import org.accrun.compiler.ir.Var;
import org.jspecify.annotations.Nullable;

/** Brings the condition under which a loop goes on into one comparison of integers or pointers. */
final class LoopCondition {
    /** Up to these, a {@code float} and a {@code double} hold every whole number. */
    private static final double EXACT_FLOAT = 0x1p24;

    private static final double EXACT_DOUBLE = 0x1p53;

    private LoopCondition() {}

    /** The comparison, with what changes on its left, or null if there is none. */
    static Expr.@Nullable Compare of(Expr condition, Set<Var> changing) {
        if (condition instanceof Expr.Binary both && both.op() == BinaryOp.AND) {
            return of(both.left(), changing) instanceof Expr.Compare first
                            && of(both.right(), changing) instanceof Expr.Compare second
                    ? nearer(first, second)
                    : null;
        }
        if (!(condition instanceof Expr.Compare test)) {
            return null;
        }
        Expr.Compare turned = reads(test.left(), changing)
                ? test
                : new Expr.Compare(test.op().swapped(), /* left= */ test.right(), /* right= */ test.left());
        return turned.left().type().isFloat() ? inIntegers(turned) : turned;
    }

    /** {@code i < a && i < b}, as the loop over a block has it. */
    private static Expr.@Nullable Compare nearer(Expr.Compare first, Expr.Compare second) {
        BinaryOp choice =
                switch (first.op()) {
                    case SLT, SLE -> BinaryOp.SMIN;
                    case SGT, SGE -> BinaryOp.SMAX;
                    case ULT, ULE -> BinaryOp.UMIN;
                    case UGT, UGE -> BinaryOp.UMAX;
                    default -> null;
                };
        return choice != null
                        && first.op() == second.op()
                        && first.left().equals(second.left())
                        && first.left().type().isInteger()
                ? new Expr.Compare(first.op(), first.left(), binary(choice, first.right(), second.right()))
                : null;
    }

    /** {@code i < 1e8} or {@code i <= sqrt(n)}. A bound that is not a number ends the loop at once. */
    private static Expr.@Nullable Compare inIntegers(Expr.Compare test) {
        if (!(test.left() instanceof Expr.Convert converted)
                || (converted.op() != ConvertOp.SIGNED_TO_FLOAT && converted.op() != ConvertOp.UNSIGNED_TO_FLOAT)
                || test.op() == CompareOp.EQ
                || test.op() == CompareOp.NE) {
            return null;
        }
        Expr bound = test.right();
        if (bound.type() == Type.F32
                && bound instanceof Expr.Const fixed
                && Math.abs(Float.intBitsToFloat((int) fixed.bits())) < EXACT_FLOAT) {
            bound = real(Float.intBitsToFloat((int) fixed.bits()));
        }
        if (bound.type() != Type.F64) {
            return null;
        }
        boolean up = test.op() == CompareOp.FLT || test.op() == CompareOp.FLE;
        boolean inclusive = test.op() == CompareOp.FLE || test.op() == CompareOp.FGE;
        Expr whole = apply(up == inclusive ? MathFunction.FLOOR : MathFunction.CEIL, bound);
        // Each of fmin and fmax takes the other operand for a NaN, so the first decides.
        Expr within = up
                ? binary(BinaryOp.FMIN, binary(BinaryOp.FMAX, whole, real(-EXACT_DOUBLE)), real(EXACT_DOUBLE))
                : binary(BinaryOp.FMAX, binary(BinaryOp.FMIN, whole, real(EXACT_DOUBLE)), real(-EXACT_DOUBLE));
        Expr limit = add(
                FoldConstants.fold(new Expr.Convert(ConvertOp.FLOAT_TO_SIGNED, Type.I64, within)),
                !inclusive ? 0 : up ? 1 : -1);
        Expr counter = resize(
                converted.value(),
                Type.I64,
                converted.op() == ConvertOp.SIGNED_TO_FLOAT ? ConvertOp.SIGN_EXTEND : ConvertOp.ZERO_EXTEND);
        if (converted.op() == ConvertOp.UNSIGNED_TO_FLOAT && converted.value().type() == Type.I64) {
            return up ? new Expr.Compare(CompareOp.ULT, counter, binary(BinaryOp.SMAX, limit, 0)) : null;
        }
        return new Expr.Compare(up ? CompareOp.SLT : CompareOp.SGT, counter, limit);
    }

    private static Expr apply(MathFunction function, Expr operand) {
        return new Expr.Apply(function, List.of(operand));
    }

    private static Expr real(double value) {
        return constant(Type.F64, Double.doubleToRawLongBits(value));
    }
}
