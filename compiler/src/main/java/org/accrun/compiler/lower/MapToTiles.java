package org.accrun.compiler.lower;

import static org.accrun.compiler.ir.Exprs.*;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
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
import org.accrun.compiler.schedule.Schedule;

/** Maps a band to boxes of iterations. A thread whose iterations all exist jams them; one at an edge takes them in turn. */
final class MapToTiles {
    private MapToTiles() {}

    static List<Stmt> run(
            List<Stmt> point,
            List<Stmt.For> band,
            Schedule.Tiles schedule,
            List<Partial> partials,
            Group group,
            Names names) {
        Boxes boxes =
                new Boxes(band, schedule.axes(), schedule.wide() ? Type.I64 : Type.I32, schedule.backwards(), names);
        if (!schedule.turned()) {
            return boxes.forEach(box(point, boxes, schedule.acrossRows(), partials, names));
        }
        TurnedLoads turned = new TurnedLoads(ExpandAddresses.run(point), schedule.acrossRows(), boxes, group, names);
        return boxes.forEach(turned.around(box(turned.point(), boxes, Set.of(), partials, names)));
    }

    private static List<Stmt> box(
            List<Stmt> point, Boxes boxes, Set<Access> acrossRows, List<Partial> partials, Names names) {
        if (boxes.iterations() == 1) {
            return inTurn(point, boxes, names);
        }
        List<Stmt> expanded = ExpandAddresses.run(point);
        Jam jam = new Jam(
                expanded,
                IntStream.range(0, boxes.iterations()).mapToObj(boxes::indices).toList(),
                partials,
                names);
        List<Integer> byColumn = jam.all().stream()
                .sorted(Comparator.comparingInt(copy -> boxes.distance(copy, 0)))
                .toList();
        List<Stmt> jammed = Stmts.concat(
                jam.begin(), jam.inStep(expanded, access -> acrossRows.contains(access) ? byColumn : jam.all()));
        jam.all().forEach(copy -> jammed.addAll(jam.end(copy)));
        return List.of(new Stmt.If(boxes.exist(0, boxes.iterations() - 1), jammed, inTurn(point, boxes, names)));
    }

    private static List<Stmt> inTurn(List<Stmt> point, Boxes boxes, Names names) {
        List<Stmt> body = point;
        for (Boxes.Side side : boxes.sides()) {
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
