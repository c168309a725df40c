package org.accrun.compiler.lower;

import static org.accrun.compiler.ir.Exprs.*;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.accrun.compiler.analysis.PointerRoots;
import org.accrun.compiler.ir.BinaryOp;
import org.accrun.compiler.ir.CompareOp;
import org.accrun.compiler.ir.Expr;
import org.accrun.compiler.ir.Names;
import org.accrun.compiler.ir.Reduction;
import org.accrun.compiler.ir.Stmt;
import org.accrun.compiler.ir.Stmts;
import org.accrun.compiler.ir.Trees;
import org.accrun.compiler.ir.Type;
import org.accrun.compiler.ir.Var;
import org.accrun.compiler.plan.Nest;

/** Gives each thread its own copy, in main memory, of the reduced arrays that have no better place, and of the gang-private ones that it works in. */
final class ThreadCopies {
    private final Nest nest;
    private final Names names;
    private final List<Workspace> workspaces = new ArrayList<>();
    private final List<Stmt> begin = new ArrayList<>();
    private final PointerRoots pointers;
    private List<Stmt> point;

    ThreadCopies(
            Nest nest,
            List<Stmt> point,
            List<Reduction.InMemory> reductions,
            List<Var> privateRoots,
            Group group,
            Names names) {
        this.nest = nest;
        this.names = names;
        this.point = point;
        this.pointers = new PointerRoots(point, nest.inputs());
        reductions.forEach(reduction -> reduced(reduction, group));
        privateRoots.forEach(root -> section(root, group));
    }

    List<Workspace> workspaces() {
        return workspaces;
    }

    /** What a thread does first. */
    List<Stmt> begin() {
        return begin;
    }

    /** One point of the band, working in the copies. */
    List<Stmt> point() {
        return point;
    }

    private Var claim(Workspace.Purpose purpose, Group group) {
        workspaces.add(Workspace.of(purpose, 1, names));
        return names.define("own", workspaces.getLast().own(group), begin);
    }

    private void reduced(Reduction.InMemory reduction, Group group) {
        Var own = claim(new Workspace.Reduced(reduction), group);
        Partial value = Partial.of(reduction, names);
        Var element = names.temporary(Type.I64);
        begin.addAll(value.reset());
        begin.add(Stmts.repeat(
                element, binary(BinaryOp.UDIV, reduction.count(), value.parts().size()), value.store(own, element)));
        redirect(
                nest.roots().of(reduction.address()),
                reduction.address(),
                mul(reduction.count(), reduction.element().bytes()),
                own);
    }

    private void section(Var root, Group group) {
        Workspace.Section section =
                new Workspace.Section(root, names.variable("start", Type.I64), names.variable("bytes", Type.I64));
        Var own = claim(section, group);
        Expr start = new Expr.Offset(root, section.start());
        Var at = names.temporary(Type.I64);
        List<Stmt> copy = new ArrayList<>();
        copy.add(Stmts.store(
                new Expr.Offset(own, at), names.define("", load(Type.I8, new Expr.Offset(start, at)), copy)));
        begin.add(Stmts.repeat(at, section.bytes(), copy));
        redirect(Set.of(root), start, section.bytes(), own);
    }

    /** Sends each access through the roots that falls in the section to the same place in the copy. */
    private void redirect(Set<Var> roots, Expr start, Expr bytes, Var own) {
        UnaryOperator<Expr> moved = address -> {
            if (!address.type().isPointer() || Collections.disjoint(pointers.of(address), roots)) {
                return address;
            }
            Expr distance = binary(BinaryOp.SUB, reinterpret(address, Type.I64), reinterpret(start, Type.I64));
            return new Expr.Select(compare(CompareOp.ULT, distance, bytes), new Expr.Offset(own, distance), address);
        };
        point = Trees.rewrite(
                Trees.rewriteExpressions(
                        point,
                        e -> e instanceof Expr.Load l
                                ? new Expr.Load(l.type(), moved.apply(l.address()), l.access())
                                : e),
                stmt -> List.of(
                        switch (stmt) {
                            case Stmt.Store s -> new Stmt.Store(moved.apply(s.address()), s.value(), s.access());
                            case Stmt.Atomic s ->
                                new Stmt.Atomic(
                                        s.previous(), s.op(), moved.apply(s.address()), s.operand(), s.access());
                            case Stmt.CompareExchange s ->
                                new Stmt.CompareExchange(
                                        s.previous(),
                                        moved.apply(s.address()),
                                        s.expected(),
                                        s.replacement(),
                                        s.access());
                            case Stmt.Call _ ->
                                Trees.mapExpressions(stmt, e -> e instanceof Expr.Symbol ? e : moved.apply(e));
                            default -> stmt;
                        }));
    }
}
