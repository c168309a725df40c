package org.accrun.backend.tornado;

import org.accrun.compiler.ir.BinaryOp;
import org.accrun.compiler.ir.ConvertOp;
import org.accrun.compiler.ir.Expr;
import org.accrun.compiler.ir.Type;

/**
 * Restates divisions and logical shifts with the signed operators, which are all that TornadoVM's compiler has. An int is
 * divided as a long, where neither its sign nor the smallest number over -1 is special. What cannot be restated stays.
 */
final class SignedDivisions {
    private SignedDivisions() {}

    static boolean canRestate(Expr.Binary e) {
        return !restate(e).equals(e);
    }

    static Expr restate(Expr expr) {
        if (!(expr instanceof Expr.Binary e)) {
            return expr;
        }
        long constant = e.right() instanceof Expr.Const c ? c.bits() : -1;
        boolean power = constant > 0 && Long.bitCount(constant) == 1;
        return switch (e.op()) {
            case LSHR -> constant >= 0 && constant < e.type().bits() ? shift(e.left(), (int) constant) : e;
            case UDIV -> power ? shift(e.left(), Long.numberOfTrailingZeros(constant)) : inLongs(BinaryOp.SDIV, e);
            case UREM -> power ? masked(e.left(), constant - 1) : inLongs(BinaryOp.SREM, e);
            case SDIV, SREM -> constant > 0 ? e : inLongs(e.op(), e);
            default -> e;
        };
    }

    private static Expr shift(Expr value, int count) {
        Type type = value.type();
        return masked(new Expr.Binary(BinaryOp.ASHR, value, new Expr.Const(type, count)), type.unsigned(-1) >>> count);
    }

    private static Expr masked(Expr value, long mask) {
        return new Expr.Binary(BinaryOp.AND, value, new Expr.Const(value.type(), mask));
    }

    private static Expr inLongs(BinaryOp signed, Expr.Binary e) {
        if (e.type() != Type.I32) {
            return e;
        }
        ConvertOp widen = signed == e.op() ? ConvertOp.SIGN_EXTEND : ConvertOp.ZERO_EXTEND;
        Expr quotient = new Expr.Binary(signed, widened(widen, e.left()), widened(widen, e.right()));
        return new Expr.Convert(ConvertOp.TRUNCATE, Type.I32, quotient);
    }

    private static Expr widened(ConvertOp widen, Expr value) {
        return value instanceof Expr.Const c
                ? new Expr.Const(Type.I64, widen == ConvertOp.SIGN_EXTEND ? c.bits() : Type.I32.unsigned(c.bits()))
                : new Expr.Convert(widen, Type.I64, value);
    }
}
