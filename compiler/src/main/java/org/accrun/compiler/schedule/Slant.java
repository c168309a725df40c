package org.accrun.compiler.schedule;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import org.accrun.compiler.analysis.Touch;
import org.accrun.compiler.ir.BinaryOp;
import org.accrun.compiler.ir.CompareOp;
import org.accrun.compiler.ir.Expr;
import org.accrun.compiler.ir.Exprs;
import org.accrun.compiler.ir.Stmt;
import org.accrun.compiler.ir.Type;
import org.accrun.compiler.ir.Var;
import org.accrun.compiler.pass.Polynomial;
import org.accrun.compiler.plan.Nest;
import org.accrun.compiler.plan.Parallelism;

/**
 * The slanted side of a triangular band: a bound of one loop that rises or falls by one with the index of a loop around it.
 * Threads cover the box around the triangle, and skip what lies beyond this side.
 *
 * @param upper whether the bound is the inner loop's end, and not its start
 */
public record Slant(Var outer, Var inner, Expr bound, boolean upper, boolean rises) {
    /** The slant among the loops of a band. */
    public static Optional<Slant> of(Nest nest, List<Var> band) {
        return band.stream()
                .flatMap(index -> of(nest.loop(index), band).stream())
                .findFirst();
    }

    /** The slant of a loop, if just one of its bounds reads these indices, and that in the simplest way. */
    static Optional<Slant> of(Stmt.For loop, List<Var> indices) {
        Set<Var> all = Set.copyOf(indices);
        boolean upper = Exprs.reads(loop.to(), all);
        if (upper == Exprs.reads(loop.from(), all)) {
            return Optional.empty();
        }
        Expr bound = upper ? loop.to() : loop.from();
        Polynomial value = Polynomial.exact(bound);
        return indices.stream()
                .filter(outer -> Math.abs(value.coefficient(outer)) == 1
                        && !value.plus(Polynomial.exact(outer), -value.coefficient(outer))
                                .reads(all)
                        && indices.stream()
                                .noneMatch(other -> !other.equals(outer) && Exprs.reads(bound, Set.of(other))))
                .findFirst()
                .map(outer -> new Slant(outer, loop.index(), bound, upper, value.coefficient(outer) > 0));
    }

    private Expr bound(Expr outerIndex) {
        return Exprs.substitute(bound, Map.of(outer, Exprs.resize(outerIndex, outer.type())));
    }

    /** Whether the iteration with these indices lies on the right side. */
    public Expr holds(Expr outerIndex, Expr innerIndex) {
        return Exprs.compare(
                upper ? CompareOp.SLT : CompareOp.SGE, Exprs.resize(innerIndex, inner.type()), bound(outerIndex));
    }

    /** Whether the inner loop gets longer as the outer one goes on. */
    public boolean widens() {
        return upper == rises;
    }

    /** The loop with the bounds of the smallest box around the triangle. Each of its iterations has a point in that. */
    Stmt.For boxed(Stmt.For loop, Nest nest) {
        Stmt.For around = nest.loop(outer);
        Stmt.For own = nest.loop(inner);
        Expr widest = bound(widens() ? Exprs.add(around.to(), -1) : around.from());
        Expr from = upper ? own.from() : Exprs.binary(BinaryOp.SMIN, widest, own.to());
        Expr to = upper ? Exprs.binary(BinaryOp.SMAX, widest, own.from()) : own.to();
        if (loop.index().equals(inner)) {
            return new Stmt.For(inner, from, to, loop.step(), loop.body(), loop.source());
        }
        if (!loop.index().equals(outer)) {
            return loop;
        }
        Expr trips = Exprs.resize(
                Exprs.binary(BinaryOp.SMIN, length(from, to), length(loop.from(), loop.to())), outer.type());
        return new Stmt.For(
                outer,
                widens() ? Exprs.sub(loop.to(), trips) : loop.from(),
                widens() ? loop.to() : Exprs.add(loop.from(), trips),
                loop.step(),
                loop.body(),
                loop.source());
    }

    private static Expr length(Expr from, Expr to) {
        return Exprs.sub(Exprs.resize(to, Type.I64), Exprs.resize(from, Type.I64));
    }

    /** How far an access moves with the outer loop while the inner index stands still. */
    OptionalLong outerStride(Touch touch, Parallelism parallelism) {
        OptionalLong both = touch.stride(parallelism.scope(parallelism.nest().loop(outer)));
        OptionalLong own = touch.stride(parallelism.scope(parallelism.nest().loop(inner)));
        return upper || both.isEmpty() || own.isEmpty()
                ? both
                : OptionalLong.of(both.getAsLong() - (rises ? 1 : -1) * own.getAsLong());
    }
}
