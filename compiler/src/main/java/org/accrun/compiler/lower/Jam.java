package org.accrun.compiler.lower;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.accrun.compiler.analysis.Liveness;
import org.accrun.compiler.ir.Access;
import org.accrun.compiler.ir.Expr;
import org.accrun.compiler.ir.Exprs;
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
    private final Names names;
    private final List<Stmt> body;
    private final List<Partial> partials;
    private final Set<Var> varying;
    private final List<Map<Var, Var>> copies = new ArrayList<>();
    private final List<Map<Var, Expr>> indices;

    /**
     * Prepares to jam iterations of a body.
     *
     * @param indices for each iteration, the values of the variables that tell it from the others
     * @param partials what the iterations add to; each gets a share of its own
     */
    Jam(List<Stmt> body, List<Map<Var, Expr>> indices, List<Partial> partials, Names names) {
        this.names = names;
        this.body = body;
        this.partials = partials;
        this.indices = indices;
        this.varying = Trees.assigned(body);
        indices.forEach(_ -> copies.add(new HashMap<>()));
    }

    /** Gives each iteration these variables for some of the body's, so that it can share them with an iteration of another. */
    Jam sharing(Map<Var, List<Var>> given) {
        given.forEach((variable, own) -> all().forEach(copy -> copies.get(copy).put(variable, own.get(copy))));
        return this;
    }

    /** The numbers of the iterations. */
    List<Integer> all() {
        return IntStream.range(0, indices.size()).boxed().toList();
    }

    List<Stmt> begin() {
        List<Stmt> out = new ArrayList<>();
        Set<Var> inputs = Liveness.inputs(body, Set.of());
        partials.forEach(partial -> partial.parts().forEach(inputs::remove));
        for (int copy : all()) {
            varying.stream().filter(inputs::contains).forEach(input -> out.add(Stmts.assign(own(input, copy), input)));
            partials.forEach(partial ->
                    out.addAll(partial.renamed(part -> own(part, copy)).reset()));
        }
        return out;
    }

    /**
     * Part of the body, for all iterations.
     *
     * @param orderOf for an access, the iterations in the order in which its addresses rise
     */
    List<Stmt> inStep(List<Stmt> part, java.util.function.Function<Access, List<Integer>> orderOf) {
        List<Stmt> out = new ArrayList<>();
        for (Stmt stmt : part) {
            if (stmt instanceof Stmt.For loop && isAlike(loop)) {
                Var index = names.like(loop.index());
                copies.forEach(own -> own.put(loop.index(), index));
                out.add(new Stmt.For(
                        index, loop.from(), loop.to(), loop.step(), inStep(loop.body(), orderOf), loop.source()));
                continue;
            }
            Access access = stmt instanceof Stmt.Store s
                    ? s.access()
                    : stmt instanceof Stmt.Assign(Var _, Expr.Load load) ? load.access() : Access.INTERNAL;
            orderOf.apply(access).forEach(copy -> out.addAll(alone(List.of(stmt), copy)));
        }
        return out;
    }

    /** Whether all iterations can go through the loop together, and so share what it loads. */
    private boolean isAlike(Stmt.For loop) {
        return Stream.of(loop.from(), loop.to(), loop.step())
                        .noneMatch(bound -> Exprs.reads(bound, varying)
                                || Exprs.reads(bound, indices.getFirst().keySet())
                                || Exprs.loads(bound))
                && !Trees.any(loop.body(), Stmts::hasEffect);
    }

    /** Part of the body, for one iteration. */
    List<Stmt> alone(List<Stmt> part, int copy) {
        return Stmts.substitute(Stmts.rename(names.relabel(part), v -> own(v, copy)), indices.get(copy));
    }

    /** Adds an iteration's shares to the thread's. */
    List<Stmt> end(int copy) {
        return partials.stream()
                .flatMap(partial ->
                        partial.combine(partial.renamed(part -> own(part, copy)).parts(), names).stream())
                .toList();
    }

    private Var own(Var variable, int copy) {
        return varying.contains(variable)
                ? copies.get(copy).computeIfAbsent(variable, names::like)
                : copies.get(copy).getOrDefault(variable, variable);
    }
}
