package org.accrun.compiler.analysis;

import org.accrun.compiler.ir.BinaryOp;
import org.accrun.compiler.ir.ConvertOp;
import org.accrun.compiler.ir.Expr;
import org.accrun.compiler.ir.Exprs;
import org.accrun.compiler.ir.Type;
import org.jspecify.annotations.Nullable;

/** A choice between two values by comparing them: their minimum or maximum, NaNs and the sign of zero apart. */
public record Extremum(BinaryOp op, Expr left, Expr right) {
    public static @Nullable Extremum of(Expr.Select choice) {
        if (choice.condition() instanceof Expr.Binary not
                && not.op() == BinaryOp.XOR
                && not.right().equals(Exprs.TRUE)) {
            return of(new Expr.Select(not.left(), /* ifTrue= */ choice.ifFalse(), /* ifFalse= */ choice.ifTrue()));
        }
        if (!(choice.condition() instanceof Expr.Compare test) || choice.type().isPointer()) {
            return null;
        }
        boolean inOrder = orders(test.left(), choice.ifTrue(), test.right(), choice.ifFalse());
        if (!inOrder && !orders(test.right(), choice.ifTrue(), test.left(), choice.ifFalse())) {
            return null;
        }
        // Narrow integers are compared after widening, and then the widening tells their sign.
        boolean unsigned =
                test.left() instanceof Expr.Convert c && c.op() == ConvertOp.ZERO_EXTEND && c.type() != choice.type();
        BinaryOp op =
                switch (inOrder ? test.op() : test.op().swapped()) {
                    case SLT, SLE -> unsigned ? BinaryOp.UMIN : BinaryOp.SMIN;
                    case SGT, SGE -> unsigned ? BinaryOp.UMAX : BinaryOp.SMAX;
                    case ULT, ULE -> BinaryOp.UMIN;
                    case UGT, UGE -> BinaryOp.UMAX;
                    case FLT, FLE -> BinaryOp.FMIN;
                    case FGT, FGE -> BinaryOp.FMAX;
                    case EQ, NE -> null;
                };
        return op == null ? null : new Extremum(op, choice.ifTrue(), choice.ifFalse());
    }

    /** Whether comparing the first and third orders the second and fourth. */
    private static boolean orders(Expr comparedA, Expr a, Expr comparedB, Expr b) {
        if (comparedA.equals(a) && comparedB.equals(b)) {
            return true;
        }
        return comparedA instanceof Expr.Convert wideA
                && comparedB instanceof Expr.Convert wideB
                && wideA.op() == wideB.op()
                && (wideA.op() == ConvertOp.SIGN_EXTEND || wideA.op() == ConvertOp.ZERO_EXTEND)
                && a.type() != Type.BOOL
                && wideA.value().equals(a)
                && wideB.value().equals(b);
    }
}
