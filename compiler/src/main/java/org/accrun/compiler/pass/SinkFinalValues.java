package org.accrun.compiler.pass;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.accrun.compiler.analysis.Liveness;
import org.accrun.compiler.ir.Expr;
import org.accrun.compiler.ir.Exprs;
import org.accrun.compiler.ir.Names;
import org.accrun.compiler.ir.Stmt;
import org.accrun.compiler.ir.Stmts;
import org.accrun.compiler.ir.Trees;
import org.accrun.compiler.ir.Var;

/**
 * Moves an assignment that ends a counted loop's body to after the loop, where only its last value matters. This is
 * what makes a nest perfect when its counters were declared outside the region.
 */
public final class SinkFinalValues {
    private SinkFinalValues() {}

    public static List<Stmt> run(List<Stmt> body, Set<Var> results, Names names) {
        return Trees.rewrite(body, stmt -> stmt instanceof Stmt.For loop ? sink(loop, names) : List.of(stmt));
    }

    private static List<Stmt> sink(Stmt.For loop, Names names) {
        Set<Var> assigned = Trees.assigned(loop.body());
        Set<Var> carried = Liveness.inputs(loop.body(), Set.of());
        List<Stmt> kept = new ArrayList<>(loop.body());
        Deque<Stmt> sunk = new ArrayDeque<>();
        while (!kept.isEmpty() && canSink(kept.getLast(), loop.index(), assigned, carried)) {
            sunk.addFirst(kept.removeLast());
        }
        // What the last iteration certainly assigns makes every earlier assignment a private matter of the body.
        Map<Var, Var> inner = new HashMap<>();
        for (Stmt stmt : sunk) {
            if (stmt instanceof Stmt.Assign s) {
                inner.put(s.target(), names.like(s.target()));
            }
        }
        Set<Var> contested = Trees.assigned(List.copyOf(sunk));
        contested.retainAll(Trees.assigned(kept));
        if (sunk.isEmpty() || !inner.keySet().containsAll(contested)) {
            return List.of(loop);
        }
        List<Stmt> last = Stmts.substitute(List.copyOf(sunk), Map.of(loop.index(), Exprs.add(loop.to(), -1)));
        return List.of(
                Trees.mapBodies(loop, _ -> Stmts.rename(kept, v -> inner.getOrDefault(v, v))),
                Stmts.when(Exprs.less(loop.from(), loop.to()), last));
    }

    private static boolean canSink(Stmt stmt, Var index, Set<Var> assigned, Set<Var> carried) {
        return switch (stmt) {
            case Stmt.Assign s -> !carried.contains(s.target()) && isFixed(s.value(), assigned);
            case Stmt.If s ->
                s.otherwise().isEmpty()
                        && isFixed(s.condition(), assigned)
                        && !Exprs.reads(s.condition(), Set.of(index))
                        && s.then().stream().allMatch(inner -> canSink(inner, index, assigned, carried));
            default -> false;
        };
    }

    private static boolean isFixed(Expr expr, Set<Var> assigned) {
        return !Exprs.reads(expr, assigned) && !Exprs.loads(expr) && !Exprs.asksForItsThread(expr);
    }
}
