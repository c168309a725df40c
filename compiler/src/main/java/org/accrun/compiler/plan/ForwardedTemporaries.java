package org.accrun.compiler.plan;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.accrun.compiler.ir.Access;
import org.accrun.compiler.ir.Expr;
import org.accrun.compiler.ir.Exprs;
import org.accrun.compiler.ir.Names;
import org.accrun.compiler.ir.Stmt;
import org.accrun.compiler.ir.Stmts;
import org.accrun.compiler.ir.Trees;
import org.accrun.compiler.ir.Var;

/**
 * Leaves out a temporary array between two nests that have been fused, as Fortran has for {@code p = q * p} where the two may overlap.
 * Each iteration reads back only what it has just stored there, so a variable does as well.
 */
final class ForwardedTemporaries {
    private ForwardedTemporaries() {}

    /** The arrays that a region allocates and names only twice, which must then be one store and one load. */
    static Set<Var> candidates(List<Stmt> region) {
        Map<Var, Integer> reads = Stmts.readCounts(region);
        Set<Var> found = new HashSet<>();
        Trees.visit(region, stmt -> {
            if (stmt instanceof Stmt.Allocate array && reads.getOrDefault(array.target(), 0) == 2) {
                found.add(array.target());
            }
        });
        return found;
    }

    /** {@code iteration} is the innermost body of the fused nest. Only an array without a name is sure to have an element for each. */
    static List<Stmt> forward(List<Stmt> iteration, List<Var> indices, Set<Var> candidates, Names names) {
        List<Stmt> body = new ArrayList<>(iteration);
        for (int at = 0; at < body.size(); at++) {
            if (body.get(at) instanceof Stmt.Store(Expr.Offset address, Expr value, Access access)
                    && candidates.contains(address.pointer())
                    && access.name().isEmpty()
                    && indices.stream().allMatch(index -> Exprs.reads(address, Set.of(index)))) {
                for (int later = at + 1;
                        later < body.size() && !Exprs.reads(address, Trees.assigned(List.of(body.get(later))));
                        later++) {
                    if (body.get(later) instanceof Stmt.Assign(Var target, Expr.Load load)
                            && load.address().equals(address)
                            && load.type() == value.type()) {
                        Var kept = names.variable("", value.type());
                        body.set(at, Stmts.assign(kept, value));
                        body.set(later, Stmts.assign(target, kept));
                    }
                }
            }
        }
        return body;
    }
}
