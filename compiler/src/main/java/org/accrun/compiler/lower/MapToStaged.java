package org.accrun.compiler.lower;

import static org.accrun.compiler.ir.Exprs.*;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.accrun.compiler.ir.BinaryOp;
import org.accrun.compiler.ir.Expr;
import org.accrun.compiler.ir.Exprs;
import org.accrun.compiler.ir.Names;
import org.accrun.compiler.ir.Stmt;
import org.accrun.compiler.ir.Stmts;
import org.accrun.compiler.ir.Trees;
import org.accrun.compiler.ir.Type;
import org.accrun.compiler.ir.Var;
import org.accrun.compiler.plan.Nest;
import org.accrun.compiler.schedule.Band;
import org.accrun.compiler.schedule.Contraction;
import org.accrun.compiler.schedule.Schedule;

/**
 * Maps a {@link Contraction} to boxes whose threads load each stretch of the loop's data once, together, into the
 * group's memory. There are two buffers, and the next stretch is on its way while this one is used.
 *
 * <p>The loop runs for iterations beyond the edge of the band too, on data from the edge, and their results are dropped.
 */
final class MapToStaged {
    /**
     * The buffers of one load: a row for each step of the loop, a column for each iteration along its axis.
     *
     * @param column stands for an iteration's column
     * @param fetched what this thread has on its way
     */
    private record Tile(Expr.Load load, int axis, int columns, int pitch, Var array, Var column, List<Var> fetched) {}

    private final Schedule.Staged schedule;
    private final Contraction contraction;
    private final Group group;
    private final Names names;
    private final Boxes boxes;
    private final Map<Expr.Load, Tile> tiles = new LinkedHashMap<>();
    private final Expr from;
    private final Expr to;

    private MapToStaged(Nest nest, Schedule.Staged schedule, Group group, Names names) {
        this.schedule = schedule;
        this.contraction = Contraction.of(nest, schedule.band()).orElseThrow();
        this.group = group;
        this.names = names;
        this.boxes = new Boxes(Band.loops(nest, schedule.band()), schedule.axes(), Type.I32, false, names);
        this.from = resize(contraction.loop().from(), Type.I32);
        this.to = resize(contraction.loop().to(), Type.I32);
        for (Expr.Load load : contraction.loads()) {
            int axis = Contraction.axisOf(load, schedule.band());
            int columns = axis < 0 ? 1 : schedule.axes().get(axis).span();
            int bytes = schedule.tileBytes(axis, load.type());
            List<Var> fetched = Stream.generate(() -> names.temporary(load.type()))
                    .limit(Math.ceilDiv(columns * schedule.depth(), group.size()))
                    .toList();
            tiles.put(
                    load,
                    new Tile(
                            load,
                            axis,
                            columns,
                            bytes / schedule.depth() / load.type().bytes(),
                            group.array(load.access().name(), 2 * bytes),
                            names.temporary(Type.I32),
                            fetched));
        }
    }

    static List<Stmt> run(Nest nest, Schedule.Staged schedule, List<Partial> partials, Group group, Names names) {
        return new MapToStaged(nest, schedule, group, names).map(partials);
    }

    private List<Stmt> map(List<Partial> partials) {
        List<Stmt> all = Stmts.concat(
                Stmts.concat(contraction.before(), contraction.loop().body()), contraction.after());
        Jam jam = new Jam(
                all,
                IntStream.range(0, boxes.iterations()).mapToObj(this::indices).toList(),
                partials,
                names);
        List<Stmt> body = new ArrayList<>(jam.begin());
        body.add(whereTheyExist(jam, contraction.before(), _ -> List.of()));
        body.addAll(fetch(from));
        Var stretches = names.define("", binary(BinaryOp.UDIV, sub(to, from), schedule.depth()), body);
        Var stretch = names.variable("stretch", Type.I32);
        List<Stmt> whole = Stmts.concat(publish(stretch), fetch(add(from, mul(add(stretch, 1), schedule.depth()))));
        whole.add(steps(jam, stretch, i32(schedule.depth())));
        body.add(Stmts.repeat(stretch, stretches, whole));
        Var rest = names.define("", binary(BinaryOp.UREM, sub(to, from), schedule.depth()), body);
        body.add(
                Stmts.when(less(i32(0), rest), Stmts.concat(publish(stretches), List.of(steps(jam, stretches, rest)))));
        body.add(new Stmt.Barrier());
        body.add(whereTheyExist(jam, contraction.after(), jam::end));
        return boxes.forEach(body);
    }

