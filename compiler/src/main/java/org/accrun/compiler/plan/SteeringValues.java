package org.accrun.compiler.plan;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.accrun.compiler.analysis.Slices;
import org.accrun.compiler.ir.Expr;
import org.accrun.compiler.ir.Exprs;
import org.accrun.compiler.ir.Stmt;
import org.accrun.compiler.ir.Trees;
import org.accrun.compiler.ir.Type;
import org.accrun.compiler.ir.Var;

/** Finds the variables that a footprint depends on. A nest is analysed again only when one of these changes. */
final class SteeringValues {
    private SteeringValues() {}

    static Set<Var> of(List<Stmt> body) {
        List<Var> data = new ArrayList<>();
        Trees.visit(body, stmt -> {
            if (Trees.target(stmt) instanceof Var target
                    && !(stmt instanceof Stmt.For)
                    && !(stmt instanceof Stmt.Assign s && !Exprs.loads(s.value()))) {
                data.add(target);
            }
        });
        Set<Var> fromData = Slices.forward(data, Slices.readers(body));
        return Slices.backward(
                body,
                seed -> Trees.visit(body, stmt -> {
                    for (Expr expr : Trees.expressions(stmt)) {
                        if (stmt instanceof Stmt.For
                                || stmt instanceof Stmt.Allocate
                                || (stmt instanceof Stmt.If && expr instanceof Var && !Exprs.reads(expr, fromData))) {
                            seed.accept(expr);
                        }
                        Trees.visit(expr, e -> {
                            if (e.type().isPointer() || isIndexTest(e, fromData) || isDivision(e)) {
                                seed.accept(isDivision(e) ? ((Expr.Binary) e).right() : e);
                            }
                        });
                    }
                }),
                false);
    }

    /** A comparison with data tells the analysis nothing, so the key of a search, say, is free to change. */
    private static boolean isIndexTest(Expr expr, Set<Var> fromData) {
        return expr.type() == Type.BOOL
                && !(expr instanceof Var)
                && !Exprs.reads(expr, fromData)
                && !Trees.any(expr, e -> e.type().isFloat());
    }

    /** A divisor is worth folding into the kernel. */
    private static boolean isDivision(Expr expr) {
        return expr instanceof Expr.Binary b
                && switch (b.op()) {
                    case SDIV, UDIV, SREM, UREM -> true;
                    default -> false;
                };
    }
}
