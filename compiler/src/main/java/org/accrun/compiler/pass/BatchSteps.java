package org.accrun.compiler.pass;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.accrun.compiler.analysis.Liveness;
import org.accrun.compiler.interpret.FoldConstants;
import org.accrun.compiler.ir.BinaryOp;
import org.accrun.compiler.ir.CompareOp;
import org.accrun.compiler.ir.Expr;
import org.accrun.compiler.ir.Exprs;
import org.accrun.compiler.ir.Names;
import org.accrun.compiler.ir.Stmt;
import org.accrun.compiler.ir.Stmts;
import org.accrun.compiler.ir.Trees;
import org.accrun.compiler.ir.Type;
import org.accrun.compiler.ir.Var;
import org.jspecify.annotations.Nullable;

/**
 * Runs a thread's long loops several steps at a time, with all loads of those steps first. A recurrence, such as that of
 * a line solver, then waits for memory once in a batch, and passes its values on in registers. A thread that walks along
 * memory takes whole cache lines. Addresses should be {@link ExpandAddresses expanded}.
 */
public final class BatchSteps {
    private static final int MOST_STEPS = 32;
    private static final int MOST_STATEMENTS = 512;

    /** A stride of no more bytes than this walks along memory. */
    private static final int NEAR = 64;

    /** What a batch loads; twice as much where it walks along memory. */
    private static final int BYTES = 128;

    /** The accesses that touch the same elements in different steps. */
    private record Walk(Map<Map<Expr, Integer>, Long> terms, long phase, Type type) {}

    private final Stmt.For loop;
    private final Locations locations;
    private final Names names;
    private final Set<Walk> loaded = new HashSet<>();

    /** For each distance between the stores of two steps that only the launch knows, whether it is other than zero. */
    private final Map<Polynomial, Expr> strides = new LinkedHashMap<>();

    private Locations.@Nullable Location contiguous;
    private boolean walksAlong;

    /** The variables whose values differ from thread to thread. */
    private final Set<Var> own;

    private UnaryOperator<List<Stmt>> finish;

    private BatchSteps(
            Stmt.For loop, Set<Var> own, UnaryOperator<List<Stmt>> finish, Locations locations, Names names) {
        this.loop = loop;
        this.own = own;
        this.finish = finish;
        this.locations = locations;
        this.names = names;
    }

    /**
     * Batches the loops of a point.
     *
     * @param band the indices that tell the point from those of other threads
     * @param together gets each batch that all threads run alike
     */
    public static List<Stmt> run(
            List<Stmt> body,
            Set<Var> results,
            Set<Var> band,
            UnaryOperator<List<Stmt>> together,
            Locations locations,
            Names names) {
        Liveness liveness = Liveness.of(body, results);
        Set<Var> computed = Trees.assigned(body);
        Map<Var, List<Stmt>> batched = new HashMap<>();
        Map<Var, Integer> assignments = Stmts.assignmentCounts(body);
        Trees.visit(body, stmt -> {
            // Bounds that depend on data are mostly those of short loops.
            if (stmt instanceof Stmt.For loop
                    && assignments.getOrDefault(loop.index(), 0) == 1
                    && Exprs.isConstant(loop.step(), 1)
                    && !Exprs.reads(loop.from(), computed)
                    && !Exprs.reads(loop.to(), computed)
                    && !Trees.any(
                            loop.body(),
                            inner -> !(inner instanceof Stmt.Assign
                                    || inner instanceof Stmt.Store
                                    || inner instanceof Stmt.If))) {
                Set<Var> own = new HashSet<>(computed);
                own.addAll(band);
                own.remove(loop.index());
                boolean alike = body.contains(loop) && !Exprs.reads(loop.from(), band) && !Exprs.reads(loop.to(), band);
                batched.put(
                        loop.index(),
                        new BatchSteps(loop, own, alike ? together : UnaryOperator.identity(), locations, names)
                                .batch(liveness.after(loop)));
            }
        });
        return Trees.rewrite(
                body,
                stmt -> stmt instanceof Stmt.For loop
                        ? batched.getOrDefault(loop.index(), List.of(stmt))
                        : List.of(stmt));
    }

