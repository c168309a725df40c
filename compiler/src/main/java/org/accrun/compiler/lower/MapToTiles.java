package org.accrun.compiler.lower;

import static org.accrun.compiler.ir.Exprs.*;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.accrun.compiler.ir.BinaryOp;
import org.accrun.compiler.ir.Expr;
import org.accrun.compiler.ir.Exprs;
import org.accrun.compiler.ir.Names;
import org.accrun.compiler.ir.Stmt;
import org.accrun.compiler.ir.Stmts;
import org.accrun.compiler.ir.Type;
import org.accrun.compiler.ir.Var;
import org.accrun.compiler.schedule.Schedule;

/** Maps a band to boxes of iterations. A thread whose iterations all exist jams them; one at an edge takes them in turn. */
final class MapToTiles {
    /** One axis as a thread sees it in one box. */
    private record Side(Schedule.Axis axis, Expr from, Expr to, Var first) {
        int count() {
            return axis.width() * axis.repeats();
        }

        /** How far the thread's iteration with this number lies past its first. */
        int distance(int number) {
            return number / axis.width() * axis.threads() * axis.width() + number % axis.width();
        }

        Expr holds(Expr lowest, Expr highest) {
            return and(axis.alignment() > 1 ? not(less(lowest, from)) : TRUE, less(highest, to));
        }
    }

    private final Schedule.Tiles schedule;
    private final Names names;
    private final Type type;
    private final List<Side> sides = new ArrayList<>();

    private MapToTiles(Schedule.Tiles schedule, Names names) {
        this.schedule = schedule;
        this.names = names;
        this.type = schedule.wide() ? Type.I64 : Type.I32;
    }

    static List<Stmt> run(
            List<Stmt> point, List<Stmt.For> band, Schedule.Tiles schedule, List<Partial> partials, Names names) {
        return new MapToTiles(schedule, names).map(point, band, partials);
    }

    private List<Stmt> map(List<Stmt> point, List<Stmt.For> band, List<Partial> partials) {
        List<Stmt> out = new ArrayList<>();
        List<Stmt> body = new ArrayList<>();
        Var box = names.variable("box", type);
        Expr boxes = constant(type, 1);
        int threads = 1;
        for (int i = 0; i < band.size(); i++) {
            Schedule.Axis axis = schedule.axes().get(i);
            Expr from = resize(band.get(i).from(), type);
            Expr to = resize(band.get(i).to(), type);
            Var origin = names.define("", binary(BinaryOp.AND, from, -axis.alignment()), out);
            Var count = names.define("", ceilDiv(sub(to, origin), constant(type, axis.span())), out);
            Expr position = binary(BinaryOp.UDIV, box, boxes);
            position = i == band.size() - 1 ? position : binary(BinaryOp.UREM, position, count);
            Expr thread = resize(
                    binary(BinaryOp.AND, binary(BinaryOp.UDIV, Group.THREAD, threads), axis.threads() - 1), type);
            sides.add(new Side(
                    axis,
                    from,
                    to,
                    names.define(
                            axis.index().name(),
                            add(add(mul(position, axis.span()), mul(thread, axis.width())), origin),
                            body)));
            boxes = names.define("", mul(boxes, count), out);
            threads *= axis.threads();
        }
        if (sides.stream().allMatch(side -> side.count() == 1)) {
            body.addAll(inTurn(point));
        } else {
            Expr whole = sides.stream()
                    .map(side -> side.holds(side.first(), add(side.first(), side.distance(side.count() - 1))))
                    .reduce(TRUE, Exprs::and);
            body.add(new Stmt.If(whole, jammed(point, partials), inTurn(point)));
        }
        out.add(Stmts.loop(box, resize(Group.INDEX, type), boxes, resize(Group.COUNT, type), body));
        return out;
    }

    private List<Stmt> inTurn(List<Stmt> point) {
        List<Stmt> body = point;
        for (Side side : sides) {
            List<Stmt> one = new ArrayList<>();
            Var number = names.temporary(type);
            int width = side.axis().width();
            Expr distance = add(
                    mul(binary(BinaryOp.UDIV, number, width), (long) side.axis().threads() * width),
                    binary(BinaryOp.UREM, number, width));
            Var at = side.count() == 1 ? side.first() : names.define("", add(side.first(), distance), one);
            Var index = side.axis().index();
            one.add(Stmts.when(
                    side.holds(at, at), Stmts.concat(List.of(Stmts.assign(index, resize(at, index.type()))), body)));
            body = side.count() == 1 ? one : List.of(Stmts.repeat(number, constant(type, side.count()), one));
        }
        return body;
    }

    private List<Stmt> jammed(List<Stmt> point, List<Partial> partials) {
        int total = sides.stream().mapToInt(Side::count).reduce(1, Math::multiplyExact);
        List<Map<Var, Expr>> indices = new ArrayList<>();
        for (int copy = 0; copy < total; copy++) {
            Map<Var, Expr> values = new HashMap<>();
            int rest = copy;
            for (Side side : sides) {
                Var index = side.axis().index();
                values.put(index, add(resize(side.first(), index.type()), side.distance(rest % side.count())));
                rest /= side.count();
            }
            indices.add(values);
        }
        int columns = sides.getFirst().count();
        List<Integer> byRow = IntStream.range(0, total).boxed().toList();
        List<Integer> byColumn = byRow.stream()
                .sorted(Comparator.comparingInt(copy -> copy % columns))
                .toList();
        return Jam.run(
                point, indices, access -> schedule.acrossRows().contains(access) ? byColumn : byRow, partials, names);
    }
}
