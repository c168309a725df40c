package org.accrun.compiler.analysis;

import static org.accrun.compiler.ir.Exprs.*;

import java.util.List;
import org.accrun.compiler.interpret.Arithmetic;
import org.accrun.compiler.ir.BinaryOp;
import org.accrun.compiler.ir.CompareOp;
import org.accrun.compiler.ir.Expr;
import org.accrun.compiler.ir.Names;
import org.accrun.compiler.ir.Reduction;
import org.accrun.compiler.ir.Stmt;
import org.accrun.compiler.ir.Stmts;
import org.accrun.compiler.ir.Type;
import org.accrun.compiler.ir.Var;
import org.jspecify.annotations.Nullable;

/** The algebra of the reduction operators. A value has one part, or two for a complex product. */
public final class Operators {
    private Operators() {}

    static Reduction.@Nullable Operator of(BinaryOp op) {
        return switch (op) {
            case ADD, MUL, AND, OR, XOR, SMIN, SMAX, UMIN, UMAX, FMIN, FMAX -> Reduction.Operator.valueOf(op.name());
            default -> null;
        };
    }

    /** The operator as a clause spells it. */
    public static String symbol(Reduction.Operator operator) {
        return switch (operator) {
            case ADD -> "+";
            case MUL, COMPLEX_MUL -> "*";
            case SMIN, UMIN, FMIN -> "min";
            case SMAX, UMAX, FMAX -> "max";
            case AND -> "&";
            case OR -> "|";
            case XOR -> "^";
            case LOGICAL_AND -> "&&";
            case LOGICAL_OR -> "||";
        };
    }

    public static int parts(Reduction.Operator operator) {
        return operator == Reduction.Operator.COMPLEX_MUL ? 2 : 1;
    }

    public static List<Expr> identity(Reduction.Operator operator, Type type) {
        long signBit = 1L << (type.bits() - 1);
        return switch (operator) {
            case ADD -> List.of(number(type, -0.0));
            case OR, XOR, UMAX, LOGICAL_OR -> List.of(number(type, 0));
            case MUL, LOGICAL_AND -> List.of(number(type, 1));
            case COMPLEX_MUL -> List.of(number(type, 1), number(type, 0));
            case AND, UMIN -> List.of(constant(type, -1));
            case SMIN -> List.of(constant(type, signBit - 1));
            case SMAX -> List.of(constant(type, signBit));
            case FMIN -> List.of(number(type, Double.POSITIVE_INFINITY));
            case FMAX -> List.of(number(type, Double.NEGATIVE_INFINITY));
        };
    }

    private static Expr number(Type type, double value) {
        return constant(type, type.isFloat() ? Arithmetic.bitsOf(type, value) : (long) value);
    }

    /** Assignments that combine {@code others} into {@code parts}. */
    public static List<Stmt> combine(
            Reduction.Operator operator, List<Var> parts, List<? extends Expr> others, Names names) {
        Var own = parts.getFirst();
        Expr other = others.getFirst();
        return switch (operator) {
            case COMPLEX_MUL -> {
                Var real = names.temporary(own.type());
                yield List.of(
                        Stmts.assign(
                                real,
                                binary(
                                        BinaryOp.SUB,
                                        binary(BinaryOp.MUL, own, other),
                                        binary(BinaryOp.MUL, parts.get(1), others.get(1)))),
                        Stmts.assign(
                                parts.get(1),
                                binary(
                                        BinaryOp.ADD,
                                        binary(BinaryOp.MUL, own, others.get(1)),
                                        binary(BinaryOp.MUL, parts.get(1), other))),
                        Stmts.assign(own, real));
            }
            case LOGICAL_AND, LOGICAL_OR -> {
                Expr zero = number(own.type(), 0);
                Expr holds = binary(
                        operator == Reduction.Operator.LOGICAL_AND ? BinaryOp.AND : BinaryOp.OR,
                        compare(CompareOp.NE, own, zero),
                        compare(CompareOp.NE, other, zero));
                yield List.of(Stmts.assign(own, new Expr.Select(holds, number(own.type(), 1), zero)));
            }
            default -> List.of(Stmts.assign(own, binary(BinaryOp.valueOf(operator.name()), own, other)));
        };
    }
}
