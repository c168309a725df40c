package org.accrun.compiler.plan;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.accrun.compiler.analysis.Liveness;
import org.accrun.compiler.ir.Exprs;
import org.accrun.compiler.ir.Stmt;
import org.accrun.compiler.ir.Stmts;
import org.accrun.compiler.ir.Trees;
import org.accrun.compiler.ir.Var;

/**
 * Cuts a nest's outer loop into one for each loop that it holds, so that each may be a perfect nest. That is right if the
 * outer loop is parallel, which is for the launch to find.
 */
public final class Distribution {
    /** Each part costs a kernel, and repeats the assignments before it. */
    private static final int MOST_PARTS = 8;

    private Distribution() {}

    /** The loops to run in turn. There are none if the parts pass on a value other than through memory. */
    public static List<Stmt> of(Nest nest) {
        Stmt.For top = nest.top();
        if (top == null
                || !nest.outputs().isEmpty()
                || !nest.reducedRoots().isEmpty()
                || nest.has(stmt -> Stmts.hasEffect(stmt) && !(stmt instanceof Stmt.Store))
                || nest.has(Stmt.Allocate.class::isInstance)) {
            return List.of();
        }
        List<List<Stmt>> parts = cut(top);
        Set<Var> assigned = Trees.assigned(top.body());
        if (parts.size() < 2
                || parts.size() > MOST_PARTS
                || !parts.stream().allMatch(part -> Collections.disjoint(Liveness.inputs(part, Set.of()), assigned))) {
            return List.of();
        }
        assigned.add(top.index());
        List<Stmt> loops = new ArrayList<>();
        for (List<Stmt> part : parts) {
            Map<Var, Var> own = new HashMap<>();
            loops.addAll(Stmts.rename(
                    List.of(new Stmt.For(top.index(), top.from(), top.to(), top.step(), part, top.source())),
                    variable -> assigned.contains(variable)
                            ? own.computeIfAbsent(variable, nest.names()::like)
                            : variable));
        }
        return loops;
    }

    /** A part ends with each inner loop, and begins by computing again what follows from the index alone. */
    private static List<List<Stmt>> cut(Stmt.For top) {
        Map<Var, Integer> assignments = Stmts.assignmentCounts(top.body());
        Set<Var> unknown = new HashSet<>(assignments.keySet());
        List<List<Stmt>> parts = new ArrayList<>();
        List<Stmt> repeated = new ArrayList<>();
        List<Stmt> part = new ArrayList<>();
        for (Stmt stmt : top.body()) {
            part.add(stmt);
            if (stmt instanceof Stmt.Assign s
                    && assignments.getOrDefault(s.target(), 0) == 1
                    && !Exprs.loads(s.value())
                    && !Exprs.reads(s.value(), unknown)) {
                unknown.remove(s.target());
                repeated.add(s);
            } else if (stmt instanceof Stmt.For && parts.size() <= MOST_PARTS) {
                parts.add(part);
                part = new ArrayList<>(repeated);
            }
        }
        if (Trees.any(part, Stmts::hasEffect)) {
            parts.add(part);
        }
        return parts;
    }
}
