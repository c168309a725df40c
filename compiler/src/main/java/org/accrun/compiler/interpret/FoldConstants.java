package org.accrun.compiler.interpret;

import static org.accrun.compiler.ir.Exprs.*;

import org.accrun.compiler.ir.BinaryOp;
import org.accrun.compiler.ir.CompareOp;
import org.accrun.compiler.ir.ConvertOp;
import org.accrun.compiler.ir.Expr;
import org.accrun.compiler.ir.Trees;
import org.accrun.compiler.ir.Type;

/** Evaluates what is constant and applies the identities that hold for every value. It never reorders floating point. */
public final class FoldConstants {
    private FoldConstants() {}

    public static Expr fold(Expr expr) {
        return Trees.rewrite(expr, FoldConstants::node);
    }

    /** Folds a node whose operands are folded. */
    public static Expr node(Expr expr) {
        return switch (expr) {
            case Expr.Binary e -> operator(e);
            case Expr.Compare e -> comparison(e);
            case Expr.Convert e -> conversion(e);
            case Expr.Select e -> selection(e);
            case Expr.Offset e -> offset(e);
            default -> expr;
        };
    }

    private static Expr operator(Expr.Binary e) {
        if (e.left() instanceof Expr.Const left && e.right() instanceof Expr.Const right) {
            return constant(e.type(), Arithmetic.binary(e.op(), e.type(), left.bits(), right.bits()));
        }
        if (e.type().isFloat()) {
            return e;
        }
        if (e.left() instanceof Expr.Const && commutes(e.op())) {
            return operator(new Expr.Binary(e.op(), e.right(), e.left(), e.noSignedWrap()));
        }
        if (!(e.right() instanceof Expr.Const right)) {
            return e;
        }
        long value = right.bits();
        boolean allOnes = value == e.type().wrap(-1);
        return switch (e.op()) {
            case ADD -> value == 0 ? e.left() : sum(e, value);
            case SUB ->
                value == e.type().wrap(-value) && value != 0
                        ? e
                        : operator(
                                new Expr.Binary(BinaryOp.ADD, e.left(), constant(e.type(), -value), e.noSignedWrap()));
            case MUL -> value == 0 ? right : value == 1 ? e.left() : e;
            case SDIV, UDIV -> value == 1 ? e.left() : e;
            case SREM, UREM -> value == 1 ? constant(e.type(), 0) : e;
            case AND -> value == 0 ? right : allOnes ? e.left() : e;
            case OR -> value == 0 ? e.left() : allOnes ? right : e;
            case XOR -> value == 0 ? e.left() : e.type() == Type.BOOL ? not(e.left()) : e;
            case SHL, LSHR, ASHR -> value == 0 ? e.left() : e;
            default -> e;
        };
    }

    private static Expr sum(Expr.Binary e, long value) {
        if (e.left() instanceof Expr.Binary inner
                && inner.op() == BinaryOp.ADD
                && inner.right() instanceof Expr.Const first
                && Math.abs(first.bits() >> 1) + Math.abs(value >> 1) < 1L << 60) {
            long total = first.bits() + value;
            boolean exact = e.noSignedWrap()
                    && inner.noSignedWrap()
                    && total == e.type().wrap(total);
            return operator(new Expr.Binary(BinaryOp.ADD, inner.left(), constant(e.type(), total), exact));
        }
        return e;
    }

    private static boolean commutes(BinaryOp op) {
        return switch (op) {
            case ADD, MUL, AND, OR, XOR, SMIN, SMAX, UMIN, UMAX -> true;
            default -> false;
        };
    }

    private static Expr comparison(Expr.Compare e) {
        if (e.left() instanceof Expr.Const left && e.right() instanceof Expr.Const right) {
            return Arithmetic.compare(e.op(), left.type(), left.bits(), right.bits()) ? TRUE : FALSE;
        }
        if (e.left() instanceof Expr.Convert c
                && c.op() == ConvertOp.ZERO_EXTEND
                && c.value().type() == Type.BOOL
                && isConstant(e.right(), 0)) {
            return e.op() == CompareOp.NE ? c.value() : e.op() == CompareOp.EQ ? not(c.value()) : e;
        }
        return e;
    }

    private static Expr conversion(Expr.Convert e) {
        if (e.value() instanceof Expr.Const c) {
            return constant(e.type(), Arithmetic.convert(e.op(), c.type(), e.type(), c.bits()));
        }
        if (e.value() instanceof Expr.Convert inner) {
            if (e.op() == ConvertOp.REINTERPRET
                    && inner.op() == e.op()
                    && inner.value().type() == e.type()) {
                return inner.value();
            }
            if (isExtension(inner) && (e.op() == ConvertOp.TRUNCATE || e.op() == inner.op())) {
                return resize(inner.value(), e.type(), inner.op());
            }
        }
        // C widens a narrow counter to step it; stepping it in its own width shows it to be one.
        if (e.op() == ConvertOp.TRUNCATE
                && e.type() != Type.BOOL
                && e.value() instanceof Expr.Binary sum
                && sum.op() == BinaryOp.ADD
                && sum.right() instanceof Expr.Const step
                && sum.left() instanceof Expr.Convert wide
                && isExtension(wide)
                && wide.value().type() == e.type()) {
            return binary(BinaryOp.ADD, wide.value(), step.bits());
        }
        return e;
    }

    private static boolean isExtension(Expr.Convert e) {
        return e.op() == ConvertOp.SIGN_EXTEND || e.op() == ConvertOp.ZERO_EXTEND;
    }

    private static Expr selection(Expr.Select e) {
        if (e.condition() instanceof Expr.Const c) {
            return c.bits() != 0 ? e.ifTrue() : e.ifFalse();
        }
        if (e.ifTrue().equals(e.ifFalse())) {
            return e.ifTrue();
        }
        if (e.ifFalse().equals(FALSE)) {
            return node(and(e.condition(), e.ifTrue()));
        }
        return e.ifTrue().equals(TRUE) ? node(binary(BinaryOp.OR, e.condition(), e.ifFalse())) : e;
    }

    private static Expr offset(Expr.Offset e) {
        if (isConstant(e.bytes(), 0)) {
            return e.pointer();
        }
        if (e.bytes() instanceof Expr.Const second
                && e.pointer() instanceof Expr.Offset inner
                && inner.bytes() instanceof Expr.Const first) {
            return offset(new Expr.Offset(inner.pointer(), i64(first.bits() + second.bits())));
        }
        return e;
    }
}
