package org.accrun.compiler.plan;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.accrun.compiler.analysis.Liveness;
import org.accrun.compiler.analysis.PointerRoots;
import org.accrun.compiler.ir.Expr;
import org.accrun.compiler.ir.Names;
import org.accrun.compiler.ir.Stmt;
import org.accrun.compiler.ir.Stmts;
import org.accrun.compiler.ir.Trees;
import org.accrun.compiler.ir.Var;
import org.accrun.compiler.pass.HoistBounds;
import org.accrun.compiler.pass.HoistInvariants;
import org.accrun.compiler.pass.Pipeline;
import org.accrun.compiler.pass.PromoteAccumulators;
import org.accrun.compiler.pass.SinkFinalValues;

/**
 * A piece of a region cut into what the host computes first, what the device runs, and what follows.
 *
 * @param results the variables that are read after the body
 */
record Outline(List<Stmt> prologue, Assumptions assumptions, List<Stmt> body, Set<Var> results, List<Stmt> epilogue) {
    /**
     * Cuts a piece.
     *
     * @param bold whether to assume what only a launch can check
     * @param apart whether each member of an object gets a pointer of its own
     * @param loop whether the piece is one loop, which the body should then be too
     */
    static Outline of(List<Stmt> piece, Set<Var> results, boolean bold, boolean apart, boolean loop, Names names) {
        List<Stmt> prologue = new ArrayList<>();
        Assumptions assumptions = new Assumptions(new ArrayList<>(), new ArrayList<>(), new HashSet<>(), false);
        UnaryOperator<List<Stmt>> hoist = body -> {
            HoistInvariants.Hoisted hoisted = HoistInvariants.run(body, results, bold, apart, names);
            for (Stmt stmt : hoisted.prologue()) {
                prologue.add(stmt);
                if (stmt instanceof Stmt.Assign(Var _, Expr.Load load)) {
                    assumptions.unchanged().add(load);
                }
            }
            return hoisted.body();
        };
        // Hoisting a bound out of memory may make a loop countable, and counting it leaves more to hoist.
        List<Stmt> body = hoist.apply(Pipeline.shapeLoops(hoist.apply(piece), results, names));
        HoistBounds bounds = HoistBounds.run(body);
        if (bold && !bounds.unaliased().isEmpty()) {
            assumptions.unaliased().addAll(bounds.unaliased());
            body = hoist.apply(Pipeline.shapeLoops(bounds.body(), results, names));
        }
        body = hoist.apply(Pipeline.simplify(SinkFinalValues.run(body, results, names), results, names));
        int first = 0;
        while (loop && first < body.size() && body.get(first) instanceof Stmt.Assign) {
            first++;
        }
        if (!loop || first == body.size() || !(body.get(first) instanceof Stmt.For)) {
            return new Outline(prologue, assumptions, body, results, List.of());
        }
        prologue.addAll(body.subList(0, first));
        List<Stmt> epilogue = body.subList(first + 1, body.size());
        Outline plain = new Outline(
                prologue, assumptions, body.subList(first, first + 1), Liveness.inputs(epilogue, results), epilogue);
        return bold ? plain.withAccumulators(results, names) : plain;
    }

    /** Promotes the elements that the loops update. Those of the outermost are loaded before the nest and stored after it. */
    private Outline withAccumulators(Set<Var> finalResults, Names names) {
        PromoteAccumulators promoted = PromoteAccumulators.run(body, names);
        if (promoted.elements().isEmpty()) {
            return this;
        }
        List<Stmt> all = promoted.body();
        int at = IntStream.range(0, all.size())
                .filter(i -> all.get(i) instanceof Stmt.For)
                .findFirst()
                .orElseThrow();
        List<Stmt> before = all.subList(0, at);
        Trees.visitExpressions(before, e -> {
            if (e instanceof Expr.Load load) {
                assumptions.untouched().add(load);
            }
        });
        PointerRoots roots = new PointerRoots(body, Liveness.inputs(body, results));
        promoted.elements().forEach(element -> assumptions.unaliased().addAll(roots.of(element.address())));
        List<Stmt> after = Stmts.concat(all.subList(at + 1, all.size()), epilogue);
        Set<Var> live = Liveness.inputs(after, finalResults);
        List<Stmt> tidied = Pipeline.tidy(all.subList(at, at + 1), live, names);
        return new Outline(Stmts.concat(prologue, before), assumptions, tidied, live, after);
    }
}
