package org.accrun.compiler.emit.jvm;

import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.accrun.compiler.ir.Expr;
import org.accrun.compiler.ir.Stmt;
import org.accrun.compiler.ir.Trees;
import org.accrun.compiler.ir.Var;

/** Finds the variables whose earlier values some statements may read. It errs towards too many. */
public final class Exposure {
    private final Set<Var> assigned = new HashSet<>();
    private final Set<Var> exposed = new LinkedHashSet<>();

    private Exposure() {}

    public static Set<Var> of(List<Stmt> body) {
        Exposure exposure = new Exposure();
        exposure.scan(body);
        return exposure.exposed;
    }

    /** Returns the variables that are newly assigned whenever the statements run to their end. */
    private Set<Var> scan(List<Stmt> body) {
        Set<Var> added = new HashSet<>();
        for (Stmt stmt : body) {
            Trees.expressions(stmt).forEach(expr -> Trees.visit(expr, this::read));
            Var target = Trees.target(stmt);
            if (target != null && assigned.add(target)) {
                added.add(target);
            }
            if (stmt instanceof Stmt.If branch) {
                Set<Var> inBoth = scan(branch.then());
                inBoth.retainAll(scan(branch.otherwise()));
                assigned.addAll(inBoth);
                added.addAll(inBoth);
            } else {
                Trees.bodies(stmt).forEach(this::scan);
            }
        }
        assigned.removeAll(added);
        return added;
    }

    private void read(Expr expr) {
        if (expr instanceof Var variable && !assigned.contains(variable)) {
            exposed.add(variable);
        }
    }
}
