package org.accrun.multicore;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.accrun.compiler.diagnostic.Position;
import org.accrun.compiler.emit.jvm.Exposure;
import org.accrun.compiler.ir.BinaryOp;
import org.accrun.compiler.ir.CompareOp;
import org.accrun.compiler.ir.ConvertOp;
import org.accrun.compiler.ir.Expr;
import org.accrun.compiler.ir.Function;
import org.accrun.compiler.ir.Kernel;
import org.accrun.compiler.ir.LoopSource;
import org.accrun.compiler.ir.Stmt;
import org.accrun.compiler.ir.Trees;
import org.accrun.compiler.ir.Type;
import org.accrun.compiler.ir.Var;
import org.jspecify.annotations.Nullable;

/**
 * Puts calls of a vector form in front of each marked loop that can have one, and leaves the loop the iterations that remain.
 * The innermost such loop of a nest is taken.
 */
final class Vectorizer {
    /** Iterations for each call. HotSpot must compile the vector form on entry: one replaced in mid-loop keeps boxed vectors. */
    private static final long STRIP = 2048;

    private final int vectorBytes;
    private final Map<String, VectorPlan> loops = new HashMap<>();
    private Map<Var, Integer> reads = Map.of();
    private int nextId;

    Vectorizer(int vectorBytes) {
        this.vectorBytes = vectorBytes;
    }

    /** The plans, by the name that the kernel calls each by. */
    Map<String, VectorPlan> loops() {
        return loops;
    }

    Kernel apply(Kernel kernel) {
        if (vectorBytes == 0) {
            return kernel;
        }
        List<Stmt> body = rewrite(
                kernel.body(),
                kernel.parameters().stream().map(Kernel.Parameter::variable).toList());
        List<Function> functions = kernel.functions().stream()
                .map(f -> f.withBody(rewrite(f.body(), f.parameters())))
                .toList();
        return kernel.withCode(body, functions);
    }

    private List<Stmt> rewrite(List<Stmt> original, List<Var> parameters) {
        List<Stmt> body = InvariantLoads.hoist(original);
        reads = countReads(body);
        nextId = 1
                + Stream.concat(parameters.stream(), Trees.variables(body).stream())
                        .mapToInt(Var::id)
                        .max()
                        .orElse(0);
        return Trees.rewrite(
                body,
                stmt -> stmt instanceof Stmt.For loop
                        ? VectorPlan.of(loop, vectorBytes).map(this::split).orElse(List.of(stmt))
                        : List.of(stmt));
    }

    private static Map<Var, Integer> countReads(List<Stmt> body) {
        Map<Var, Integer> counts = new HashMap<>();
        Trees.visitExpressions(body, expr -> {
            if (expr instanceof Var variable) {
                counts.merge(variable, 1, Integer::sum);
            }
        });
        return counts;
    }

    private List<Stmt> split(VectorPlan plan) {
        Stmt.For loop = plan.loop();
        Set<Var> lasting = lastingVariables(plan);
        Set<Var> privates = new HashSet<>(Trees.assigned(loop.body()));
        privates.removeAll(plan.reductions().keySet());
        // The last iteration, run as a scalar, must be able to give every lasting variable its value alone.
        List<Stmt> thenRead = new ArrayList<>(loop.body());
        lasting.forEach(variable -> thenRead.add(new Stmt.Return(variable)));
        if (!Collections.disjoint(Exposure.of(thenRead), privates)) {
            return List.of(loop);
        }
        Var first = fresh(Type.I64);
        Var to = fresh(loop.index().type());
        Var count = fresh(Type.I64);
        Expr available = binary(
                BinaryOp.SUB, binary(BinaryOp.SUB, resize(to, Type.I64), first), constant(lasting.isEmpty() ? 0 : 1));
        Expr worthwhile = new Expr.Compare(
                CompareOp.SGE, count, constant(plan.reductions().isEmpty() ? plan.lanes() : 4L * plan.lanes()));
        Expr entered = new Expr.Compare(CompareOp.SLT, first, resize(to, Type.I64));
        return List.of(
                new Stmt.Assign(first, resize(loop.from(), Type.I64)),
                new Stmt.Assign(to, loop.to()),
                new Stmt.Assign(count, binary(BinaryOp.AND, available, constant(-plan.lanes()))),
                new Stmt.If(binary(BinaryOp.AND, entered, worthwhile), vectorPart(plan, first, count), List.of()),
                new Stmt.For(
                        loop.index(), resize(first, to.type()), to, loop.step(), loop.body(), LoopSource.INTERNAL));
    }

