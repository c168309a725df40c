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
     * @param column stands for how far an iteration's column lies past the thread's first
     * @param fetched what this thread has on its way
     */
    private record Tile(
            Expr.Load load, int axis, int columns, int pitch, int run, Var array, Var column, List<Var> fetched) {}

    private final Schedule.Staged schedule;
    private final Contraction contraction;
    private final Group group;
    private final Names names;
    private final BoxGrid boxes;
    private final Map<Expr.Load, Tile> tiles = new LinkedHashMap<>();
    private final Expr from;
    private final Expr to;

    private MapToStaged(Nest nest, Schedule.Staged schedule, Group group, Names names) {
        this.schedule = schedule;
        this.contraction = Contraction.of(nest, schedule.band()).orElseThrow();
        this.group = group;
        this.names = names;
        this.boxes = new BoxGrid(nest, schedule, Type.I32, false, names);
        this.from = resize(contraction.loop().from(), Type.I32);
        this.to = resize(contraction.loop().to(), Type.I32);
        for (Expr.Load load : contraction.loads()) {
            int axis = Contraction.axisOf(load, schedule.band());
            int columns = axis < 0 ? 1 : schedule.axes().get(axis).span();
            int bytes = schedule.tileBytes(axis, load.type());
            int run = axis < 0 ? 1 : schedule.run();
            List<Var> fetched = Stream.generate(() -> names.temporary(load.type()))
                    .limit((long) Math.ceilDiv(columns * schedule.depth(), group.size() * run) * run)
                    .toList();
            tiles.put(
                    load,
                    new Tile(
                            load,
                            axis,
                            columns,
                            bytes / schedule.depth() / load.type().bytes(),
                            run,
                            group.array(load.access().name(), 2 * bytes),
                            names.temporary(Type.I64),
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
        body.add(Stmts.when(boxes.isTouched(), fetch(from)));
        body.addAll(publish(i32(0)));
        Var trips = names.define("", new Expr.Select(boxes.isTouched(), sub(to, from), i32(0)), body);
        Var stretches = names.define("", binary(BinaryOp.UDIV, trips, schedule.depth()), body);
        Var stretch = names.variable("stretch", Type.I32);
        // A load whose use lay in the next iteration would be moved there by NVIDIA's assembler, and then waited for.
        List<Stmt> whole = fetch(add(from, mul(add(stretch, 1), schedule.depth())));
        whole.add(steps(jam, stretch, i32(schedule.depth())));
        whole.addAll(publish(add(stretch, 1)));
        body.add(Stmts.repeat(stretch, stretches, whole));
        Var rest = names.define("", binary(BinaryOp.UREM, trips, schedule.depth()), body);
        body.add(steps(jam, stretches, rest));
        body.add(new Stmt.Barrier());
        body.add(Stmts.when(boxes.isTouched(), List.of(whereTheyExist(jam, contraction.after(), jam::end))));
        return boxes.forEach(body);
    }

    private Map<Var, Expr> indices(int iteration) {
        Map<Var, Expr> values = boxes.indices(iteration);
        for (Tile tile : tiles.values()) {
            values.put(tile.column(), i64(tile.axis() < 0 ? 0 : boxes.distance(iteration, tile.axis())));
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

    private boolean isAlongLoop(Tile tile) {
        return tile.axis() < 0 || schedule.alongLoop().contains(tile.load().access());
    }

    /** The row and the column at which a thread's run starts in one of its turns. Neighbours move neighbours in memory. */
    private List<Expr> cell(Tile tile, int turn) {
        int across = (isAlongLoop(tile) ? schedule.depth() : tile.columns()) / tile.run();
        // With fewer runs than threads, several threads move the same one.
        int runs = tile.columns() * schedule.depth() / tile.run();
        Expr thread = binary(BinaryOp.AND, Group.THREAD, Math.min(group.size(), runs) - 1);
        int passed = turn * group.size();
        Expr fast = mul(add(binary(BinaryOp.AND, thread, across - 1), passed % across), tile.run());
        Expr slow = add(binary(BinaryOp.UDIV, thread, across), passed / across);
        return isAlongLoop(tile) ? List.of(fast, slow) : List.of(slow, fast);
    }

    private List<Stmt> fetch(Expr firstStep) {
        List<Stmt> out = new ArrayList<>();
        Var step = contraction.loop().index();
        for (Tile tile : tiles.values()) {
            int rows = isAlongLoop(tile) ? tile.run() : 1;
            int columns = tile.run() / rows;
            for (int number = 0; number < tile.fetched().size(); number++) {
                List<Expr> cell = cell(tile, number / tile.run());
                Map<Var, Expr> values = boxes.indices(0);
                Expr row = binary(BinaryOp.SMIN, add(firstStep, cell.getFirst()), add(to, -rows));
                values.put(step, add(resize(row, step.type()), number % rows));
                if (tile.axis() >= 0) {
                    BoxGrid.Side side = boxes.sides().get(tile.axis());
                    Expr column = binary(
                            BinaryOp.SMAX,
                            binary(BinaryOp.SMIN, add(side.start(), cell.getLast()), add(side.to(), -columns)),
                            side.from());
                    Var index = side.axis().index();
                    values.put(index, add(resize(column, index.type()), number % columns));
                }
                out.add(Stmts.assign(tile.fetched().get(number), substitute(tile.load(), values)));
            }
        }
        return out;
    }

    private List<Stmt> publish(Expr stretch) {
        List<Stmt> out = new ArrayList<>();
        for (Tile tile : tiles.values()) {
            int rows = isAlongLoop(tile) ? tile.run() : 1;
            for (int number = 0; number < tile.fetched().size(); number++) {
                List<Expr> cell = cell(tile, number / tile.run());
                Expr row = add(cell.getFirst(), number % rows);
                Expr column = add(cell.getLast(), number % (tile.run() / rows));
                out.add(Stmts.store(
                        address(tile, stretch, row, column), tile.fetched().get(number)));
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

    /** What unrolling makes constant is added last, or NVRTC computes each address apart. */
    private Expr ownCell(Tile tile, Expr stretch, Var row) {
        Expr first = tile.axis() < 0 ? i32(0) : boxes.sides().get(tile.axis()).within();
        Expr cells = add(mul(resize(row, Type.I64), tile.pitch()), tile.column());
        return new Expr.Offset(
                address(tile, stretch, i32(0), first),
                mul(cells, tile.load().type().bytes()));
    }

    private Stmt steps(Jam jam, Expr stretch, Expr count) {
        Var row = names.temporary(Type.I32);
        Var step = contraction.loop().index();
        List<Stmt> staged = Trees.rewriteExpressions(
                contraction.loop().body(),
                e -> e instanceof Expr.Load l && tiles.get(l) instanceof Tile tile
                        ? load(l.type(), ownCell(tile, stretch, row))
                        : e);
        List<Stmt> body = new ArrayList<>(List.of(Stmts.assign(
                step, resize(add(add(from, mul(stretch, schedule.depth())), row), step.type()))));
        body.addAll(jam.inStep(staged, _ -> jam.all()));
        return Stmts.repeat(row, count, body);
    }
}
