package org.accrun.compiler.emit.c;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.accrun.compiler.ir.Expr;
import org.accrun.compiler.ir.Stmt;
import org.accrun.compiler.ir.Trees;
import org.accrun.compiler.ir.Var;

/**
 * Moves parts of expressions into temporaries: those of deep trees, because C compilers limit how parentheses nest, and
 * loop bounds that read memory, which C would read again on every trip.
 */
final class ShallowExpressions {
    private static final int DEEPEST = 24;

    private final List<Stmt> body;
    private final List<Stmt> before = new ArrayList<>();
    private int nextId;

    ShallowExpressions(List<Stmt> body, Set<Var> parameters) {
        this.body = body;
        Set<Var> all = Trees.variables(body);
        all.addAll(parameters);
        for (Var variable : all) {
            nextId = Math.max(nextId, variable.id() + 1);
        }
    }

    List<Stmt> result() {
        return Trees.rewrite(body, this::flatten);
    }

    private List<Stmt> flatten(Stmt stmt) {
        before.clear();
        Stmt flat = Trees.mapExpressions(stmt, expr -> cut(expr, 0));
        if (flat instanceof Stmt.For s) {
            flat = new Stmt.For(s.index(), s.from(), readOnce(s.to()), readOnce(s.step()), s.body(), s.source());
        }
        before.add(flat);
        return List.copyOf(before);
    }

    private Expr cut(Expr expr, int depth) {
        if (depth == DEEPEST && !Trees.operands(expr).isEmpty()) {
            return temporary(cut(expr, 0));
        }
        return Trees.mapOperands(expr, operand -> cut(operand, depth + 1));
    }

    private Expr readOnce(Expr bound) {
        return Trees.any(bound, part -> part instanceof Expr.Load) ? temporary(bound) : bound;
    }

    private Var temporary(Expr value) {
        Var temporary = new Var("", nextId++, value.type());
        before.add(new Stmt.Assign(temporary, value));
        return temporary;
    }
}
