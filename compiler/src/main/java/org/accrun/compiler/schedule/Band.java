package org.accrun.compiler.schedule;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.accrun.compiler.analysis.CarriedScalars;
import org.accrun.compiler.analysis.Liveness;
import org.accrun.compiler.analysis.Slices;
import org.accrun.compiler.ir.Expr;
import org.accrun.compiler.ir.Exprs;
import org.accrun.compiler.ir.Stmt;
import org.accrun.compiler.ir.Trees;
import org.accrun.compiler.ir.Var;
import org.accrun.compiler.plan.Nest;
import org.accrun.compiler.plan.Parallelism;
import org.jspecify.annotations.Nullable;

/**
 * The loops at the top of a nest whose iterations may all run at once, in any order. They are perfectly nested but for
 * assignments that can be repeated, and a sequential loop among them moves inside.
 */
public final class Band {
    private static final int WARP = 32;
    private static final int LONGEST_SLANT = 1 << 28;

    private Band() {}

    /** The band, outermost first; empty if there is none. */
    public static List<Stmt.For> find(Parallelism parallelism) {
        return find(parallelism, false);
    }

    /** The same, which with {@code mayLean} can have one {@link Slant}. */
    static List<Stmt.For> find(Parallelism parallelism, boolean mayLean) {
        Nest nest = parallelism.nest();
        List<Stmt.For> band = new ArrayList<>();
        Stmt.For top = nest.top();
        boolean skipped = false;
        for (Stmt.For loop = top;
                top != null
                        && loop != null
                        && (isRectangular(loop, parallelism) || (mayLean && isSlanted(loop, band, parallelism)));
                loop = next(loop, parallelism)) {
            if (!band.isEmpty() && onlyContends(loop, parallelism)) {
                break;
            }
            if (parallelism.isParallel(loop)
                    && nest.member(top).inMemory().containsAll(nest.member(loop).inMemory())
                    && (!skipped || parallelism.isParallelAcross(loop, band))) {
                band.add(loop);
            } else if (isRectangular(loop, parallelism)
                    && canMoveInside(loop, nest)
                    && nest.scalars(top).lastValues().isEmpty()) {
                skipped = true;
            } else {
                break;
            }
        }
        return band;
    }

    /** Whether {@code inner} is a nest that would add a long loop to the band if it were alone in {@code top}. */
    static boolean wouldWiden(Stmt.For top, Stmt.For inner, Parallelism parallelism) {
        if (!isRectangular(inner, parallelism) || !Trees.any(inner.body(), Stmt.For.class::isInstance)) {
            return false;
        }
        if (parallelism.isParallel(inner)) {
            return parallelism.scope(inner).maxTrips() >= WARP;
        }
        return canMoveInside(inner, parallelism.nest())
                && next(inner, parallelism) instanceof Stmt.For loop
                && isRectangular(loop, parallelism)
                && parallelism.scope(loop).maxTrips() >= WARP
                && parallelism.isParallel(loop)
                && parallelism.isParallelAcross(loop, List.of(top));
    }

    /** A few iterations that update one place atomically would take turns there, so threads of their own gain nothing. */
    private static boolean onlyContends(Stmt.For loop, Parallelism parallelism) {
        if (parallelism.scope(loop).maxTrips() >= WARP || Trees.any(loop.body(), Stmt.For.class::isInstance)) {
            return false;
        }
        Set<Var> varying = new HashSet<>(Slices.forward(List.of(loop.index()), Slices.readers(loop.body())));
        varying.add(loop.index());
        return Trees.any(
                loop.body(),
                stmt -> (stmt instanceof Stmt.Atomic || stmt instanceof Stmt.CompareExchange)
                        && !Exprs.reads(Trees.expressions(stmt).getFirst(), varying));
    }

    private static boolean isRectangular(Stmt.For loop, Parallelism parallelism) {
        Set<Var> assigned = Trees.assigned(parallelism.nest().body());
        return parallelism.isReached(loop)
                && parallelism.scope(loop).isRectangular()
                && !Exprs.reads(loop.from(), assigned)
                && !Exprs.reads(loop.to(), assigned);
    }

    /** Whether the loop makes a long triangle with one of a band that has none yet. */
    private static boolean isSlanted(Stmt.For loop, List<Stmt.For> band, Parallelism parallelism) {
        List<Var> indices = band.stream().map(Stmt.For::index).toList();
        Set<Var> assigned = Trees.assigned(parallelism.nest().body());
        indices.forEach(assigned::remove);
        return parallelism.isReached(loop)
                && parallelism.scope(loop).hasKnownTrips()
                && parallelism.scope(loop).maxTrips() >= WARP
                && parallelism.scope(loop).maxTrips() <= LONGEST_SLANT
                && !Exprs.reads(loop.from(), assigned)
                && !Exprs.reads(loop.to(), assigned)
                && !Exprs.loads(loop.from())
                && !Exprs.loads(loop.to())
                && Slant.of(parallelism.nest(), indices).isEmpty()
                && Slant.of(loop, indices).isPresent();
    }

    private static boolean canMoveInside(Stmt.For loop, Nest nest) {
        CarriedScalars scalars = nest.scalars(loop);
        Stmt.For top = Objects.requireNonNull(nest.top());
        return scalars.carried().isEmpty()
                && scalars.lastValues().isEmpty()
                && nest.member(loop).inMemory().isEmpty()
                && scalars.reductions().stream()
                        .allMatch(r -> nest.scalars(top).reduces(r.parts().getFirst()))
                && !Trees.any(loop.body(), Stmt.Print.class::isInstance);
    }

    /** The loop that ends the body, if each of its iterations can repeat what stands before it. */
    private static Stmt.@Nullable For next(Stmt.For loop, Parallelism parallelism) {
        if (loop.body().isEmpty() || !(loop.body().getLast() instanceof Stmt.For inner)) {
            return null;
        }
        Set<Var> changed = Trees.assigned(inner.body());
        Set<Var> carried = Liveness.inputs(loop.body(), Set.of());
        for (Stmt stmt : loop.body().subList(0, loop.body().size() - 1)) {
            if (!(stmt instanceof Stmt.Assign s)
                    || changed.contains(s.target())
                    || carried.contains(s.target())
                    || Exprs.reads(s.value(), changed)
                    || Trees.any(
                            s.value(),
                            e -> e instanceof Expr.Load load
                                    && !parallelism.nest().roots().of(load.address()).stream()
                                            .allMatch(parallelism::isConstant))) {
                return null;
            }
        }
        return inner;
    }

    /** The loops of the nest with these indices, in the same order. Those of a triangle cover the box around it. */
    public static List<Stmt.For> loops(Nest nest, List<Var> indices) {
        Optional<Slant> slant = Slant.of(nest, indices);
        return indices.stream()
                .map(nest::loop)
                .map(loop -> slant.map(side -> side.boxed(loop, nest)).orElse(loop))
                .toList();
    }

    /** What one point of the band runs: the nest without those loops. */
    public static List<Stmt> point(Nest nest, List<Var> indices) {
        return Trees.rewrite(
                nest.body(),
                stmt -> stmt instanceof Stmt.For loop && indices.contains(loop.index()) ? loop.body() : List.of(stmt));
    }

    /** Whether the statements do nothing but compute, steer, load, store and update atomically. */
    public static boolean isPlain(List<Stmt> point) {
        return !Trees.any(
                point,
                stmt -> stmt instanceof Stmt.Allocate
                        || stmt instanceof Stmt.Call
                        || stmt instanceof Stmt.Print
                        || stmt instanceof Stmt.Trap);
    }
}
