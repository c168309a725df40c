package org.accrun.compiler.pass;

import static org.accrun.compiler.ir.Exprs.*;

import org.accrun.compiler.ir.BinaryOp;
import org.accrun.compiler.ir.CompareOp;
import org.accrun.compiler.ir.ConvertOp;
import org.accrun.compiler.ir.Expr;
import org.accrun.compiler.ir.Type;

/** How often a loop runs that steps a counter for as long as {@code test} holds of it, the counter being on the left. */
final class TripCount {
    private TripCount() {}

    static boolean isKnown(Expr.Compare test, Expr counter, Expr step) {
        boolean unit = isConstant(step, 1) || isConstant(step, -1);
        // A narrow counter that jumps may wrap around past its bound and go on.
        if (counter.type().bytes() < 4 && !unit) {
            return false;
        }
        if (test.op() == CompareOp.NE) {
            return test.left().equals(counter)
                    && (unit || (counter.type().isPointer() && step instanceof Expr.Const c && c.bits() != 0));
        }
        int direction = direction(test.op());
        return direction != 0 && (!(step instanceof Expr.Const c) || Long.signum(c.bits()) == direction);
    }

    /** The count as an I64, to be evaluated where the loop is entered. */
    static Expr of(Expr.Compare test, Expr step) {
        boolean up = step instanceof Expr.Const c ? c.bits() > 0 : direction(test.op()) > 0;
        Expr start = integer(test.left());
        Expr bound = integer(test.right());
        Expr distance =
                resize(binary(BinaryOp.SUB, up ? bound : start, up ? start : bound), Type.I64, ConvertOp.ZERO_EXTEND);
        Expr wideStep = resize(step, Type.I64);
        Expr stride = binary(BinaryOp.SMAX, up ? wideStep : sub(i64(0), wideStep), 1);
        if (test.op() == CompareOp.NE) {
            return binary(BinaryOp.UDIV, distance, stride);
        }
        boolean inclusive =
                switch (test.op()) {
                    case SLE, SGE, ULE, UGE -> true;
                    default -> false;
                };
        Expr count = binary(
                BinaryOp.ADD, binary(BinaryOp.UDIV, binary(BinaryOp.ADD, distance, inclusive ? 0 : -1), stride), 1);
        return new Expr.Select(test, count, i64(0));
    }

    private static Expr integer(Expr value) {
        return value.type().isPointer() ? reinterpret(value, Type.I64) : value;
    }

    private static int direction(CompareOp op) {
        return switch (op) {
            case SLT, SLE, ULT, ULE -> 1;
            case SGT, SGE, UGT, UGE -> -1;
            default -> 0;
        };
    }
}