    private List<Stmt> batch(Set<Var> results) {
        Set<Var> changing = Trees.assigned(loop.body());
        loop.body().forEach(stmt -> survey(stmt, changing));
        int bytes = loaded.stream()
                .mapToInt(walk -> Math.max(4, walk.type().bytes()))
                .sum();
        int steps = bytes == 0
                ? 0
                : Integer.highestOneBit(Math.min(
                        Math.min(walksAlong ? MOST_STEPS : MOST_STEPS / 2, MOST_STATEMENTS / Stmts.size(loop.body())),
                        (walksAlong ? 2 * BYTES : BYTES) / bytes));
        Expr trips = FoldConstants.fold(Exprs.binary(BinaryOp.SUB, loop.to(), loop.from()));
        steps = trips instanceof Expr.Const few ? (int) Math.min(steps, Long.highestOneBit(few.bits() / 2)) : steps;
        if (steps < 2) {
            return List.of(loop);
        }
        Type type = loop.index().type();
        Var batch = names.variable("batch", type);
        Set<Var> live = Liveness.inputs(List.of(loop), results);
        live.addAll(results);
        List<Stmt> out = new ArrayList<>();
        if (trips instanceof Expr.Const count && strides.isEmpty()) {
            int head = head(steps);
            long batches = (count.bits() - head) / steps;
            Expr start = Exprs.add(loop.from(), head);
            out.addAll(steps(loop.from(), head, live));
            out.add(Stmts.repeat(
                    batch,
                    Exprs.constant(type, batches),
                    steps(Exprs.add(Exprs.mul(batch, steps), start), steps, live)));
            out.addAll(steps(Exprs.add(start, batches * steps), (int) (count.bits() - head) % steps, live));
            return out;
        }
        if (strides.keySet().stream().anyMatch(stride -> stride.reads(own))) {
            finish = UnaryOperator.identity();
        }
        Expr safe = strides.values().stream().reduce(Exprs.less(loop.from(), loop.to()), Exprs::and);
        Var batches = names.define(
                "", new Expr.Select(safe, Exprs.binary(BinaryOp.UDIV, trips, steps), Exprs.constant(type, 0)), out);
        out.add(Stmts.repeat(batch, batches, steps(Exprs.add(Exprs.mul(batch, steps), loop.from()), steps, live)));
        out.add(new Stmt.For(
                loop.index(),
                Exprs.add(Exprs.mul(batches, steps), loop.from()),
                loop.to(),
                loop.step(),
                loop.body(),
                loop.source()));
        return out;
    }

    private void survey(Stmt stmt, Set<Var> changing) {
        if (!(locations.at(stmt) instanceof Locations.Location location && location.value() instanceof Polynomial value)
                || location.reads(changing)) {
            return;
        }
        Polynomial stride = stride(location);
        // What all threads load alike is in the cache.
        if (stride.equals(Polynomial.of(0)) || stride.reads(Set.of(loop.index())) || !location.reads(own)) {
            return;
        }
        walksAlong |= stride.isConstant()
                && Math.abs(stride.constant()) <= NEAR
                && location.roots().stream().noneMatch(own::contains);
        if (stride.isConstant()
                && Math.abs(stride.constant()) == location.type().bytes()
                && locations.isAligned(locations.at(at(location, loop.from()), location.type()))
                && (contiguous == null || stmt instanceof Stmt.Store)) {
            contiguous = location;
        }
        if (stmt instanceof Stmt.Assign) {
            loaded.add(new Walk(
                    value.terms(),
                    stride.isConstant() ? Math.floorMod(value.constant(), stride.constant()) : value.constant(),
                    location.type()));
        } else if (!stride.isConstant() && location.roots().size() == 1) {
            Var root = location.roots().iterator().next();
            if (Offsets.past(at(location, loop.from()), root) instanceof Expr first
                    && Offsets.past(at(location, Exprs.add(loop.from(), 1)), root) instanceof Expr second) {
                strides.put(stride, Exprs.compare(CompareOp.NE, first, second));
            }
        }
    }

    private Expr at(Locations.Location location, Expr index) {
        return Exprs.substitute(location.address(), Map.of(loop.index(), index));
    }

    private Polynomial stride(Locations.Location location) {
        return Polynomial.ofAddress(at(location, Exprs.add(loop.index(), 1)))
                .minus(Polynomial.ofAddress(location.address()));
    }

    /** How many steps bring the walk along memory to the start of a line. */
    private int head(int steps) {
        if (contiguous == null) {
            return 0;
        }
        long element = Polynomial.ofAddress(at(contiguous, loop.from())).constant()
                / contiguous.type().bytes();
        return Math.floorMod(stride(contiguous).constant() > 0 ? -element : element + 1, steps);
    }

    private List<Stmt> steps(Expr first, int count, Set<Var> live) {
        Var step = names.like(loop.index());
        List<Stmt> body = Stmts.substitute(loop.body(), Map.of(loop.index(), Exprs.add(first, step)));
        List<Stmt> unrolled = UnrollLoops.run(
                List.of(Stmts.repeat(step, Exprs.constant(step.type(), count), body)),
                live,
                (_, _) -> Integer.MAX_VALUE,
                names);
        Locations apart = locations.assuming(strides.keySet());
        return finish.apply(HoistLoads.run(ReuseAccesses.run(unrolled, apart, names), apart, Integer.MAX_VALUE, names));
    }
}
