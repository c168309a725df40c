package org.accrun.compiler.lower;

import static org.accrun.compiler.ir.Exprs.*;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.accrun.compiler.analysis.Liveness;
import org.accrun.compiler.interpret.FoldConstants;
import org.accrun.compiler.ir.BinaryOp;
import org.accrun.compiler.ir.Expr;
import org.accrun.compiler.ir.Names;
import org.accrun.compiler.ir.Stmt;
import org.accrun.compiler.ir.Stmts;
import org.accrun.compiler.ir.Trees;
import org.accrun.compiler.ir.Type;
import org.accrun.compiler.ir.Var;
import org.accrun.compiler.pass.Locations;
import org.accrun.compiler.plan.Nest;
import org.accrun.compiler.schedule.Band;
import org.accrun.compiler.schedule.Schedule;
import org.accrun.compiler.schedule.Slant;

/**
 * Maps each iteration of a band to a few lanes. They share out its lane loops and all compute the scalars between
 * those, so that they steer alike; the first alone does whatever else has an effect.
 */
final class MapToLanes {
    private final Nest nest;
    private final Schedule.Lanes schedule;
    private final Group group;
    private final Names names;
    /** What the first lane alone adds to a result, the others need not know. So only the second of these counts the results. */
    private final Liveness liveness;

    private final Liveness withResults;
    private final Set<Var> accumulated = new HashSet<>();
    private final Var lane;

    private final LaneSteps steps;

    private MapToLanes(
            Nest nest,
            List<Stmt> point,
            Schedule.Lanes schedule,
            List<Partial> partials,
            Locations locations,
            Group group,
            Names names) {
        this.nest = nest;
        this.schedule = schedule;
        this.group = group;
        this.names = names;
        this.lane = names.variable("lane", Type.I32);
        this.steps = new LaneSteps(point, schedule, lane, locations, names);
        this.liveness = Liveness.of(steps.point(), Set.of());
        partials.forEach(partial -> accumulated.addAll(partial.parts()));
        this.withResults = Liveness.of(steps.point(), accumulated);
    }

    static List<Stmt> run(
            Nest nest,
            List<Stmt> point,
            Schedule.Lanes schedule,
            List<Partial> partials,
            Locations locations,
            Group group,
            Names names) {
        return new MapToLanes(nest, point, schedule, partials, locations, group, names).map(partials);
    }

    private List<Stmt> map(List<Partial> partials) {
        Type type = schedule.wide() ? Type.I64 : Type.I32;
        int perGroup = schedule.groupSize() / schedule.lanes();
        List<Stmt> out =
                new ArrayList<>(List.of(Stmts.assign(lane, binary(BinaryOp.AND, Group.THREAD, schedule.lanes() - 1))));
        List<Stmt> body = new ArrayList<>();
        Var turn = names.variable("turn", type);
        Var item = names.define(
                "item",
                add(mul(turn, perGroup), resize(binary(BinaryOp.UDIV, Group.THREAD, schedule.lanes()), type)),
                body);
        Expr items = constant(type, 1);
        for (Stmt.For loop : Band.loops(nest, schedule.band())) {
            Expr from = resize(loop.from(), type);
            Var count = names.define("", sub(resize(loop.to(), type), from), out);
            Expr position = binary(BinaryOp.UDIV, item, items);
            position =
                    loop.index().equals(schedule.band().getLast()) ? position : binary(BinaryOp.UREM, position, count);
            body.add(Stmts.assign(
                    loop.index(), resize(add(from, position), loop.index().type())));
            items = names.define("", mul(items, count), out);
        }
        Expr inside = Slant.of(nest, schedule.band())
                .map(slant -> slant.holds(slant.outer(), slant.inner()))
                .orElse(TRUE);
        Expr active = FoldConstants.fold(and(perGroup == 1 ? TRUE : less(item, items), inside));
        body.addAll(distribute(steps.point(), active.equals(TRUE) ? TRUE : names.define("active", active, body)));
        out.add(Stmts.loop(
                turn,
                resize(Group.INDEX, type),
                ceilDiv(items, constant(type, perGroup)),
                resize(Group.COUNT, type),
                body));
        // All lanes hold what their iterations added up, and it must count once.
        partials.forEach(partial -> out.add(Stmts.when(not(equal(lane, 0)), partial.reset())));
        return out;
    }

