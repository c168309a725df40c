package org.accrun.compiler.pass;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.accrun.compiler.analysis.Liveness;
import org.accrun.compiler.analysis.PointerRoots;
import org.accrun.compiler.ir.Expr;
import org.accrun.compiler.ir.Exprs;
import org.accrun.compiler.ir.Stmt;
import org.accrun.compiler.ir.Stmts;
import org.accrun.compiler.ir.Trees;
import org.accrun.compiler.ir.Var;

/**
 * Loads the bound of an inner loop once, before the loop, though the loop stores to other arrays: {@code start[i + 1]} in
 * the product with a sparse matrix. The loop can then be counted.
 *
 * @param unaliased the roots of the bounds, which the caller must make sure that no store reaches
 */
public record HoistBounds(List<Stmt> body, Set<Var> unaliased) {
    public static HoistBounds run(List<Stmt> body) {
        Set<Var> inputs = Liveness.inputs(body, Set.of());
        PointerRoots roots = new PointerRoots(body, inputs);
        Set<Var> stored = new HashSet<>();
        Trees.visit(body, stmt -> {
            if (Stmts.writes(stmt)) {
                stored.addAll(
                        stmt instanceof Stmt.Call
                                ? Set.of(PointerRoots.LOADED)
                                : roots.of(Trees.expressions(stmt).getFirst()));
            }
        });
        Set<Var> unaliased = new HashSet<>();
        if (stored.contains(PointerRoots.LOADED)) {
            return new HoistBounds(body, unaliased);
        }
        inputs.removeAll(stored);
        List<Stmt> hoisted = body.stream()
                .map(outer -> Trees.mapBodies(
                        outer,
                        inner -> Trees.rewrite(
                                inner,
                                stmt -> stmt instanceof Stmt.Loop loop
                                        ? hoist(loop, roots, inputs, unaliased)
                                        : List.of(stmt))))
                .toList();
        return new HoistBounds(hoisted, unaliased);
    }

    /** The assignments before a loop's first test run whenever the loop is entered, so they may move without a guard. */
    private static List<Stmt> hoist(Stmt.Loop loop, PointerRoots roots, Set<Var> unwritten, Set<Var> unaliased) {
        Map<Var, Integer> assignments = Stmts.assignmentCounts(loop.body());
        Set<Var> changing = new HashSet<>(assignments.keySet());
        Set<Var> carried = Liveness.inputs(List.of(loop), Set.of());
        Set<Var> loadedFrom = new HashSet<>();
        List<Stmt> before = new ArrayList<>();
        List<Stmt> kept = new ArrayList<>();
        int at = 0;
        for (; at < loop.body().size() && loop.body().get(at) instanceof Stmt.Assign s; at++) {
            Set<Var> from = s.value() instanceof Expr.Load load ? roots.of(load.address()) : Set.of();
            boolean fixed = assignments.getOrDefault(s.target(), 0) == 1
                    && !carried.contains(s.target())
                    && !Exprs.reads(s.value(), changing)
                    && (!Exprs.loads(s.value()) || (!from.isEmpty() && unwritten.containsAll(from)));
            (fixed ? before : kept).add(s);
            if (fixed) {
                changing.remove(s.target());
                loadedFrom.addAll(from);
            }
        }
        List<Stmt> rest = loop.body().subList(at, loop.body().size());
        if (loadedFrom.isEmpty()
                || rest.isEmpty()
                || !(rest.getFirst() instanceof Stmt.If exit && Stmts.endsAbruptly(exit.then()))) {
            return List.of(loop);
        }
        unaliased.addAll(loadedFrom);
        before.add(Trees.mapBodies(loop, _ -> Stmts.concat(kept, rest)));
        return before;
    }
}
