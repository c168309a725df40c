package org.accrun.compiler.plan;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.accrun.compiler.analysis.Liveness;
import org.accrun.compiler.ir.Expr;
import org.accrun.compiler.ir.Names;
import org.accrun.compiler.ir.Stmt;
import org.accrun.compiler.ir.Var;
import org.accrun.compiler.pass.HoistInvariants;
import org.accrun.compiler.pass.Pipeline;
import org.accrun.compiler.pass.SinkFinalValues;

/**
 * A piece of a region cut into what the host computes first, what the device runs, and what follows.
 *
 * @param assumed the loads of the prologue that were taken out of the body, which therefore must not change them
 * @param results the variables that are read after the body
 */
record Outline(List<Stmt> prologue, List<Expr.Load> assumed, List<Stmt> body, Set<Var> results, List<Stmt> epilogue) {
    /**
     * Cuts a piece.
     *
     * @param loop whether the piece is one loop, which the body should then be too
     */
    static Outline of(List<Stmt> piece, Set<Var> results, boolean hoistLoads, boolean loop, Names names) {
        List<Stmt> prologue = new ArrayList<>();
        List<Expr.Load> assumed = new ArrayList<>();
        UnaryOperator<List<Stmt>> hoist = body -> {
            HoistInvariants.Hoisted hoisted = HoistInvariants.run(body, results, hoistLoads, names);
            for (Stmt stmt : hoisted.prologue()) {
                prologue.add(stmt);
                if (stmt instanceof Stmt.Assign s && s.value() instanceof Expr.Load load) {
                    assumed.add(load);
                }
            }
            return hoisted.body();
        };
        // Hoisting a bound out of memory may make a loop countable, and counting it leaves more to hoist.
        List<Stmt> body = hoist.apply(Pipeline.shapeLoops(hoist.apply(piece), results, names));
        body = hoist.apply(Pipeline.simplify(SinkFinalValues.run(body, results, names), results, names));
        int first = 0;
        while (loop && first < body.size() && body.get(first) instanceof Stmt.Assign) {
            first++;
        }
        if (!loop || first == body.size() || !(body.get(first) instanceof Stmt.For)) {
            return new Outline(prologue, assumed, body, results, List.of());
        }
        prologue.addAll(body.subList(0, first));
        List<Stmt> epilogue = body.subList(first + 1, body.size());
        return new Outline(
                prologue, assumed, body.subList(first, first + 1), Liveness.inputs(epilogue, results), epilogue);
    }
}
