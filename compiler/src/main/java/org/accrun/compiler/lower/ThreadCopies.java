package org.accrun.compiler.lower;

import static org.accrun.compiler.ir.Exprs.*;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.accrun.compiler.analysis.Operators;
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
import org.accrun.compiler.schedule.Schedule;

/** Gives each thread its own copy of the arrays that a nest reduces, and of the gang-private ones that it works in. */
final class ThreadCopies {
    private final Nest nest;
    private final Names names;
    private final List<Workspace> workspaces = new ArrayList<>();
    private final List<Stmt> begin = new ArrayList<>();
    private List<Stmt> point;

    ThreadCopies(Nest nest, List<Stmt> point, Schedule schedule, List<Var> privateRoots, Group group, Names names) {
        this.nest = nest;
        this.names = names;
        this.point = point;
        List<Reduction.InMemory> reductions =
                nest.top() instanceof Stmt.For top && !schedule.band().isEmpty()
                        ? nest.member(top).inMemory()
                        : List.of();
        for (Reduction.InMemory reduction : reductions) {
            if (nest.roots().of(reduction.address()).stream().anyMatch(nest::writes)) {
                reduced(reduction, group);
            }
        }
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
        workspaces.add(Workspace.of(purpose, names));
        return names.define("own", workspaces.getLast().of(group.globalThread()), begin);
    }

    private void reduced(Reduction.InMemory reduction, Group group) {
        Var own = claim(new Workspace.Reduced(reduction), group);
        Partial value = value(reduction, names);
        Var element = names.temporary(Type.I64);
        begin.addAll(value.reset());
        begin.add(Stmts.repeat(
                element, binary(BinaryOp.UDIV, reduction.count(), value.parts().size()), store(value, own, element)));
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
            if (!address.type().isPointer() || Collections.disjoint(nest.roots().of(address), roots)) {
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

    /** The body of a kernel that combines the copies of {@code threads} threads into each array that is reduced, an element to a group. */
    List<Stmt> merge(Var threads, Group group) {
        List<Stmt> out = new ArrayList<>();
        for (Workspace workspace : workspaces) {
            if (workspace.purpose() instanceof Workspace.Reduced(Reduction.InMemory reduction)) {
                Partial value = value(reduction, names);
                Var element = names.temporary(Type.I64);
                Var thread = names.temporary(Type.I64);
                List<Stmt> body = new ArrayList<>(value.reset());
                body.add(Stmts.loop(
                        thread,
                        resize(Group.THREAD, Type.I64),
                        threads,
                        i64(group.size()),
                        absorb(value, workspace.of(thread), element)));
                body.addAll(group.reduce(value, group.size()));
                body.add(Stmts.when(
                        equal(Group.THREAD, 0),
                        Stmts.concat(
                                absorb(value, reduction.address(), element),
                                store(value, reduction.address(), element))));
                out.add(Stmts.loop(
                        element,
                        resize(Group.INDEX, Type.I64),
                        binary(BinaryOp.UDIV, reduction.count(), value.parts().size()),
                        resize(Group.COUNT, Type.I64),
                        body));
            }
        }
        return out;
    }

    private static Partial value(Reduction.InMemory reduction, Names names) {
        return new Partial(
                Stream.generate(() -> names.variable(reduction.name(), reduction.element()))
                        .limit(Operators.parts(reduction.operator()))
                        .toList(),
                reduction.operator());
    }

    private List<Stmt> absorb(Partial value, Expr array, Expr element) {
        List<Stmt> out = new ArrayList<>();
        List<Var> others = IntStream.range(0, value.parts().size())
                .mapToObj(i ->
                        names.define("", load(value.parts().get(i).type(), address(value, array, element, i)), out))
                .toList();
        return Stmts.concat(out, value.combine(others, names));
    }

    private static List<Stmt> store(Partial value, Expr array, Expr element) {
        return IntStream.range(0, value.parts().size())
                .mapToObj(i -> Stmts.store(
                        address(value, array, element, i), value.parts().get(i)))
                .toList();
    }

    private static Expr address(Partial value, Expr array, Expr element, int part) {
        return element(
                array,
                add(mul(element, value.parts().size()), part),
                value.parts().getFirst().type().bytes());
    }
}
