package org.accrun.multicore;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.accrun.compiler.emit.jvm.Exposure;
import org.accrun.compiler.ir.Exprs;
import org.accrun.compiler.ir.Stmt;
import org.accrun.compiler.ir.Stmts;
import org.accrun.compiler.ir.Trees;
import org.accrun.compiler.ir.Var;

/**
 * Moves the loads that do not change out of a loop that stores nothing. In {@code b[j].x - b[i].x}, that leaves the loop
 * over {@code j} with no access that a vector of {@code i}s would have to gather.
 */
final class InvariantLoads {
    private InvariantLoads() {}

    static List<Stmt> hoist(List<Stmt> body) {
        return Trees.rewrite(body, stmt -> List.of(stmt instanceof Stmt.For loop ? hoist(loop) : stmt));
    }

    private static Stmt hoist(Stmt.For loop) {
        if (Trees.any(
                loop.body(),
                inner -> Stmts.writes(inner) || !Trees.bodies(inner).isEmpty())) {
            return loop;
        }
        Map<Var, Integer> assignments = Stmts.assignmentCounts(loop.body());
        Set<Var> carried = Exposure.of(loop.body());
        Set<Var> changing = new HashSet<>(Trees.assigned(List.of(loop)));
        List<Stmt> before = new ArrayList<>();
        List<Stmt> kept = new ArrayList<>();
        boolean loads = false;
        for (Stmt stmt : loop.body()) {
            if (stmt instanceof Stmt.Assign s
                    && assignments.getOrDefault(s.target(), 0) == 1
                    && !carried.contains(s.target())
                    && !Exprs.reads(s.value(), changing)) {
                changing.remove(s.target());
                loads |= Exprs.loads(s.value());
                before.add(stmt);
            } else {
                kept.add(stmt);
            }
        }
        before.add(Trees.mapBodies(loop, _ -> kept));
        // The addresses may be valid only if the loop runs.
        return loads ? Stmts.when(Exprs.less(loop.from(), loop.to()), before) : loop;
    }
}