    /** What the body assigns, other than reductions and indices, that is also read outside it. */
    private Set<Var> lastingVariables(VectorPlan plan) {
        Map<Var, Integer> inside = countReads(plan.loop().body());
        Set<Var> lasting = new HashSet<>();
        Trees.visit(plan.loop().body(), stmt -> {
            if (stmt instanceof Stmt.Assign assign
                    && reads.getOrDefault(assign.target(), 0) > inside.getOrDefault(assign.target(), 0)) {
                lasting.add(assign.target());
            }
        });
        lasting.removeAll(plan.reductions().keySet());
        return lasting;
    }

    /** Runs {@code count} iterations and advances {@code first}, or does neither. */
    private List<Stmt> vectorPart(VectorPlan plan, Var first, Var count) {
        Var warm = fresh(Type.BOOL);
        Var end = fresh(Type.I64);
        Expr allowed = warm;
        for (Strides.Assumption assumption : plan.strides().assumptions()) {
            allowed =
                    binary(BinaryOp.AND, allowed, holds(assumption, plan.loop().index(), first, count));
        }
        return List.of(
                call(warm, CpuMachine.SPEND, List.of(binary(BinaryOp.MUL, count, work(plan.loop())))),
                new Stmt.Assign(end, binary(BinaryOp.ADD, first, count)),
                new Stmt.If(allowed, List.of(strips(plan, first, end), new Stmt.Assign(first, end)), List.of()));
    }

    /** The operations in one iteration, roughly. Inner loops count if their bounds are known before this one starts. */
    private static Expr work(Stmt.For loop) {
        Expr work = constant(VectorPlan.nodes(loop));
        Set<Var> assigned = Trees.assigned(List.of(loop));
        List<Stmt> statements = new ArrayList<>(loop.body());
        loop.body().stream()
                .filter(Stmt.If.class::isInstance)
                .forEach(guard -> statements.addAll(Trees.bodies(guard).getFirst()));
        for (Stmt stmt : statements) {
            if (stmt instanceof Stmt.For inner) {
                Expr trips = resize(binary(BinaryOp.SUB, inner.to(), inner.from()), Type.I64);
                if (!Trees.any(
                        trips,
                        node -> node instanceof Expr.Load
                                || (node instanceof Var variable && assigned.contains(variable)))) {
                    work = binary(
                            BinaryOp.ADD,
                            work,
                            binary(
                                    BinaryOp.MUL,
                                    binary(BinaryOp.SMAX, trips, constant(0)),
                                    constant(VectorPlan.nodes(inner))));
                }
            }
        }
        return work;
    }

    private static Expr holds(Strides.Assumption assumption, Var index, Var first, Var count) {
        Expr span = binary(BinaryOp.SUB, count, constant(1));
        UnaryOperator<Expr> at = value -> Trees.rewrite(
                resize(assumption.extension(), Type.I64),
                node -> index.equals(node) ? resize(value, index.type()) : node);
        Expr distance = binary(BinaryOp.SUB, at.apply(binary(BinaryOp.ADD, first, span)), at.apply(first));
        return new Expr.Compare(CompareOp.EQ, distance, binary(BinaryOp.MUL, span, constant(assumption.step())));
    }

    private Stmt strips(VectorPlan plan, Var first, Var end) {
        String name = "VectorLoop" + loops.size();
        loops.put(name, plan);
        boolean nested = Trees.any(plan.loop().body(), Stmt.For.class::isInstance);
        Expr strip = constant(nested ? plan.lanes() : STRIP);
        Var start = fresh(Type.I64);
        List<Expr> arguments = new ArrayList<>();
        arguments.add(resize(start, plan.loop().index().type()));
        arguments.add(resize(binary(BinaryOp.SMIN, binary(BinaryOp.SUB, end, start), strip), Type.I32));
        arguments.addAll(plan.inputs());
        List<Stmt> body = new ArrayList<>(List.of(call(null, name, arguments)));
        int slot = CpuMachine.RESULTS;
        for (Var reduced : plan.reductions().keySet()) {
            body.add(call(reduced, CpuMachine.RECALL, List.of(constant(slot++))));
        }
        return new Stmt.For(start, first, end, strip, body, LoopSource.INTERNAL);
    }

    private Var fresh(Type type) {
        return new Var("", nextId++, type);
    }

    private static Stmt call(@Nullable Var result, String name, List<Expr> arguments) {
        return new Stmt.Call(result, new Expr.Symbol(name), arguments, Position.UNKNOWN);
    }

    private static Expr constant(long value) {
        return new Expr.Const(Type.I64, value);
    }

    private static Expr binary(BinaryOp op, Expr left, Expr right) {
        return new Expr.Binary(op, left, right);
    }

    private static Expr resize(Expr value, Type type) {
        return value.type() == type
                ? value
                : new Expr.Convert(type == Type.I64 ? ConvertOp.SIGN_EXTEND : ConvertOp.TRUNCATE, type, value);
    }
}
