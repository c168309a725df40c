package org.accrun.compiler.lower;

import java.util.List;
import java.util.Set;
import org.accrun.compiler.ir.Stmt;
import org.accrun.compiler.ir.Trees;
import org.accrun.compiler.ir.Var;
import org.jspecify.annotations.Nullable;

/**
 * One iteration of the band, ready to be mapped to threads.
 *
 * @param partials what it adds to
 * @param inStep whether a thread may run several iterations statement by statement
 * @param turns the updates that it leaves to the end of its box
 * @param inWarps a faster body for a warp whose threads all have an iteration
 */
record Point(
        List<Stmt> body,
        List<Partial> partials,
        boolean inStep,
        @Nullable Turns turns,
        @Nullable List<Stmt> inWarps) {
    Point with(List<Stmt> other) {
        return new Point(other, partials, inStep, turns, inWarps);
    }

    /** The variables that outlast it. */
    Set<Var> results() {
        Set<Var> results = PointPasses.results(body, partials);
        results.addAll(turns == null ? Set.of() : Trees.assigned(turns.before()));
        return results;
    }
}
