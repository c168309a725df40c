package org.accrun.compiler.schedule;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.accrun.compiler.Target;
import org.accrun.compiler.analysis.Liveness;
import org.accrun.compiler.ir.Expr;
import org.accrun.compiler.ir.Exprs;
import org.accrun.compiler.ir.Names;
import org.accrun.compiler.ir.Stmt;
import org.accrun.compiler.ir.Stmts;
import org.accrun.compiler.ir.Trees;
import org.accrun.compiler.ir.Type;
import org.accrun.compiler.ir.Var;
import org.accrun.compiler.pass.ExpandAddresses;
import org.accrun.compiler.pass.Locations;
import org.accrun.compiler.pass.RemoveDeadCode;

/**
 * A point of a band whose long loops must keep their order, but have work that does not depend on the step before: loads, and what
 * is computed from those. Other threads can do that for many steps at once, and pass the values on to the point's owner.
 */
public record Relay(List<Part> parts) {
    /** A statement at the top of the point. */
    public sealed interface Part {}

    /** An assignment that every thread of the point can make for itself. */
    public record Common(Stmt stmt) implements Part {}

    /** What the owner alone runs. */
    public record Own(Stmt stmt) implements Part {}

    /**
     * A loop whose bounds are the same for all points.
     *
     * @param ahead has no effects, and leaves the values that are {@code passed}
     * @param inOrder the rest of a step
     */
    public record Split(Stmt.For loop, List<Stmt> ahead, List<Var> passed, List<Stmt> inOrder) implements Part {}

    /** {@code results} are the variables that outlast the point. */
    public static Relay of(
            List<Stmt> point,
            List<Var> band,
            Set<Var> results,
            Function<List<Stmt>, Locations> locate,
            Target target,
            Names names) {
        List<Stmt> body = RemoveDeadCode.run(ExpandAddresses.run(point), results, names);
        Locations locations = locate.apply(body);
        Liveness liveness = Liveness.of(body, results);
        Set<Var> varying = Trees.assigned(body);
        varying.addAll(band);
        Predicate<Expr.Load> constant = unwritten(body, locations);
        Set<Var> own = new HashSet<>(results);
        List<Part> parts = new ArrayList<>();
        for (Stmt stmt : body) {
            if (stmt instanceof Stmt.Assign s
                    && !results.contains(s.target())
                    && !Exprs.reads(s.value(), own)
                    && !Trees.any(s.value(), e -> e instanceof Expr.Load load && !constant.test(load))) {
                own.remove(s.target());
                parts.add(new Common(stmt));
                continue;
            }
            Part part = new Own(stmt);
            if (stmt instanceof Stmt.For loop
                    && Exprs.isConstant(loop.step(), 1)
                    && Stream.of(loop.from(), loop.to())
                            .noneMatch(bound -> Exprs.reads(bound, varying) || Exprs.loads(bound))) {
                Set<Var> live = liveness.after(loop);
                Stmt.For unawaited = target.warpSize() > 0 ? UnawaitedUpdates.run(loop, live, names) : loop;
                Split split = SplitSteps.of(unawaited, own, live, unwritten(loop.body(), locations), names);
                part = split.passed().isEmpty() ? part : split;
            }
            parts.add(part);
            own.addAll(Trees.assigned(List.of(stmt)));
        }
        return new Relay(parts);
    }

    /** Tells the loads of memory that the statements do not write. */
    private static Predicate<Expr.Load> unwritten(List<Stmt> body, Locations locations) {
        List<Locations.Location> written = new ArrayList<>();
        Trees.visit(body, stmt -> {
            if (Stmts.writes(stmt)) {
                written.add(locations
                        .at(Trees.expressions(stmt).getFirst(), Type.I8)
                        .vague());
            }
        });
        return load -> !locations.mayMeet(locations.at(load.address(), load.type()), written);
    }

    public List<Split> splits() {
        return parts.stream()
                .filter(Split.class::isInstance)
                .map(Split.class::cast)
                .toList();
    }
}
