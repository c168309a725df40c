package org.accrun.compiler.lower;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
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
import org.accrun.compiler.pass.Locations;
import org.accrun.compiler.pass.Polynomial;
import org.accrun.compiler.pass.WidenAccesses;
import org.accrun.compiler.schedule.Schedule;

/** Gives a lane its iterations of a lane loop: several in step where the loop is long and plain, in runs that fill a wide access. */
final class LaneSteps {
    private static final int MOST_BODY = 80;
    private static final int MOST_UNROLLED = 32;
    private static final int MOST_STATEMENTS = 1024;
    private static final int BYTES_IN_STEP = 128;
    private static final int MOST_IN_STEP = 16;

    private final int lanes;
    private final Var lane;
    private final Names names;
    private final Locations locations;
    private final Set<Var> plain = new HashSet<>();

    /** For each loop that is written out in full, how many iterations a lane has. */
    private final Map<Var, Integer> unrolled = new HashMap<>();

    private final Map<Var, List<Var>> kept = new HashMap<>();
    private final int width;
    private final List<Stmt> point;

    /** Takes a point whose addresses are expanded. */
    LaneSteps(List<Stmt> point, Schedule.Lanes schedule, Var lane, Locations locations, Names names) {
        this.lanes = schedule.lanes();
        this.lane = lane;
        this.names = names;
        this.locations = locations;
        Set<Var> computed = Trees.assigned(point);
        List<Stmt.For> loops = new ArrayList<>();
        Trees.visit(point, stmt -> {
            // Bounds that depend on data are mostly those of short loops.
            if (stmt instanceof Stmt.For loop
                    && schedule.laneLoops().contains(loop.index())
                    && !Exprs.reads(loop.from(), computed)
                    && !Exprs.reads(loop.to(), computed)
                    && Stmts.size(loop.body()) <= MOST_BODY
                    && !Trees.any(
                            loop.body(),
                            inner -> Stmts.isLoop(inner)
                                    || inner instanceof Stmt.Allocate
                                    || inner instanceof Stmt.Call)) {
                loops.add(loop);
                plain.add(loop.index());
            }
        });
        this.width = width(loops);
        for (Stmt.For loop : loops) {
            long own = Math.ceilDiv(trips(loop), (long) lanes * width) * width;
            if (own > 0 && own <= MOST_UNROLLED && own * Stmts.size(loop.body()) <= MOST_STATEMENTS) {
                unrolled.put(loop.index(), (int) own);
            }
        }
        KeptRows rows = new KeptRows(unrolled, locations, names);
        this.point = rows.run(point);
        rows.kept().stream()
                .sorted(Comparator.comparingInt(Var::id))
                .forEach(value -> kept.put(
                        value,
                        Stream.generate(() -> names.like(value))
                                .limit(MOST_UNROLLED)
                                .toList()));
    }

    /** The point, which is right only if its lane loops are run by {@link #run}. */
    List<Stmt> point() {
        return point;
    }

    /** Whether the variable stands for one in each iteration, from one loop to the next. */
    boolean keeps(Var variable) {
        return kept.containsKey(variable);
    }

    /** 0 if only the launch knows. */
    private static long trips(Stmt.For loop) {
        return loop.from() instanceof Expr.Const from && loop.to() instanceof Expr.Const to
                ? Math.max(0, to.bits() - from.bits())
                : 0;
    }

    /** More than 1 only if all that moves with the loops can then be accessed in aligned runs. */
    private int width(List<Stmt.For> loops) {
        int bytes = 0;
        for (Stmt.For loop : loops) {
            for (Stmt stmt : loop.body()) {
                if (locations.at(stmt) instanceof Locations.Location location && location.reads(Set.of(loop.index()))) {
                    Locations.Location first = locations.at(
                            Exprs.substitute(location.address(), Map.of(loop.index(), loop.from())), location.type());
                    if (!(location.value() instanceof Polynomial value && first.value() instanceof Polynomial start)
                            || value.coefficient(loop.index())
                                    != location.type().bytes()
                            || start.constant() % WidenAccesses.BYTES != 0
                            || !locations.isAligned(first)) {
                        return 1;
                    }
                    bytes = Math.max(bytes, location.type().bytes());
                }
            }
        }
        int run = bytes < 4 ? 1 : WidenAccesses.BYTES / bytes;
        return loops.stream()
                        .mapToLong(LaneSteps::trips)
                        .allMatch(trips -> trips == 0 || (trips % run == 0 && 2 * trips > (long) run * lanes))
                ? run
                : 1;
    }

