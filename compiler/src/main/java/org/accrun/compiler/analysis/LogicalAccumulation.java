package org.accrun.compiler.analysis;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.accrun.compiler.interpret.FoldConstants;
import org.accrun.compiler.ir.BinaryOp;
import org.accrun.compiler.ir.CompareOp;
import org.accrun.compiler.ir.ConvertOp;
import org.accrun.compiler.ir.Expr;
import org.accrun.compiler.ir.Exprs;
import org.accrun.compiler.ir.Reduction;
import org.accrun.compiler.ir.Stmt;
import org.accrun.compiler.ir.Trees;
import org.accrun.compiler.ir.Type;
import org.accrun.compiler.ir.Var;
import org.jspecify.annotations.Nullable;

/**
 * Finds out whether a loop only accumulates into a flag, as {@code any = any || test} does, whose short circuit is a
 * branch. It does if the flag's truth decides nothing but its own next value, and one of its two values is never left.
 */
final class LogicalAccumulation {
    private final Var flag;
    private final Expr kept;

    private LogicalAccumulation(Var flag, boolean kept) {
        this.flag = flag;
        this.kept = Exprs.constant(flag.type(), kept ? 1 : 0);
    }

    /**
     * The operator, or null if the loop does anything else with the variable.
     *
     * @param visible the variables that are read in a later iteration or after the loop
     */
    static Reduction.@Nullable Operator find(
            Var flag, List<Stmt> body, Map<Var, List<Stmt>> readers, Map<Var, List<Stmt>> writers, Set<Var> visible) {
        boolean truthOnly = flag.type().isInteger()
                && readers.getOrDefault(flag, List.of()).stream()
                        .flatMap(stmt -> Trees.expressions(stmt).stream())
                        .allMatch(expr -> asksOnlyTruth(expr, flag))
                && writers.getOrDefault(flag, List.of()).stream()
                        .allMatch(stmt -> stmt instanceof Stmt.Assign(Var _, Expr.Convert value)
                                && value.op() == ConvertOp.ZERO_EXTEND
                                && value.value().type() == Type.BOOL);
        if (!truthOnly || !decidesOnlyItself(flag, readers, visible)) {
            return null;
        }
        if (new LogicalAccumulation(flag, true).keeps(body, new HashMap<>())) {
            return Reduction.Operator.LOGICAL_OR;
        }
        return new LogicalAccumulation(flag, false).keeps(body, new HashMap<>())
                ? Reduction.Operator.LOGICAL_AND
                : null;
    }

    private static boolean asksOnlyTruth(Expr expr, Var flag) {
        return switch (expr) {
            case Var v -> !v.equals(flag);
            case Expr.Convert c when c.type() == Type.BOOL && c.value().equals(flag) -> true;
            case Expr.Compare c when c.left().equals(flag) -> Exprs.isConstant(c.right(), 0) && isEquality(c);
            default -> Trees.operands(expr).stream().allMatch(operand -> asksOnlyTruth(operand, flag));
        };
    }

    private static boolean isEquality(Expr.Compare comparison) {
        return comparison.op() == CompareOp.EQ || comparison.op() == CompareOp.NE;
    }

    private static boolean decidesOnlyItself(Var flag, Map<Var, List<Stmt>> readers, Set<Var> visible) {
        Set<Var> decided = new HashSet<>(Set.of(flag));
        Deque<Var> pending = new ArrayDeque<>(decided);
        while (!pending.isEmpty()) {
            for (Stmt reader : readers.getOrDefault(pending.pop(), List.of())) {
                if (Trees.any(List.of(reader), stmt -> !(stmt instanceof Stmt.Assign || stmt instanceof Stmt.If))) {
                    return false;
                }
                Trees.assigned(List.of(reader)).stream().filter(decided::add).forEach(pending::add);
            }
        }
        decided.remove(flag);
        return decided.stream().noneMatch(visible::contains);
    }

    /** Whether each assignment gives the flag the kept value again. {@code known} follows the other variables. */
    private boolean keeps(List<Stmt> body, Map<Var, Expr> known) {
        known.put(flag, kept);
        for (Stmt stmt : body) {
            if (stmt instanceof Stmt.Assign s) {
                Expr value = evaluate(s.value(), known);
                if (s.target().equals(flag) && !value.equals(kept)) {
                    return false;
                }
                known.compute(s.target(), (_, _) -> value instanceof Expr.Const ? value : null);
            } else if (stmt instanceof Stmt.If s && evaluate(s.condition(), known) instanceof Expr.Const taken) {
                if (!keeps(taken.bits() != 0 ? s.then() : s.otherwise(), known)) {
                    return false;
                }
            } else {
                Trees.assigned(List.of(stmt)).forEach(known::remove);
                if (!Trees.bodies(stmt).stream().allMatch(inner -> keeps(inner, new HashMap<>(known)))) {
                    return false;
                }
                known.put(flag, kept);
            }
        }
        return true;
    }

    /** C widens a bool for {@code |=}, and only this rule sees that the result stays true. */
    private static Expr evaluate(Expr expr, Map<Var, Expr> known) {
        return FoldConstants.fold(Trees.rewrite(
                FoldConstants.fold(Exprs.substitute(expr, known)),
                e -> e instanceof Expr.Compare c
                                && c.op() == CompareOp.NE
                                && Exprs.isConstant(c.right(), 0)
                                && c.left() instanceof Expr.Binary or
                                && or.op() == BinaryOp.OR
                                && Exprs.isConstant(or.right(), 1)
                        ? Exprs.TRUE
                        : e));
    }
}
