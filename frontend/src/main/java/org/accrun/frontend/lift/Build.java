package org.accrun.frontend.lift;

import java.util.List;
import org.accrun.compiler.interpret.Arithmetic;
import org.accrun.compiler.ir.BinaryOp;
import org.accrun.compiler.ir.CompareOp;
import org.accrun.compiler.ir.ConvertOp;
import org.accrun.compiler.ir.Expr;
import org.accrun.compiler.ir.MathFunction;
import org.accrun.compiler.ir.Type;

/** Short ways to make expressions. */
final class Build {
    private Build() {}

    static Expr i64(long value) {
        return new Expr.Const(Type.I64, value);
    }

    /** A constant of the same type as {@code like}. */
    static Expr number(Expr like, long value) {
        return like.type().isFloat() ? real(like.type(), (double) value) : new Expr.Const(like.type(), value);
    }

    static Expr real(Type type, double value) {
        return new Expr.Const(type, Arithmetic.bitsOf(type, value));
    }

    static Expr op(BinaryOp op, Expr left, Expr right) {
        return new Expr.Binary(op, left, right);
    }

    static Expr op(BinaryOp op, Expr left, long right) {
        return op(op, left, number(left, right));
    }

    static Expr compare(CompareOp op, Expr left, Expr right) {
        return new Expr.Compare(op, left, right);
    }

    static Expr compare(CompareOp op, Expr left, long right) {
        return compare(op, left, number(left, right));
    }

    static Expr not(Expr integer) {
        return op(BinaryOp.XOR, integer, -1);
    }

    static Expr apply(MathFunction function, Expr... operands) {
        return new Expr.Apply(function, List.of(operands));
    }

    static Expr offset(Expr pointer, long bytes) {
        return bytes == 0 ? pointer : new Expr.Offset(pointer, i64(bytes));
    }

    /** An integer cut or extended to another width. */
    static Expr resize(Expr integer, Type to, boolean signed) {
        Type from = integer.type();
        if (from == to) {
            return integer;
        }
        if (integer instanceof Expr.Const constant && from != Type.BOOL) {
            return new Expr.Const(to, signed ? constant.bits() : from.unsigned(constant.bits()));
        }
        ConvertOp extend = signed ? ConvertOp.SIGN_EXTEND : ConvertOp.ZERO_EXTEND;
        return new Expr.Convert(to.bits() < from.bits() ? ConvertOp.TRUNCATE : extend, to, integer);
    }

    /** The bits of a value as an integer of the same size. */
    static Expr bitsOf(Expr value) {
        if (value.type() == Type.F80) {
            throw new Unliftable("the representation of a long double");
        }
        return value.type().isInteger()
                ? value
                : new Expr.Convert(
                        ConvertOp.REINTERPRET, Type.integer(value.type().bytes()), value);
    }

    /** The part whose bits are the low ones of an integer. */
    static Expr fromBits(Expr integer, Part part) {
        if (part.type() == Type.F80) {
            throw new Unliftable("the representation of a long double");
        }
        return part.type().isInteger()
                ? wrap(resize(integer, part.type(), false), part)
                : new Expr.Convert(
                        ConvertOp.REINTERPRET, part.type(), resize(integer, Type.integer(part.bytes()), false));
    }

    /** Clears what lies above an odd width. */
    static Expr wrap(Expr integer, Part part) {
        return part.isOdd() ? op(BinaryOp.AND, integer, (1L << part.bits()) - 1) : integer;
    }

    /** An integer of an odd width with its sign copied into the bits above. */
    static Expr signed(Expr integer, Part part) {
        int spare = part.type().bits() - part.bits();
        return spare == 0 ? integer : op(BinaryOp.ASHR, op(BinaryOp.SHL, integer, spare), spare);
    }
}
