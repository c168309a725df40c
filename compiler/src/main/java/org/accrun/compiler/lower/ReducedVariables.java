package org.accrun.compiler.lower;

import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.accrun.compiler.analysis.Operators;
import org.accrun.compiler.ir.Expr;
import org.accrun.compiler.ir.Exprs;
import org.accrun.compiler.ir.Names;
import org.accrun.compiler.ir.Stmt;
import org.accrun.compiler.ir.Stmts;
import org.accrun.compiler.ir.Trees;
import org.accrun.compiler.ir.Type;
import org.accrun.compiler.ir.Var;
import org.accrun.compiler.pass.Offsets;
import org.jspecify.annotations.Nullable;

/** Keeps a small reduced section in variables, where all of its subscripts are constant. */
final class ReducedVariables {
    private final ReducedSection section;
    private final Names names;

    /** By the number of their first part in the section. Only the elements that are touched have one. */
    private final Map<Long, Partial> partials = new TreeMap<>();

    ReducedVariables(ReducedSection section, Names names) {
        this.section = section;
        this.names = names;
    }

    /** Whether an access is known to lie outside the section, or to be one of its numbers. */
    static boolean suits(ReducedSection section, Expr offset, Type type) {
        long bytes = section.type().bytes();
        return section.within(offset) instanceof Expr.Const within
                && (within.bits() <= -type.bytes()
                        || within.bits() >= section.knownCount() * bytes
                        || (type == section.type() && within.bits() % bytes == 0));
    }

    List<Stmt> redirect(List<Stmt> point) {
        return Trees.rewrite(
                Trees.rewriteExpressions(
                        point,
                        e -> e instanceof Expr.Load load && variable(load.address()) instanceof Var own ? own : e),
                stmt -> List.of(
                        stmt instanceof Stmt.Store s && variable(s.address()) instanceof Var own
                                ? Stmts.assign(own, s.value())
                                : stmt));
    }

    private @Nullable Var variable(Expr address) {
        if (!(Offsets.past(address, section.root()) instanceof Expr offset)
                || !section.holds(offset).equals(Exprs.TRUE)) {
            return null;
        }
        long number =
                ((Expr.Const) section.within(offset)).bits() / section.type().bytes();
        int part = (int) (number % Operators.parts(section.reduction().operator()));
        return partials.computeIfAbsent(number - part, _ -> Partial.of(section.reduction(), names))
                .parts()
                .get(part);
    }

    Collection<Partial> partials() {
        return partials.values();
    }

    /** Combines the variables of all threads into the group's record. */
    List<Stmt> fold(Expr record, Group group) {
        List<Stmt> out = new ArrayList<>();
        partials.values().forEach(partial -> out.addAll(group.reduce(partial, group.size())));
        int parts = Operators.parts(section.reduction().operator());
        List<Stmt> stores = new ArrayList<>();
        for (long number = 0; number < section.knownCount(); number++) {
            Partial partial = partials.get(number - number % parts);
            stores.add(Stmts.store(
                    Exprs.element(record, Exprs.i64(number), section.type().bytes()),
                    partial == null ? section.identity(number) : partial.parts().get((int) (number % parts))));
        }
        out.add(Stmts.when(group.size() == 1 ? Exprs.TRUE : Exprs.equal(Group.THREAD, 0), stores));
        return out;
    }
}
