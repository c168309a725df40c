package org.accrun.compiler.lower;

import static org.accrun.compiler.ir.Exprs.add;
import static org.accrun.compiler.ir.Exprs.and;
import static org.accrun.compiler.ir.Exprs.binary;
import static org.accrun.compiler.ir.Exprs.ceilDiv;
import static org.accrun.compiler.ir.Exprs.element;
import static org.accrun.compiler.ir.Exprs.i32;
import static org.accrun.compiler.ir.Exprs.i64;
import static org.accrun.compiler.ir.Exprs.less;
import static org.accrun.compiler.ir.Exprs.load;
import static org.accrun.compiler.ir.Exprs.mul;
import static org.accrun.compiler.ir.Exprs.not;
import static org.accrun.compiler.ir.Exprs.resize;
import static org.accrun.compiler.ir.Exprs.sub;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.accrun.compiler.ir.BinaryOp;
import org.accrun.compiler.ir.Expr;
import org.accrun.compiler.ir.Names;
import org.accrun.compiler.ir.Stmt;
import org.accrun.compiler.ir.Stmts;
import org.accrun.compiler.ir.Type;
import org.accrun.compiler.ir.Var;
import org.accrun.compiler.pass.WidenAccesses;
import org.accrun.compiler.plan.Nest;
import org.accrun.compiler.schedule.Relay;
import org.accrun.compiler.schedule.Schedule;

/**
 * Maps a {@link Relay} to boxes. The threads that work ahead fill one buffer in the group's memory with a stretch of a loop's steps,
 * while the owners go through the stretch before in another.
 */
final class MapToRelay {
    private static final int OWNERS = Schedule.Relayed.OWNERS;

    /** How many steps a thread works on at a time, if there is room for their values. */
    private static final int MOST_STEPS = 4;

    /** What an owner loads at a time. */
    private static final int BYTES_IN_STEP = 160;

    private static final int PADDING = 32;

    private final Schedule.Relayed schedule;
    private final Group group;
    private final Names names;
    private final Var place;
    private final Var helper;
    private final Var owns;
    private final Var helps;

    private MapToRelay(Schedule.Relayed schedule, Group group, Names names) {
        this.schedule = schedule;
        this.group = group;
        this.names = names;
        this.place = names.variable("place", Type.I32);
        this.helper = names.variable("helper", Type.I32);
        this.owns = names.variable("owns", Type.BOOL);
        this.helps = names.variable("helps", Type.BOOL);
    }

    static List<Stmt> run(Nest nest, Schedule.Relayed schedule, Relay relay, Group group, Names names) {
        return new MapToRelay(schedule, group, names).map(nest, relay);
    }

    private List<Stmt> map(Nest nest, Relay relay) {
        Expr first = less(Group.THREAD, i32(OWNERS));
        Expr number = add(Group.THREAD, -OWNERS);
        Expr runs = binary(BinaryOp.UDIV, number, schedule.run());
        List<Stmt> roles = List.of(
                Stmts.assign(
                        place, binary(BinaryOp.AND, new Expr.Select(first, Group.THREAD, runs), schedule.places() - 1)),
                Stmts.assign(
                        helper,
                        binary(
                                BinaryOp.ADD,
                                binary(BinaryOp.MUL, binary(BinaryOp.UDIV, runs, schedule.places()), schedule.run()),
                                binary(BinaryOp.UREM, number, schedule.run()))));
        BoxGrid boxes = new BoxGrid(nest, schedule, schedule.wide() ? Type.I64 : Type.I32, false, place, names);
        List<Stmt> body = new ArrayList<>();
        schedule.band()
                .forEach(index -> body.add(Stmts.assign(
                        index, Objects.requireNonNull(boxes.indices(0).get(index)))));
        Var exists = names.define("exists", boxes.exist(0, 0), body);
        body.add(Stmts.assign(owns, and(exists, less(Group.THREAD, i32(schedule.places())))));
        body.add(Stmts.assign(helps, and(exists, not(first))));
        int room = group.room() / Math.max(1, relay.splits().size());
        for (Relay.Part part : relay.parts()) {
            switch (part) {
                case Relay.Common(Stmt stmt) -> body.add(Stmts.when(exists, List.of(stmt)));
                case Relay.Own(Stmt stmt) -> body.add(Stmts.when(owns, List.of(stmt)));
                case Relay.Split split -> body.addAll(loop(split, room));
            }
        }
        return Stmts.concat(roles, boxes.forEach(body));
    }

    private List<Stmt> loop(Relay.Split split, int room) {
        int bytes = split.passed().stream()
                .mapToInt(value -> Words.carrier(value.type()).bytes())
                .sum();
        int spare = room / (2 * schedule.places()) - PADDING * split.passed().size();
        int steps = Math.min(MOST_STEPS, spare / (schedule.helpers() * bytes));
        return steps < 1 ? List.of(Stmts.when(owns, List.of(split.loop()))) : new Stretches(split, steps, bytes).run();
    }

