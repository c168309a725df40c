package org.accrun.compiler.lower;

import static org.accrun.compiler.ir.Exprs.*;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.IntStream;
import org.accrun.compiler.ir.Access;
import org.accrun.compiler.ir.BinaryOp;
import org.accrun.compiler.ir.Expr;
import org.accrun.compiler.ir.Names;
import org.accrun.compiler.ir.Stmt;
import org.accrun.compiler.ir.Stmts;
import org.accrun.compiler.ir.Type;
import org.accrun.compiler.ir.Var;
import org.accrun.compiler.pass.ExpandAddresses;
import org.accrun.compiler.plan.Nest;
import org.accrun.compiler.schedule.Schedule;

/** Maps a band to boxes of iterations. A thread whose iterations all exist jams them; one at an edge takes them in turn. */
final class MapToBoxes {
    /** A longer body is not worth writing out for each iteration. */
    private static final int MOST_JAMMED = 640;

    private MapToBoxes() {}

    static List<Stmt> run(Nest nest, Point point, Schedule.Boxes schedule, Group group, Names names) {
        BoxGrid boxes = new BoxGrid(nest, schedule, schedule.wide() ? Type.I64 : Type.I32, schedule.backwards(), names);
        if (point.turns() instanceof Turns turns) {
            return boxes.forEach(withTurns(point, turns, boxes, group, names));
        }
        if (point.inWarps() instanceof List<Stmt> together) {
            List<Stmt> indices = schedule.band().stream()
                    .map(index -> Stmts.assign(
                            index, Objects.requireNonNull(boxes.indices(0).get(index))))
                    .toList();
            return boxes.forEach(List.of(new Stmt.If(
                    boxes.existInWarp(TurnedSteps.WARP),
                    Stmts.concat(indices, together),
                    inTurn(point.body(), boxes, names))));
        }
        if (!schedule.turned()) {
            return boxes.forEach(
                    List.of(Stmts.when(boxes.isTouched(), box(point, boxes, schedule.acrossRows(), names))));
        }
        TurnedLoads turned =
                new TurnedLoads(ExpandAddresses.run(point.body()), schedule.acrossRows(), boxes, group, names);
        List<Stmt> edge = List.of(Stmts.when(boxes.isTouched(), inTurn(names.relabel(point.body()), boxes, names)));
        return boxes.forEach(turned.around(box(point.with(turned.point()), boxes, Set.of(), names), edge));
    }

    /** Each iteration keeps its own variables, also at an edge, since its updates wait in them. */
    private static List<Stmt> withTurns(Point point, Turns turns, BoxGrid boxes, Group group, Names names) {
        Jam jam = jam(Stmts.concat(turns.before(), point.body()), point.partials(), boxes, names);
        List<Stmt> out = new ArrayList<>(jam.begin());
        int together = Math.min(boxes.iterations(), turns.mostIterations());
        for (int first = 0; first < boxes.iterations(); first += together) {
            List<Integer> some = jam.all().subList(first, first + together);
            out.addAll(jam.inStep(turns.before(), _ -> some));
            List<Stmt> singly = some.stream()
                    .map(copy -> Stmts.when(boxes.exist(copy, copy), jam.alone(point.body(), copy)))
                    .toList();
            out.addAll(
                    together == 1 || !point.inStep()
                            ? singly
                            : List.of(new Stmt.If(
                                    boxes.exist(first, some.getLast()), jam.inStep(point.body(), _ -> some), singly)));
            out.add(turns.take(
                    some.stream()
                            .flatMap(copy -> jam.alone(turns.updates(), copy).stream())
                            .toList(),
                    group));
        }
        jam.all().forEach(copy -> out.addAll(jam.end(copy)));
        return out;
    }

    private static Jam jam(List<Stmt> body, List<Partial> partials, BoxGrid boxes, Names names) {
        return new Jam(
                body,
                IntStream.range(0, boxes.iterations()).mapToObj(boxes::indices).toList(),
                partials,
                names);
    }

    private static List<Stmt> box(Point point, BoxGrid boxes, Set<Access> acrossRows, Names names) {
        if (boxes.iterations() == 1 || !point.inStep() || Stmts.size(point.body()) > MOST_JAMMED) {
            return inTurn(point.body(), boxes, names);
        }
        List<Stmt> expanded = ExpandAddresses.run(point.body());
        Jam jam = jam(expanded, point.partials(), boxes, names);
        List<Integer> byColumn = jam.all().stream()
                .sorted(Comparator.comparingInt(copy -> boxes.distance(copy, 0)))
                .toList();
        List<Stmt> jammed = Stmts.concat(
                jam.begin(), jam.inStep(expanded, access -> acrossRows.contains(access) ? byColumn : jam.all()));
        jam.all().forEach(copy -> jammed.addAll(jam.end(copy)));
        return List.of(new Stmt.If(boxes.exist(0, boxes.iterations() - 1), jammed, inTurn(point.body(), boxes, names)));
    }

    private static List<Stmt> inTurn(List<Stmt> point, BoxGrid boxes, Names names) {
        List<Stmt> body = List.of(Stmts.when(boxes.isInside(), point));
        for (BoxGrid.Side side : boxes.sides()) {
            List<Stmt> one = new ArrayList<>();
            Var number = names.temporary(side.first().type());
            int width = side.axis().width();
            Expr distance = add(
                    mul(binary(BinaryOp.UDIV, number, width), (long) side.axis().threads() * width),
                    binary(BinaryOp.UREM, number, width));
            Var at = side.count() == 1 ? side.first() : names.define("", add(side.first(), distance), one);
            Var index = side.axis().index();
            one.add(Stmts.when(
                    side.holds(at, at), Stmts.concat(List.of(Stmts.assign(index, resize(at, index.type()))), body)));
            body = side.count() == 1 ? one : List.of(Stmts.repeat(number, constant(number.type(), side.count()), one));
        }
        return body;
    }
}
