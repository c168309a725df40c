package org.accrun.compiler.pass;

import java.util.List;
import java.util.Set;
import org.accrun.compiler.analysis.Extremum;
import org.accrun.compiler.ir.Expr;
import org.accrun.compiler.ir.Exprs;
import org.accrun.compiler.ir.Names;
import org.accrun.compiler.ir.Stmt;
import org.accrun.compiler.ir.Stmts;
import org.accrun.compiler.ir.Trees;
import org.accrun.compiler.ir.Var;

/**
 * Writes each choice of the larger or smaller of two values as one expression, however the user spelt it, and each
 * other conditional update as a branch. The first may then be found to be a reduction, the second to be a last value.
 */
public final class FormExtrema {
    private FormExtrema() {}

    public static List<Stmt> run(List<Stmt> body, Set<Var> results, Names names) {
        List<Stmt> formed =
                Trees.rewrite(body, stmt -> List.of(stmt instanceof Stmt.If branch ? fromBranch(branch) : stmt));
        formed = Trees.rewriteExpressions(formed, FormExtrema::integerExtremum);
        return Trees.rewrite(
                formed, stmt -> List.of(stmt instanceof Stmt.Assign assignment ? toBranch(assignment) : stmt));
    }

    private static Stmt fromBranch(Stmt.If branch) {
        if (branch.then().size() != 1
                || !(branch.then().getFirst() instanceof Stmt.Assign first)
                || Exprs.loads(first.value())) {
            return branch;
        }
        Expr other = first.target();
        if (!branch.otherwise().isEmpty()) {
            if (branch.otherwise().size() != 1
                    || !(branch.otherwise().getFirst() instanceof Stmt.Assign second)
                    || !second.target().equals(first.target())) {
                return branch;
            }
            other = second.value();
        }
        Expr.Select choice = new Expr.Select(branch.condition(), first.value(), other);
        return Extremum.of(choice) == null ? branch : new Stmt.Assign(first.target(), choice);
    }

    private static Expr integerExtremum(Expr expr) {
        Extremum extremum = expr instanceof Expr.Select choice && expr.type().isInteger() ? Extremum.of(choice) : null;
        return extremum == null ? expr : Exprs.binary(extremum.op(), extremum.left(), extremum.right());
    }

    private static Stmt toBranch(Stmt.Assign s) {
        if (s.value() instanceof Expr.Select choice && Extremum.of(choice) == null) {
            if (choice.ifFalse().equals(s.target())) {
                return Stmts.when(choice.condition(), List.of(toBranch(new Stmt.Assign(s.target(), choice.ifTrue()))));
            }
            if (choice.ifTrue().equals(s.target())) {
                return Stmts.when(
                        Exprs.not(choice.condition()),
                        List.of(toBranch(new Stmt.Assign(s.target(), choice.ifFalse()))));
            }
        }
        return s;
    }
}
