package org.accrun.compiler.plan;

import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.accrun.compiler.analysis.Liveness;
import org.accrun.compiler.ir.Exprs;
import org.accrun.compiler.ir.Names;
import org.accrun.compiler.ir.Stmt;
import org.accrun.compiler.ir.Stmts;
import org.accrun.compiler.ir.Trees;
import org.accrun.compiler.ir.Var;
import org.accrun.compiler.pass.PromoteScalars;

/**
 * Finds the host's structs and short arrays that a region uses as it would a few scalars: a loop sets each part before
 * it is read. In variables, each iteration has its own, while in memory all iterations would meet in them.
 */
final class ScratchObjects {
    private ScratchObjects() {}

    /** Those of the objects, which are known by the variables that hold their addresses. */
    static List<Var> among(List<Var> objects, List<Stmt> body) {
        Set<Var> stored = new HashSet<>();
        Trees.visit(body, loop -> {
            if (loop instanceof Stmt.Loop || loop instanceof Stmt.For) {
                Trees.visit(List.of(loop), stmt -> {
                    if (stmt instanceof Stmt.Store store) {
                        stored.addAll(Trees.read(List.of(Stmts.store(store.address(), Exprs.i32(0)))));
                    }
                });
            }
        });
        List<Var> candidates = objects.stream().filter(stored::contains).toList();
        if (candidates.isEmpty()) {
            return candidates;
        }
        PromoteScalars.Promoted trial = PromoteScalars.run(body, candidates, Names.after(body, objects));
        Set<Var> inputs = Liveness.inputs(trial.body(), Set.of());
        Set<Var> read = Trees.read(trial.body());
        Map<Var, List<Var>> parts = trial.parts().stream()
                .collect(Collectors.groupingBy(
                        PromoteScalars.Part::object,
                        Collectors.mapping(PromoteScalars.Part::variable, Collectors.toList())));
        return candidates.stream()
                .filter(object -> parts.get(object) instanceof List<Var> own
                        && Collections.disjoint(own, inputs)
                        && !Collections.disjoint(own, read))
                .toList();
    }
}
