package org.accrun.compiler.schedule;

import java.util.List;
import org.accrun.compiler.ir.Stmt;
import org.accrun.compiler.ir.Stmts;
import org.accrun.compiler.ir.Trees;
import org.accrun.compiler.plan.Parallelism;

/** Estimates how long a point of a band is once it has been lowered, with short loops written out. */
final class Weight {
    private static final int MOST_TRIPS = 16;

    private final Parallelism parallelism;

    private Weight(Parallelism parallelism) {
        this.parallelism = parallelism;
    }

    /** In statements; infinite if a loop stays, or has effects. */
    static double of(List<Stmt> point, Parallelism parallelism) {
        return new Weight(parallelism).of(point);
    }

    private double of(List<Stmt> body) {
        return body.stream().mapToDouble(this::of).sum();
    }

    private double of(Stmt stmt) {
        return switch (stmt) {
            case Stmt.For loop when isShort(loop) -> parallelism.scope(loop).maxTrips() * of(loop.body());
            case Stmt.For _, Stmt.Loop _ -> Double.POSITIVE_INFINITY;

            default -> 1 + Trees.bodies(stmt).stream().mapToDouble(this::of).sum();
        };
    }

    private boolean isShort(Stmt.For loop) {
        return parallelism.isReached(loop)
                && parallelism.scope(loop).isRectangular()
                && parallelism.scope(loop).maxTrips() <= MOST_TRIPS
                && !Trees.any(loop.body(), Stmts::hasEffect);
    }
}