    private Map<Var, Expr> indices(int iteration) {
        Map<Var, Expr> values = boxes.indices(iteration);
        for (Tile tile : tiles.values()) {
            values.put(
                    tile.column(),
                    tile.axis() < 0
                            ? i32(0)
                            : add(boxes.sides().get(tile.axis()).within(), boxes.distance(iteration, tile.axis())));
        }
        return values;
    }

    private Stmt whereTheyExist(Jam jam, List<Stmt> part, IntFunction<List<Stmt>> then) {
        List<Stmt> together = new ArrayList<>(jam.inStep(part, _ -> jam.all()));
        List<Stmt> singly = new ArrayList<>();
        for (int copy : jam.all()) {
            together.addAll(then.apply(copy));
            singly.add(Stmts.when(boxes.exist(copy, copy), Stmts.concat(jam.alone(part, copy), then.apply(copy))));
        }
        boolean touchesMemory = Trees.any(
                part,
                stmt -> Stmts.hasEffect(stmt)
                        || Trees.expressions(stmt).stream().anyMatch(Exprs::loads));
        return new Stmt.If(
                touchesMemory || !then.apply(0).isEmpty() ? boxes.exist(0, boxes.iterations() - 1) : TRUE,
                together,
                singly);
    }

    /** Which cell of a tile a thread moves in one of its turns, as a row and a column. Neighbours move neighbours in memory. */
    private List<Expr> cell(Tile tile, int turn) {
        boolean alongLoop =
                tile.axis() < 0 || schedule.alongLoop().contains(tile.load().access());
        int run = alongLoop ? schedule.depth() : tile.columns();
        // With fewer cells than threads, several threads move the same one.
        Expr thread = binary(BinaryOp.AND, Group.THREAD, Math.min(group.size(), tile.columns() * schedule.depth()) - 1);
        int passed = turn * group.size();
        Expr fast = add(binary(BinaryOp.AND, thread, run - 1), passed % run);
        Expr slow = add(binary(BinaryOp.UDIV, thread, run), passed / run);
        return alongLoop ? List.of(fast, slow) : List.of(slow, fast);
    }

    private List<Stmt> fetch(Expr firstStep) {
        List<Stmt> out = new ArrayList<>();
        for (Tile tile : tiles.values()) {
            for (int turn = 0; turn < tile.fetched().size(); turn++) {
                List<Expr> cell = cell(tile, turn);
                Map<Var, Expr> values = boxes.indices(0);
                Var step = contraction.loop().index();
                values.put(
                        step, resize(binary(BinaryOp.SMIN, add(firstStep, cell.getFirst()), add(to, -1)), step.type()));
                if (tile.axis() >= 0) {
                    Boxes.Side side = boxes.sides().get(tile.axis());
                    Expr clamped = binary(
                            BinaryOp.SMAX,
                            binary(BinaryOp.SMIN, add(side.start(), cell.getLast()), add(side.to(), -1)),
                            side.from());
                    values.put(
                            side.axis().index(),
                            resize(clamped, side.axis().index().type()));
                }
                out.add(Stmts.assign(tile.fetched().get(turn), substitute(tile.load(), values)));
            }
        }
        return out;
    }

    private List<Stmt> publish(Expr stretch) {
        List<Stmt> out = new ArrayList<>();
        for (Tile tile : tiles.values()) {
            for (int turn = 0; turn < tile.fetched().size(); turn++) {
                out.add(Stmts.store(
                        address(
                                tile,
                                stretch,
                                cell(tile, turn).getFirst(),
                                cell(tile, turn).getLast()),
                        tile.fetched().get(turn)));
            }
        }
        out.add(new Stmt.Barrier());
        return out;
    }

    private Expr address(Tile tile, Expr stretch, Expr row, Expr column) {
        Expr buffer = mul(binary(BinaryOp.AND, stretch, 1), (long) schedule.depth() * tile.pitch());
        return element(
                tile.array(),
                add(add(buffer, mul(row, tile.pitch())), column),
                tile.load().type().bytes());
    }

    private Stmt steps(Jam jam, Expr stretch, Expr count) {
        Var row = names.temporary(Type.I32);
        Var step = contraction.loop().index();
        List<Stmt> staged = Trees.rewriteExpressions(
                contraction.loop().body(),
                e -> e instanceof Expr.Load l && tiles.get(l) instanceof Tile tile
                        ? load(l.type(), address(tile, stretch, row, tile.column()))
                        : e);
        List<Stmt> body = new ArrayList<>(List.of(Stmts.assign(
                step, resize(add(add(from, mul(stretch, schedule.depth())), row), step.type()))));
        body.addAll(jam.inStep(staged, _ -> jam.all()));
        return Stmts.repeat(row, count, body);
    }
}
