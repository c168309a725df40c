package org.accrun.compiler.lower;

import java.util.ArrayList;
import java.util.List;
import org.accrun.compiler.ir.BinaryOp;
import org.accrun.compiler.ir.Exprs;
import org.accrun.compiler.ir.Names;
import org.accrun.compiler.ir.Reduction;
import org.accrun.compiler.ir.Stmt;
import org.accrun.compiler.ir.Stmts;
import org.accrun.compiler.ir.Type;
import org.accrun.compiler.ir.Var;

/** The kernel that combines the copies of each reduced array into the array, an element to a group. */
final class MergeCopies {
    private MergeCopies() {}

    static boolean isNeeded(List<Workspace> workspaces) {
        return workspaces.stream().anyMatch(workspace -> workspace.purpose() instanceof Workspace.Reduced);
    }

    /** The body, for the workspaces of so many threads. */
    static List<Stmt> run(List<Workspace> workspaces, Var threads, Group group, Names names) {
        List<Stmt> out = new ArrayList<>();
        for (Workspace workspace : workspaces) {
            if (workspace.purpose() instanceof Workspace.Reduced(Reduction.InMemory reduction)) {
                Partial value = Partial.of(reduction, names);
                Var element = names.temporary(Type.I64);
                Var copy = names.temporary(Type.I64);
                List<Stmt> body = new ArrayList<>(value.reset());
                body.add(Stmts.loop(
                        copy,
                        Exprs.resize(Group.THREAD, Type.I64),
                        Exprs.binary(BinaryOp.UDIV, threads, workspace.sharers()),
                        Exprs.i64(group.size()),
                        value.absorb(workspace.part(copy), element, names)));
                body.addAll(group.reduce(value, group.size()));
                body.add(Stmts.when(
                        Exprs.equal(Group.THREAD, 0),
                        Stmts.concat(
                                value.absorb(reduction.address(), element, names),
                                value.store(reduction.address(), element))));
                out.add(Stmts.loop(
                        element,
                        Exprs.resize(Group.INDEX, Type.I64),
                        Exprs.binary(
                                BinaryOp.UDIV, reduction.count(), value.parts().size()),
                        Exprs.resize(Group.COUNT, Type.I64),
                        body));
            }
        }
        return out;
    }
}