    /** This lane's part of a loop, whose body adds to the {@code shares}. */
    List<Stmt> run(Stmt.For loop, List<Partial> shares) {
        Type type = loop.index().type();
        if (!plain.contains(loop.index())) {
            return List.of(oneByOne(loop, loop.from()));
        }
        int loaded = loop.body().stream()
                .mapToInt(stmt -> stmt instanceof Stmt.Assign(Var _, Expr.Load load)
                        ? Math.max(4, load.type().bytes())
                        : 0)
                .sum();
        int together =
                Math.max(width, Integer.highestOneBit(Math.min(MOST_IN_STEP, BYTES_IN_STEP / Math.max(1, loaded))));
        if (unrolled.get(loop.index()) instanceof Integer own) {
            return inFull(loop, own, together, shares);
        }
        int count = Math.min(together, 4 * width);
        long span = (long) lanes * count;
        List<Stmt> out = new ArrayList<>();
        Expr trips = Exprs.binary(BinaryOp.SUB, loop.to(), loop.from());
        Var stretches = names.define(
                "",
                new Expr.Select(
                        Exprs.less(loop.from(), loop.to()),
                        Exprs.binary(BinaryOp.UDIV, trips, span),
                        Exprs.constant(type, 0)),
                out);
        Var stretch = names.variable("stretch", type);
        Jam jam = jam(loop, Exprs.add(Exprs.mul(stretch, span), loop.from()), count, shares);
        List<Stmt> body = Stmts.concat(jam.begin(), jam.inStep(loop.body(), _ -> jam.all()));
        jam.all().forEach(copy -> body.addAll(jam.end(copy)));
        out.add(Stmts.repeat(stretch, stretches, body));
        out.add(oneByOne(loop, Exprs.add(Exprs.mul(stretches, span), loop.from())));
        return out;
    }

    private List<Stmt> inFull(Stmt.For loop, int own, int together, List<Partial> shares) {
        Jam jam = jam(loop, loop.from(), own, shares);
        List<Stmt> out = new ArrayList<>(jam.begin());
        int whole = (int) (trips(loop) / ((long) lanes * width)) * width;
        for (int first = 0; first < whole; first += together) {
            List<Integer> some = jam.all().subList(first, Math.min(whole, first + together));
            out.addAll(jam.inStep(loop.body(), _ -> some));
        }
        if (whole < own) {
            Expr exists = Exprs.less(lane, Exprs.i32(trips(loop) % ((long) lanes * width) / width));
            out.add(Stmts.when(exists, jam.inStep(loop.body(), _ -> jam.all().subList(whole, own))));
        }
        jam.all().forEach(copy -> out.addAll(jam.end(copy)));
        return out;
    }

    private Jam jam(Stmt.For loop, Expr start, int count, List<Partial> shares) {
        Expr first = Exprs.add(start, Exprs.mul(Exprs.resize(lane, start.type()), width));
        List<Map<Var, Expr>> indices = IntStream.range(0, count)
                .mapToObj(copy ->
                        Map.of(loop.index(), Exprs.add(first, (long) (copy / width) * lanes * width + copy % width)))
                .toList();
        return new Jam(loop.body(), indices, shares, names).sharing(kept);
    }

    private Stmt oneByOne(Stmt.For loop, Expr from) {
        Type type = loop.index().type();
        return Stmts.loop(
                loop.index(),
                Exprs.add(from, Exprs.resize(lane, type)),
                loop.to(),
                Exprs.constant(type, lanes),
                loop.body());
    }
}