    /** One loop, with a row of its buffers for each value that is passed on to each owner. */
    private final class Stretches {
        private final Relay.Split split;
        private final int steps;
        private final int depth;
        private final int together;
        private final Map<Var, Var> buffers = new HashMap<>();
        private final Var trips = names.variable("trips", Type.I64);
        private final Var stretch = names.variable("stretch", Type.I64);

        Stretches(Relay.Split split, int steps, int bytes) {
            this.split = split;
            this.steps = steps;
            this.depth = steps * schedule.helpers();
            this.together = IntStream.rangeClosed(1, Math.max(1, BYTES_IN_STEP / bytes))
                    .filter(count -> depth % count == 0)
                    .boxed()
                    .max(Comparator.comparingInt(count -> count % 4 == 0 ? 2 * count : count))
                    .orElseThrow();
            split.passed()
                    .forEach(value -> buffers.put(value, group.array("relay", 2 * schedule.places() * pitch(value))));
        }

        /** An odd number of wide accesses, so that the owners use different banks. */
        private int pitch(Var value) {
            return (Math.ceilDiv(depth * Words.carrier(value.type()).bytes(), WidenAccesses.BYTES) | 1)
                    * WidenAccesses.BYTES;
        }

        private Expr cell(Var value, Expr which, Expr step) {
            Expr row = add(mul(resize(binary(BinaryOp.AND, which, 1), Type.I32), schedule.places()), place);
            return element(
                    element(Objects.requireNonNull(buffers.get(value)), row, pitch(value)),
                    step,
                    Words.carrier(value.type()).bytes());
        }

        List<Stmt> run() {
            Stmt.For loop = split.loop();
            List<Stmt> out = new ArrayList<>();
            out.add(Stmts.assign(
                    trips, binary(BinaryOp.SMAX, sub(resize(loop.to(), Type.I64), resize(loop.from(), Type.I64)), 0)));
            Var count = names.define("", ceilDiv(trips, i64(depth)), out);
            out.add(new Stmt.Barrier());
            out.add(Stmts.repeat(
                    stretch,
                    add(count, 1),
                    List.of(
                            Stmts.when(and(helps, less(stretch, count)), ahead()),
                            Stmts.when(and(owns, less(i64(0), stretch)), inOrder(add(stretch, -1))),
                            new Stmt.Barrier())));
            return out;
        }

        private Expr index(Expr step) {
            Stmt.For loop = split.loop();
            return add(loop.from(), resize(step, loop.index().type()));
        }

        /** Past the loop's end, a thread does the last step again. */
        private List<Stmt> ahead() {
            List<Stmt> body = new ArrayList<>(split.ahead());
            Var within = names.temporary(Type.I32);
            List<Stmt> stores = split.passed().stream()
                    .map(value -> Stmts.store(cell(value, stretch, within), Words.toCarrier(value)))
                    .toList();
            List<Stmt> out = new ArrayList<>();
            List<Map<Var, Expr>> indices = new ArrayList<>();
            for (int i = 0; i < steps; i++) {
                Expr own = add(helper, (long) i * schedule.helpers());
                Expr step = binary(BinaryOp.SMIN, add(mul(stretch, depth), resize(own, Type.I64)), add(trips, -1));
                indices.add(Map.of(within, own, split.loop().index(), names.define("", index(step), out)));
            }
            body.addAll(stores);
            Jam jam = new Jam(body, indices, List.of(), names);
            return Stmts.concat(out, jam.inStep(body, _ -> jam.all()));
        }

        private List<Stmt> inOrder(Expr which) {
            List<Stmt> out = new ArrayList<>();
            Var count = names.define(
                    "", resize(binary(BinaryOp.SMIN, sub(trips, mul(which, depth)), depth), Type.I32), out);
            Var batches = names.define("", binary(BinaryOp.UDIV, count, together), out);
            Var batch = names.variable("batch", Type.I32);
            out.add(Stmts.repeat(batch, batches, steps(which, mul(batch, together), together)));
            Var step = names.variable("step", Type.I32);
            out.add(Stmts.loop(step, mul(batches, together), count, i32(1), steps(which, step, 1)));
            return out;
        }

        private List<Stmt> steps(Expr which, Expr first, int count) {
            List<Stmt> out = new ArrayList<>();
            List<Map<Var, Expr>> values =
                    Stream.<Map<Var, Expr>>generate(HashMap::new).limit(count).toList();
            for (Var value : split.passed()) {
                for (int i = 0; i < count; i++) {
                    Var loaded =
                            names.define("", load(Words.carrier(value.type()), cell(value, which, add(first, i))), out);
                    values.get(i).put(value, Words.fromCarrier(loaded, value.type()));
                }
            }
            for (int i = 0; i < count; i++) {
                values.get(i).put(split.loop().index(), index(add(mul(which, depth), resize(add(first, i), Type.I64))));
                out.addAll(Stmts.substitute(names.relabel(split.inOrder()), values.get(i)));
            }
            return out;
        }
    }
}