    /** Code that every thread of the group goes through, and that does what {@code body} does where {@code active} holds. */
    private List<Stmt> distribute(List<Stmt> body, Expr active) {
        List<Stmt> out = new ArrayList<>();
        List<Stmt> run = new ArrayList<>();
        for (Stmt stmt : body) {
            if (!Trees.any(List.of(stmt), this::isLaneLoop)) {
                run.add(stmt);
                continue;
            }
            between(run, active, out);
            run = new ArrayList<>();
            if (stmt instanceof Stmt.For loop && isLaneLoop(loop)) {
                share(loop, active, out);
            } else if (stmt instanceof Stmt.If branch && schedule.lanes() < schedule.groupSize()) {
                Var taken = names.define("", and(active, branch.condition()), out);
                Var other = names.define("", and(active, not(branch.condition())), out);
                out.addAll(distribute(branch.then(), taken));
                out.addAll(distribute(branch.otherwise(), other));
            } else {
                out.add(Trees.mapBodies(stmt, inner -> distribute(inner, active)));
            }
        }
        between(run, active, out);
        return out;
    }

    private boolean isLaneLoop(Stmt stmt) {
        return stmt instanceof Stmt.For loop && schedule.laneLoops().contains(loop.index());
    }

    private void between(List<Stmt> run, Expr active, List<Stmt> out) {
        int end = run.size();
        while (end > 0
                && !Trees.any(
                        List.of(run.get(end - 1)), stmt -> Stmts.hasEffect(stmt) || stmt instanceof Stmt.Allocate)) {
            end--;
        }
        if (end > 0) {
            List<Stmt> alone = run.subList(0, end);
            fenced(Stmts.when(and(active, equal(lane, 0)), alone), out);
            for (Var variable : Trees.assigned(alone)) {
                if (liveness.after(alone.getLast()).contains(variable) && !accumulated.contains(variable)) {
                    out.addAll(group.broadcast(variable, schedule.lanes()));
                }
            }
        }
        out.add(Stmts.when(active, run.subList(end, run.size())));
    }

    private void share(Stmt.For original, Expr active, List<Stmt> out) {
        List<Partial> partials = new ArrayList<>(
                nest.scalars(original).reductions().stream().map(Partial::of).toList());
        Set<Var> lastValues = Trees.assigned(original.body());
        lastValues.retainAll(withResults.after(original));
        lastValues.removeIf(variable -> steps.keeps(variable) || accumulated.contains(variable));
        partials.forEach(partial -> partial.parts().forEach(lastValues::remove));
        List<Stmt> body = original.body();
        List<Stmt> after = new ArrayList<>();
        for (Var variable : lastValues) {
            Partial last = Partial.lastValue(variable, names);
            body = last.track(
                    body, variable, sub(resize(original.index(), Type.I64), resize(original.from(), Type.I64)), names);
            out.addAll(last.reset());
            after.add(Stmts.when(
                    and(active, less(constant(Type.I64, -1), last.parts().getFirst())),
                    List.of(Stmts.assign(variable, last.parts().get(1)))));
            partials.add(last);
        }
        Stmt.For loop = new Stmt.For(
                original.index(), original.from(), original.to(), original.step(), body, original.source());
        shareOut(loop, partials, active, out);
        out.addAll(after);
    }

    private void shareOut(Stmt.For loop, List<Partial> partials, Expr active, List<Stmt> out) {
        Map<Var, Var> own = new HashMap<>();
        List<Partial> shares = partials.stream()
                .map(partial -> partial.renamed(part -> own.computeIfAbsent(part, names::like)))
                .toList();
        shares.forEach(share -> out.addAll(share.reset()));
        Stmt.For renamed = (Stmt.For) Trees.mapBodies(loop, body -> Stmts.rename(body, v -> own.getOrDefault(v, v)));
        fenced(Stmts.when(active, steps.run(renamed, shares)), out);
        for (int i = 0; i < partials.size(); i++) {
            out.addAll(group.reduce(shares.get(i), schedule.lanes()));
            out.add(Stmts.when(active, partials.get(i).combine(shares.get(i).parts(), names)));
        }
    }

    /** Keeps stores from overtaking another lane's earlier loads, and from being overtaken by its later ones. */
    private void fenced(Stmt stmt, List<Stmt> out) {
        boolean fence = schedule.barriers() && Trees.any(List.of(stmt), Stmts::writes);
        out.addAll(fence ? List.of(new Stmt.Barrier(), stmt, new Stmt.Barrier()) : List.of(stmt));
    }
}
