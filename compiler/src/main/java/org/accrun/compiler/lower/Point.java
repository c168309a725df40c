package org.accrun.compiler.lower;

import java.util.List;
import org.jspecify.annotations.Nullable;
import org.accrun.compiler.ir.Stmt;

/**
 * One iteration of the band, ready to be mapped to threads.
 *
 * @param partials what it adds to
 * @param inStep whether a thread may run several iterations statement by statement
 * @param turns the updates that it leaves to the end of its box
 */
record Point(List<Stmt> body, List<Partial> partials, boolean inStep, @Nullable Turns turns) {
    Point with(List<Stmt> other) {
        return new Point(other, partials, inStep, turns);
    }
}
