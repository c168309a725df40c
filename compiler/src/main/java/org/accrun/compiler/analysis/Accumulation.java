package org.accrun.compiler.analysis;

import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.accrun.compiler.ir.BinaryOp;
import org.accrun.compiler.ir.ConvertOp;
import org.accrun.compiler.ir.Expr;
import org.accrun.compiler.ir.Exprs;
import org.accrun.compiler.ir.MathFunction;
import org.accrun.compiler.ir.Reduction;
import org.accrun.compiler.ir.Stmt;
import org.accrun.compiler.ir.Var;
import org.jspecify.annotations.Nullable;

/**
 * Finds out whether a loop only accumulates into a variable. It does if the variable's value flows back into it, and
 * nowhere else, through a chain of uses of one operator whose other operands do not depend on it.
 */
final class Accumulation {
    private final Var variable;
    private final Set<Var> chain;
    private final Set<Reduction.Operator> operators = EnumSet.noneOf(Reduction.Operator.class);
    private final Set<ConvertOp> resizings = EnumSet.noneOf(ConvertOp.class);

    private Accumulation(Var variable, Set<Var> chain) {
        this.variable = variable;
        this.chain = chain;
    }

    /**
     * The operator, or null if the loop does anything else with the variable.
     *
     * @param visible the variables that are read in a later iteration or after the loop
     */
    static Reduction.@Nullable Operator find(
            Var variable, Map<Var, List<Stmt>> readers, Map<Var, List<Stmt>> writers, Set<Var> visible) {
        Accumulation accumulation = new Accumulation(variable, Slices.forward(List.of(variable), readers));
        for (Var link : accumulation.chain) {
            if ((!link.equals(variable) && visible.contains(link))
                    || !readers.getOrDefault(link, List.of()).stream().allMatch(stmt -> stmt instanceof Stmt.Assign)
                    || !writers.getOrDefault(link, List.of()).stream()
                            .allMatch(stmt -> stmt instanceof Stmt.Assign s && accumulation.continues(s.value()))) {
                return null;
            }
        }
        return accumulation.operator();
    }

    private Reduction.@Nullable Operator operator() {
        if (operators.size() != 1) {
            return null;
        }
        Reduction.Operator operator = operators.iterator().next();
        // The low bits of a sum, a product or a mask depend on low bits alone; those of a maximum do not.
        boolean ordering =
                switch (operator) {
                    case SMIN, SMAX, UMIN, UMAX -> true;
                    default -> false;
                };
        return ordering && !resizings.isEmpty() ? null : operator;
    }

    private boolean continues(Expr value) {
        if (value.type().isPointer()
                || value.type().bits() < variable.type().bits()
                || value.type().isFloat() != variable.type().isFloat()) {
            return false;
        }
        return switch (value) {
            case Var v -> chain.contains(v);
            case Expr.Binary b -> combines(b.op(), b.left(), b.right());
            case Expr.Convert c -> {
                resizings.add(c.op());
                yield continues(c.value());
            }
            case Expr.Select s when Extremum.of(s) instanceof Extremum e -> combines(e.op(), e.left(), e.right());
            case Expr.Select s -> isFree(s.condition()) && continues(s.ifTrue()) && continues(s.ifFalse());
            case Expr.Apply a
            when a.function() == MathFunction.FMA ->
                isFree(a.operands().get(0))
                        && combines(
                                BinaryOp.ADD, a.operands().get(1), a.operands().get(2))
                        && isFree(a.operands().get(1));
            default -> false;
        };
    }

    private boolean combines(BinaryOp op, Expr left, Expr right) {
        Reduction.Operator operator = Operators.of(op == BinaryOp.SUB ? BinaryOp.ADD : op);
        if (operator == null) {
            return false;
        }
        operators.add(operator);
        return isFree(right) ? continues(left) : op != BinaryOp.SUB && isFree(left) && continues(right);
    }

    private boolean isFree(Expr expr) {
        return !Exprs.reads(expr, chain);
    }
}
