package org.accrun.compiler.pass;

import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import org.accrun.compiler.analysis.Liveness;
import org.accrun.compiler.analysis.Slices;
import org.accrun.compiler.ir.Names;
import org.accrun.compiler.ir.Stmt;
import org.accrun.compiler.ir.Trees;
import org.accrun.compiler.ir.Var;

/** Removes assignments whose value nothing needs, and the branches and counted loops that this leaves empty. */
public final class RemoveDeadCode {
    private RemoveDeadCode() {}

    public static List<Stmt> run(List<Stmt> body, Set<Var> results, Names names) {
        Set<Var> needed = needed(body, results);
        List<Stmt> pruned = prune(body, stmt -> !needed.contains(Trees.target(stmt)));
        Liveness liveness = Liveness.of(pruned, results);
        return prune(pruned, liveness::isUnused);
    }

    /** The variables that effects, control or results depend on, wherever they are assigned. */
    private static Set<Var> needed(List<Stmt> body, Set<Var> results) {
        return Slices.backward(
                body,
                seed -> {
                    results.forEach(seed);
                    Trees.visit(body, stmt -> {
                        if (!(stmt instanceof Stmt.Assign)) {
                            Trees.expressions(stmt).forEach(seed);
                        }
                    });
                },
                true);
    }

    private static List<Stmt> prune(List<Stmt> body, Predicate<Stmt> unused) {
        return Trees.rewrite(body, stmt -> {
            boolean dead =
                    switch (stmt) {
                        case Stmt.Assign _, Stmt.Allocate _ -> unused.test(stmt);
                        case Stmt.If s -> s.then().isEmpty() && s.otherwise().isEmpty();
                        case Stmt.For s -> s.body().isEmpty();
                        default -> false;
                    };
            // A copy, because liveness knows a statement by its identity and one may stand in two places.
            return dead
                    ? List.of()
                    : List.of(stmt instanceof Stmt.Assign s ? new Stmt.Assign(s.target(), s.value()) : stmt);
        });
    }
}
