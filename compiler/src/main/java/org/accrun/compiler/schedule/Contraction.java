package org.accrun.compiler.schedule;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.accrun.compiler.ir.Expr;
import org.accrun.compiler.ir.Exprs;
import org.accrun.compiler.ir.LoopSource;
import org.accrun.compiler.ir.Stmt;
import org.accrun.compiler.ir.Stmts;
import org.accrun.compiler.ir.Trees;
import org.accrun.compiler.ir.Type;
import org.accrun.compiler.ir.Var;
import org.accrun.compiler.pass.ExpandAddresses;
import org.accrun.compiler.pass.PromoteAccumulators;
import org.accrun.compiler.plan.Nest;

/**
 * A point of a band that is one loop over constant data with a little before and after it, as in a matrix product or a
 * sum over all pairs. Each load in the loop is the same for all the threads of a row or a column of a box, or for all.
 *
 * @param loop has no effects, and loads only at the top level of its body
 */
public record Contraction(List<Stmt> before, Stmt.For loop, List<Stmt> after) {
    private static final int MAX_STATEMENTS = 60;

    /**
     * Recognises one.
     *
     * @param axes the indices of the band, as a schedule orders them
     */
    public static Optional<Contraction> of(Nest nest, List<Var> axes) {
        List<Stmt> point = ExpandAddresses.run(
                PromoteAccumulators.run(Band.point(nest, axes), nest.names()).body());
        List<Stmt> loops = point.stream()
                .filter(stmt -> Trees.any(List.of(stmt), Stmts::isLoop))
                .toList();
        Set<Var> assigned = Trees.assigned(point);
        if (Stmts.size(point) > MAX_STATEMENTS
                || !Band.isPlain(point)
                || loops.size() != 1
                || !(loops.getFirst() instanceof Stmt.For loop)
                || Trees.any(loop.body(), stmt -> Stmts.isLoop(stmt) || Stmts.hasEffect(stmt))
                || Stream.of(loop.from(), loop.to())
                        .anyMatch(bound -> Exprs.reads(bound, assigned) || Exprs.reads(bound, Set.copyOf(axes)))) {
            return Optional.empty();
        }
        assigned.remove(loop.index());
        Set<Var> changing = Trees.assigned(loops);
        List<Stmt> before = new ArrayList<>(point.subList(0, point.indexOf(loop)));
        List<Stmt> body = new ArrayList<>();
        for (Stmt stmt : loop.body()) {
            if (stmt instanceof Stmt.Assign(Var target, Expr.Load load) && !Exprs.reads(load.address(), changing)) {
                body.add(Stmts.assign(target, nest.names().define("", load, before)));
            } else if (stmt instanceof Stmt.Assign(Var _, Expr.Load load)
                    ? isShared(load, axes, assigned)
                    : !loads(stmt)) {
                body.add(stmt);
            } else {
                return Optional.empty();
            }
        }
        return Optional.of(new Contraction(
                before,
                new Stmt.For(loop.index(), loop.from(), loop.to(), loop.step(), body, LoopSource.INTERNAL),
                point.subList(point.indexOf(loop) + 1, point.size())));
    }

    private static boolean loads(Stmt stmt) {
        return Trees.any(
                List.of(stmt), inner -> Trees.expressions(inner).stream().anyMatch(Exprs::loads));
    }

    private static boolean isShared(Expr.Load load, List<Var> axes, Set<Var> assigned) {
        return load.type() != Type.F80
                && !load.type().isPointer()
                && !Exprs.reads(load.address(), assigned)
                && axes.stream().limit(2).anyMatch(axis -> !Exprs.reads(load.address(), Set.of(axis)));
    }

    /** The loads of the loop, each once. */
    public List<Expr.Load> loads() {
        return loop.body().stream()
                .filter(Stmt.Assign.class::isInstance)
                .map(stmt -> ((Stmt.Assign) stmt).value())
                .filter(Expr.Load.class::isInstance)
                .map(Expr.Load.class::cast)
                .distinct()
                .toList();
    }

    /** Which of the first two axes a load moves along, or -1 for neither. */
    public static int axisOf(Expr.Load load, List<Var> axes) {
        return IntStream.range(0, Math.min(2, axes.size()))
                .filter(i -> Exprs.reads(load.address(), Set.of(axes.get(i))))
                .findFirst()
                .orElse(-1);
    }
}
