package org.accrun.compiler.lower;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.accrun.compiler.analysis.Liveness;
import org.accrun.compiler.ir.Access;
import org.accrun.compiler.ir.Expr;
import org.accrun.compiler.ir.Exprs;
import org.accrun.compiler.ir.LoopSource;
import org.accrun.compiler.ir.Names;
import org.accrun.compiler.ir.Stmt;
import org.accrun.compiler.ir.Stmts;
import org.accrun.compiler.ir.Trees;
import org.accrun.compiler.ir.Var;

/**
 * Runs several independent iterations in step: each statement for all of them, then the next. Their loads are then under
 * way together, and neighbouring ones can be made as one.
 */
final class Jam {
    private static final int MAX_ADDRESS_NODES = 64;

    private final Names names;
    private final Set<Var> varying;
    private final List<Map<Var, Var>> copies = new ArrayList<>();
    private final List<Map<Var, Expr>> indices;
    private final java.util.function.Function<Access, List<Integer>> orderOf;

    private Jam(
            List<Stmt> body,
            List<Map<Var, Expr>> indices,
            java.util.function.Function<Access, List<Integer>> orderOf,
            Names names) {
        this.names = names;
        this.indices = indices;
        this.orderOf = orderOf;
        this.varying = Trees.assigned(body);
        indices.forEach(_ -> copies.add(new HashMap<>()));
    }

    /**
     * Jams iterations of a body.
     *
     * @param indices for each iteration, the values of the loops' indices
     * @param orderOf for an access, the iterations in the order in which its addresses rise
     */
    static List<Stmt> run(
            List<Stmt> body,
            List<Map<Var, Expr>> indices,
            java.util.function.Function<Access, List<Integer>> orderOf,
            List<Partial> partials,
            Names names) {
        Jam jam = new Jam(body, indices, orderOf, names);
        List<Stmt> out = new ArrayList<>();
        List<Stmt> after = new ArrayList<>();
        Set<Var> inputs = Liveness.inputs(body, Set.of());
        inputs.retainAll(jam.varying);
        partials.forEach(partial -> partial.parts().forEach(inputs::remove));
        for (int i = 0; i < indices.size(); i++) {
            int copy = i;
            inputs.forEach(input -> out.add(Stmts.assign(jam.own(input, copy), input)));
            for (Partial partial : partials) {
                Partial own = partial.renamed(part -> jam.own(part, copy));
                out.addAll(own.reset());
                after.addAll(partial.combine(own.parts(), names));
            }
        }
        out.addAll(jam.inStep(expandAddresses(body, Stmts.assignmentCounts(body), new HashMap<>())));
        out.addAll(after);
        return out;
    }

    private Var own(Var variable, int copy) {
        return varying.contains(variable) ? copies.get(copy).computeIfAbsent(variable, names::like) : variable;
    }

    private List<Stmt> inStep(List<Stmt> body) {
        List<Stmt> out = new ArrayList<>();
        for (Stmt stmt : body) {
            if (stmt instanceof Stmt.For loop && isCommon(loop.from()) && isCommon(loop.to())) {
                varying.remove(loop.index());
                out.add(new Stmt.For(
                        loop.index(), loop.from(), loop.to(), loop.step(), inStep(loop.body()), LoopSource.INTERNAL));
                continue;
            }
            Access access = stmt instanceof Stmt.Store s
                    ? s.access()
                    : stmt instanceof Stmt.Assign s && s.value() instanceof Expr.Load load
                            ? load.access()
                            : Access.INTERNAL;
            for (int copy : orderOf.apply(access)) {
                out.addAll(Stmts.substitute(
                        Stmts.rename(names.relabel(List.of(stmt)), v -> own(v, copy)), indices.get(copy)));
            }
        }
        return out;
    }

    private boolean isCommon(Expr bound) {
        return !Exprs.reads(bound, varying)
                && !Exprs.reads(bound, indices.getFirst().keySet());
    }

    /**
     * Writes each address out in terms of the indices, so that an emitter can see which ones are neighbours.
     *
     * @param known the value of each variable that has had its only assignment
     */
    static List<Stmt> expandAddresses(List<Stmt> body, Map<Var, Integer> assignments, Map<Var, Expr> known) {
        List<Stmt> out = new ArrayList<>();
        for (Stmt stmt : body) {
            if (stmt instanceof Stmt.Assign s && s.value() instanceof Expr.Load load) {
                out.add(Stmts.assign(
                        s.target(),
                        new Expr.Load(load.type(), Exprs.substitute(load.address(), known), load.access())));
            } else if (stmt instanceof Stmt.Store s) {
                out.add(new Stmt.Store(Exprs.substitute(s.address(), known), s.value(), s.access()));
            } else {
                Map<Var, Expr> inner = new HashMap<>(Trees.bodies(stmt).isEmpty() ? Map.of() : known);
                if (stmt instanceof Stmt.For loop) {
                    inner.put(loop.index(), loop.index());
                }
                out.add(Trees.mapBodies(stmt, nested -> expandAddresses(nested, assignments, new HashMap<>(inner))));
            }
            if (stmt instanceof Stmt.Assign s && assignments.getOrDefault(s.target(), 0) == 1) {
                Expr value = Exprs.substitute(s.value(), known);
                boolean settled = !Trees.any(
                        s.value(),
                        e -> e instanceof Expr.Load
                                || (e instanceof Var v && assignments.containsKey(v) && !known.containsKey(v)));
                known.put(s.target(), settled && Exprs.size(value) <= MAX_ADDRESS_NODES ? value : s.target());
            }
        }
        return out;
    }
}
