package org.accrun.multicore;

import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.accrun.compiler.ir.Exprs;
import org.accrun.compiler.ir.Stmt;
import org.accrun.compiler.ir.Trees;
import org.accrun.compiler.ir.Var;

/** Which variables of a parallel loop's body go through the same values in every iteration, however often they are assigned. */
final class Uniformity {
    private final Set<Var> varying;

    Uniformity(Stmt.For loop, Set<Var> reduced) {
        varying = new HashSet<>(reduced);
        varying.add(loop.index());
        for (int known = 0; known < varying.size(); ) {
            known = varying.size();
            findVarying(loop.body());
        }
    }

    private void findVarying(List<Stmt> body) {
        for (Stmt stmt : body) {
            if (isUniform(stmt)) {
                Trees.bodies(stmt).forEach(this::findVarying);
            } else {
                varying.addAll(Trees.assigned(List.of(stmt)));
            }
        }
    }

    boolean varies(Var variable) {
        return varying.contains(variable);
    }

    /** Whether one execution of it, apart from the statements inside, serves all iterations. */
    boolean isUniform(Stmt stmt) {
        return (stmt instanceof Stmt.Assign || stmt instanceof Stmt.For || stmt instanceof Stmt.If)
                && !(Trees.target(stmt) instanceof Var target && varying.contains(target))
                && Trees.expressions(stmt).stream().noneMatch(expr -> Exprs.reads(expr, varying));
    }
}
