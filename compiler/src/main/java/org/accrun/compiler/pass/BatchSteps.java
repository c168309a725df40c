package org.accrun.compiler.pass;

import java.util.ArrayList;
import org.accrun.compiler.ir.BinaryOp;
import org.accrun.compiler.ir.CompareOp;
import org.accrun.compiler.ir.Expr;
import org.accrun.compiler.ir.Exprs;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import org.accrun.compiler.analysis.Liveness;
import java.util.Map;
import org.accrun.compiler.ir.Names;
import org.jspecify.annotations.Nullable;
import java.util.Set;
import org.accrun.compiler.ir.Stmt;
import org.accrun.compiler.ir.Stmts;
import org.accrun.compiler.ir.Trees;
import org.accrun.compiler.ir.Type;
import org.accrun.compiler.ir.Var;

/**
 * Runs a thread's long loops several steps at a time, with all loads of those steps first. A recurrence, such as that of
 * a line solver, then waits for memory once in a batch, and passes its values on in registers. A thread that walks along
 * memory takes whole cache lines. Addresses should be {@link ExpandAddresses expanded}.
 */
public final class BatchSteps {
    private static final int MOST_STEPS = 16;
    private static final int MOST_STATEMENTS = 400;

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

    private BatchSteps(Stmt.For loop, Locations locations, Names names) {
        this.loop = loop;
        this.locations = locations;
        this.names = names;
    }

    public static List<Stmt> run(List<Stmt> body, Set<Var> results, Locations locations, Names names) {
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
                    && !Trees.any(loop.body(), inner -> !(inner instanceof Stmt.Assign || inner instanceof Stmt.Store || inner instanceof Stmt.If))) {
                batched.put(loop.index(), new BatchSteps(loop, locations, names).batch(liveness.after(loop)));
            }
        });
        return Trees.rewrite(body, stmt -> stmt instanceof Stmt.For loop ? batched.getOrDefault(loop.index(), List.of(stmt)) : List.of(stmt));
    }

    private List<Stmt> batch(Set<Var> results) {
        Set<Var> changing = Trees.assigned(loop.body());
        loop.body().forEach(stmt -> survey(stmt, changing));
        int bytes = loaded.stream().mapToInt(walk -> Math.max(4, walk.type().bytes())).sum();
        int steps = bytes == 0
                ? 0
                : Integer.highestOneBit(Math.min(
                        Math.min(MOST_STEPS, MOST_STATEMENTS / Stmts.size(loop.body())),
                        (contiguous == null ? BYTES : 2 * BYTES) / bytes));
        Expr trips = FoldConstants.fold(Exprs.binary(BinaryOp.SUB, loop.to(), loop.from()));
        if (steps < 2 || (trips instanceof Expr.Const few && few.bits() < 2L * steps)) {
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
            out.add(Stmts.repeat(batch, Exprs.constant(type, batches), steps(Exprs.add(Exprs.mul(batch, steps), start), steps, live)));
            out.addAll(steps(Exprs.add(start, batches * steps), (int) (count.bits() - head) % steps, live));
            return out;
        }
        Expr safe = strides.values().stream().reduce(Exprs.less(loop.from(), loop.to()), Exprs::and);
        Var batches = names.define("", new Expr.Select(safe, Exprs.binary(BinaryOp.UDIV, trips, steps), Exprs.constant(type, 0)), out);
        out.add(Stmts.repeat(batch, batches, steps(Exprs.add(Exprs.mul(batch, steps), loop.from()), steps, live)));
        out.add(new Stmt.For(loop.index(), Exprs.add(Exprs.mul(batches, steps), loop.from()), loop.to(), loop.step(), loop.body(), loop.source()));
        return out;
    }

    private void survey(Stmt stmt, Set<Var> changing) {
        if (!(locations.at(stmt) instanceof Locations.Location location && location.value() instanceof Polynomial value)
                || location.reads(changing)) {
            return;
        }
        Polynomial stride = stride(location);
        if (stride.equals(Polynomial.of(0)) || stride.reads(Set.of(loop.index()))) {
            return;
        }
        if (stride.isConstant()
                && Math.abs(stride.constant()) == location.type().bytes()
                && locations.isAligned(locations.at(at(location, loop.from()), location.type()))
                && (contiguous == null || stmt instanceof Stmt.Store)) {
            contiguous = location;
        }
        if (stmt instanceof Stmt.Assign) {
            loaded.add(new Walk(value.terms(), stride.isConstant() ? Math.floorMod(value.constant(), stride.constant()) : value.constant(), location.type()));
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
        return Polynomial.ofAddress(at(location, Exprs.add(loop.index(), 1))).minus(Polynomial.ofAddress(location.address()));
    }

    /** How many steps bring the walk along memory to the start of a line. */
    private int head(int steps) {
        if (contiguous == null) {
            return 0;
        }
        long element = Polynomial.ofAddress(at(contiguous, loop.from())).constant() / contiguous.type().bytes();
        return Math.floorMod(stride(contiguous).constant() > 0 ? -element : element + 1, steps);
    }

    private List<Stmt> steps(Expr first, int count, Set<Var> live) {
        Var step = names.like(loop.index());
        List<Stmt> body = Stmts.substitute(loop.body(), Map.of(loop.index(), Exprs.add(first, step)));
        List<Stmt> unrolled = UnrollLoops.run(
                List.of(Stmts.repeat(step, Exprs.constant(step.type(), count), body)), live, (_, _) -> Integer.MAX_VALUE, names);
        Locations apart = locations.assuming(strides.keySet());
        return HoistLoads.run(ReuseAccesses.run(unrolled, apart, names), apart, Integer.MAX_VALUE, names);
    }
}
