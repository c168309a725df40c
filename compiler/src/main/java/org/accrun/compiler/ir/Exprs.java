package org.accrun.compiler.ir;

import java.util.Map;
import java.util.Set;

/** Short ways to build expressions. Sums and products promise not to overflow as signed. */
public final class Exprs {
    public static final Expr TRUE = new Expr.Const(Type.BOOL, 1);
    public static final Expr FALSE = new Expr.Const(Type.BOOL, 0);

    private Exprs() {}

    public static Expr constant(Type type, long bits) {
        return new Expr.Const(type, bits);
    }

    public static Expr i32(long value) {
        return constant(Type.I32, value);
    }

    public static Expr i64(long value) {
        return constant(Type.I64, value);
    }

    public static boolean isConstant(Expr expr, long bits) {
        return expr instanceof Expr.Const c && c.bits() == bits;
    }

    public static Expr add(Expr left, Expr right) {
        return new Expr.Binary(BinaryOp.ADD, left, right, true);
    }

    public static Expr add(Expr left, long right) {
        return add(left, constant(left.type(), right));
    }

    public static Expr sub(Expr left, Expr right) {
        return new Expr.Binary(BinaryOp.SUB, left, right, true);
    }

    public static Expr mul(Expr left, Expr right) {
        return new Expr.Binary(BinaryOp.MUL, left, right, true);
    }

    public static Expr mul(Expr left, long right) {
        return mul(left, constant(left.type(), right));
    }

    /** An operator that wraps around. */
    public static Expr binary(BinaryOp op, Expr left, Expr right) {
        return new Expr.Binary(op, left, right);
    }

    public static Expr binary(BinaryOp op, Expr left, long right) {
        return binary(op, left, constant(left.type(), right));
    }

    /** The quotient, rounded up, of a count that is not negative. */
    public static Expr ceilDiv(Expr count, Expr divisor) {
        return binary(BinaryOp.UDIV, add(add(count, divisor), -1), divisor);
    }

    public static Expr compare(CompareOp op, Expr left, Expr right) {
        return new Expr.Compare(op, left, right);
    }

    public static Expr less(Expr left, Expr right) {
        return compare(CompareOp.SLT, left, right);
    }

    public static Expr equal(Expr left, long right) {
        return compare(CompareOp.EQ, left, constant(left.type(), right));
    }

    public static Expr and(Expr left, Expr right) {
        return binary(BinaryOp.AND, left, right);
    }

    public static Expr not(Expr condition) {
        if (condition instanceof Expr.Compare c && c.op().negated().isPresent()) {
            return compare(c.op().negated().orElseThrow(), c.left(), c.right());
        }
        if (condition instanceof Expr.Binary b
                && b.op() == BinaryOp.XOR
                && b.right().equals(TRUE)) {
            return b.left();
        }
        return binary(BinaryOp.XOR, condition, TRUE);
    }

    /** An integer truncated or sign-extended to {@code type}. */
    public static Expr resize(Expr value, Type type) {
        return resize(value, type, ConvertOp.SIGN_EXTEND);
    }

    public static Expr resize(Expr value, Type type, ConvertOp extension) {
        if (value.type() == type) {
            return value;
        }
        return new Expr.Convert(value.type().bits() > type.bits() ? ConvertOp.TRUNCATE : extension, type, value);
    }

    public static Expr reinterpret(Expr value, Type type) {
        return value.type() == type ? value : new Expr.Convert(ConvertOp.REINTERPRET, type, value);
    }

    /** The address of element {@code index} of an array of elements of {@code bytes} each. */
    public static Expr element(Expr array, Expr index, long bytes) {
        return new Expr.Offset(array, mul(resize(index, Type.I64), bytes));
    }

    public static Expr load(Type type, Expr address) {
        return new Expr.Load(type, address, Access.INTERNAL);
    }

    public static Expr query(Expr.Question question) {
        return new Expr.Query(question);
    }

    public static boolean reads(Expr expr, Set<Var> variables) {
        return Trees.any(expr, e -> e instanceof Var v && variables.contains(v));
    }

    /** How many nodes the expression has. */
    public static int size(Expr expr) {
        int count = 1;
        for (Expr operand : Trees.operands(expr)) {
            count += size(operand);
        }
        return count;
    }

    /** Whether the value depends on which thread computes it, or on how many there are. */
    public static boolean asksForItsThread(Expr expr) {
        return Trees.any(expr, e -> e instanceof Expr.Query q && q.question() != Expr.Question.DEVICE_TYPE);
    }

    public static boolean loads(Expr expr) {
        return Trees.any(expr, e -> e instanceof Expr.Load);
    }

    public static Expr substitute(Expr expr, Map<Var, ? extends Expr> values) {
        return Trees.rewrite(expr, e -> e instanceof Var v && values.containsKey(v) ? values.get(v) : e);
    }
}
