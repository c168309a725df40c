package org.accrun.compiler.plan;

import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;
import org.accrun.compiler.analysis.PointerRoots;
import org.accrun.compiler.ir.Access;
import org.accrun.compiler.ir.Expr;
import org.accrun.compiler.ir.Exprs;
import org.accrun.compiler.ir.Stmt;
import org.accrun.compiler.ir.Trees;
import org.accrun.compiler.ir.Var;

/** Finds the pointers of a nest that may lead to several members of an object, since it steps from them by fixed offsets. */
final class MemberRoots {
    private MemberRoots() {}

    /** Each with the names of what is accessed through it. */
    static Map<Var, Set<String>> of(List<Stmt> body, PointerRoots roots) {
        Set<Var> assigned = Trees.assigned(body);
        Map<Var, Set<String>> found = new HashMap<>();
        Trees.visitExpressions(body, expr -> {
            if (expr instanceof Expr.Offset(Var root, Expr _) && !Exprs.reads(expr, assigned)) {
                found.putIfAbsent(root, new HashSet<>());
            }
        });
        BiConsumer<Expr, Access> note = (address, access) -> roots.of(address).forEach(root -> {
            if (found.get(root) instanceof Set<String> names) {
                names.add(access.name());
            }
        });
        Trees.visitExpressions(body, expr -> {
            if (expr instanceof Expr.Load load) {
                note.accept(load.address(), load.access());
            }
        });
        Trees.visit(body, stmt -> {
            switch (stmt) {
                case Stmt.Store s -> note.accept(s.address(), s.access());
                case Stmt.Atomic s -> note.accept(s.address(), s.access());
                case Stmt.CompareExchange s -> note.accept(s.address(), s.access());
                default -> {}
            }
        });
        return found;
    }
}
