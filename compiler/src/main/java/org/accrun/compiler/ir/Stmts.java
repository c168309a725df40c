package org.accrun.compiler.ir;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;

/** Short ways to build statements, and what can be told of them at a glance. */
public final class Stmts {
    private Stmts() {}

    public static Stmt assign(Var target, Expr value) {
        return new Stmt.Assign(target, value);
    }

    public static Stmt store(Expr address, Expr value) {
        return new Stmt.Store(address, value, Access.INTERNAL);
    }

    public static Stmt when(Expr condition, List<Stmt> body) {
        return new Stmt.If(condition, body, List.of());
    }

    public static Stmt loop(Var index, Expr from, Expr to, Expr step, List<Stmt> body) {
        return new Stmt.For(index, from, to, step, body, LoopSource.INTERNAL);
    }

    /** A loop from 0 up to {@code count}. */
    public static Stmt repeat(Var index, Expr count, List<Stmt> body) {
        return loop(index, Exprs.constant(index.type(), 0), count, Exprs.constant(index.type(), 1), body);
    }

    public static List<Stmt> concat(List<Stmt> first, List<Stmt> second) {
        List<Stmt> all = new ArrayList<>(first);
        all.addAll(second);
        return all;
    }

    public static List<Stmt> substitute(List<Stmt> body, Map<Var, ? extends Expr> values) {
        return Trees.rewriteExpressions(body, e -> e instanceof Var v && values.containsKey(v) ? values.get(v) : e);
    }

    /** Replaces variables wherever they are read, assigned or reduced. */
    public static List<Stmt> rename(List<Stmt> body, UnaryOperator<Var> rename) {
        return Trees.rewrite(body, stmt -> {
            Stmt renamed = Trees.mapExpressions(
                    stmt, expr -> Trees.rewrite(expr, e -> e instanceof Var v ? rename.apply(v) : e));
            return List.of(Trees.mapReductions(
                    Trees.mapTarget(renamed, rename),
                    reduction -> reduction instanceof Reduction.InVariables r
                            ? new Reduction.InVariables(
                                    r.name(),
                                    r.operator(),
                                    r.parts().stream().map(rename).toList())
                            : reduction));
        });
    }

    public static boolean isLoop(Stmt stmt) {
        return stmt instanceof Stmt.Loop || stmt instanceof Stmt.For;
    }

    /** What the user wrote about a loop. */
    public static LoopSource source(Stmt loop) {
        return loop instanceof Stmt.For counted ? counted.source() : ((Stmt.Loop) loop).source();
    }

    /** Whether the statement itself may change memory. */
    public static boolean writes(Stmt stmt) {
        return stmt instanceof Stmt.Store
                || stmt instanceof Stmt.Atomic
                || stmt instanceof Stmt.CompareExchange
                || stmt instanceof Stmt.Call;
    }

    /** Whether the statement itself does more than compute variables and steer. */
    public static boolean hasEffect(Stmt stmt) {
        return writes(stmt) || stmt instanceof Stmt.Print || stmt instanceof Stmt.Trap;
    }

    public static boolean asksForItsThread(List<Stmt> body) {
        return Trees.any(body, stmt -> Trees.expressions(stmt).stream().anyMatch(Exprs::asksForItsThread));
    }

    /** Whether control never reaches the end of the statements. */
    public static boolean endsAbruptly(List<Stmt> body) {
        return !body.isEmpty()
                && switch (body.getLast()) {
                    case Stmt.Break _, Stmt.Continue _, Stmt.Return _, Stmt.Trap _ -> true;
                    case Stmt.If s -> endsAbruptly(s.then()) && endsAbruptly(s.otherwise());
                    default -> false;
                };
    }

    /** Whether a jump or a return leaves the statements. */
    public static boolean jumpsOut(List<Stmt> body) {
        Set<Integer> inside = new HashSet<>();
        return Trees.any(body, stmt -> {
            if (stmt instanceof Stmt.Block block) {
                inside.add(block.label());
            } else if (stmt instanceof Stmt.Loop loop) {
                inside.add(loop.label());
            }
            return stmt instanceof Stmt.Return
                    || (stmt instanceof Stmt.Break jump && !inside.contains(jump.label()))
                    || (stmt instanceof Stmt.Continue again && !inside.contains(again.label()));
        });
    }

    /** How many statements assign each variable. */
    public static Map<Var, Integer> assignmentCounts(List<Stmt> body) {
        Map<Var, Integer> counts = new HashMap<>();
        Trees.visit(body, stmt -> {
            Var target = Trees.target(stmt);
            if (target != null) {
                counts.merge(target, 1, Integer::sum);
            }
        });
        return counts;
    }

    /** How many times each variable is read. */
    public static Map<Var, Integer> readCounts(List<Stmt> body) {
        Map<Var, Integer> counts = new HashMap<>();
        Trees.visitExpressions(body, expr -> {
            if (expr instanceof Var variable) {
                counts.merge(variable, 1, Integer::sum);
            }
        });
        return counts;
    }

    public static int size(List<Stmt> body) {
        int size = body.size();
        for (Stmt stmt : body) {
            for (List<Stmt> inner : Trees.bodies(stmt)) {
                size += size(inner);
            }
        }
        return size;
    }
}
