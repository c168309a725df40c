package org.accrun.multicore;

import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.accrun.compiler.ir.BinaryOp;
import org.accrun.compiler.ir.ConvertOp;
import org.accrun.compiler.ir.Expr;
import org.accrun.compiler.ir.Exprs;
import org.accrun.compiler.ir.Reduction;
import org.accrun.compiler.ir.Stmt;
import org.accrun.compiler.ir.Trees;
import org.accrun.compiler.ir.Type;
import org.accrun.compiler.ir.Var;
import org.jspecify.annotations.Nullable;

/**
 * Decides whether a marked loop can run a vector of iterations at a time. It admits only what HotSpot turns into vector
 * instructions, since anything else in the Vector API is far slower than scalar code.
 */
final class VectorPlan {
    static final int MAX_REDUCTIONS = 8;

    /** Past some size HotSpot stops inlining the API, and vectors become objects. */
    private static final int MAX_OPERATIONS = 120;

    private static final int MAX_NODES = 800;
    private static final int MAX_INPUTS = 100;
    /** Processors with smaller vectors cannot mask a load, and lack operations on half a vector. */
    private static final int FULL_FEATURED_BYTES = 32;

    private static final int SMALLEST_VECTOR_BYTES = 8;

    private final Stmt.For loop;
    private final int vectorBytes;
    private final Map<Var, BinaryOp> reductions;
    private final Strides strides;
    private final Set<Integer> widths = new HashSet<>();
    private int operations;
    private boolean diverges;
    private boolean mayGather;
    private boolean accessesNarrow;

    private VectorPlan(Stmt.For loop, Map<Var, BinaryOp> reductions, int vectorBytes) {
        this.loop = loop;
        this.vectorBytes = vectorBytes;
        this.reductions = reductions;
        this.strides = new Strides(loop, reductions.keySet());
    }

    static Optional<VectorPlan> of(Stmt.For loop, int vectorBytes) {
        if (!loop.source().isIndependent() || !Exprs.isConstant(loop.step(), 1) || nodes(loop) > MAX_NODES) {
            return Optional.empty();
        }
        Map<Var, BinaryOp> reductions = new LinkedHashMap<>();
        for (Reduction reduction : loop.source().reductions()) {
            BinaryOp op = combiner(reduction.operator());
            if (op == null || !(reduction instanceof Reduction.InVariables variables)) {
                return Optional.empty();
            }
            reductions.put(variables.parts().getFirst(), op);
        }
        reductions.keySet().retainAll(Trees.assigned(loop.body()));
        return Optional.of(new VectorPlan(loop, reductions, vectorBytes)).filter(VectorPlan::isFeasible);
    }

    private static @Nullable BinaryOp combiner(Reduction.Operator operator) {
        return switch (operator) {
            case COMPLEX_MUL, LOGICAL_AND, LOGICAL_OR -> null;
            default -> BinaryOp.valueOf(operator.name());
        };
    }

    /** The size of the body, counted only a little past the limit. */
    static int nodes(Stmt.For loop) {
        int[] nodes = {0};
        Trees.any(loop.body(), stmt -> {
            Trees.expressions(stmt).forEach(expr -> Trees.visit(expr, _ -> nodes[0]++));
            return nodes[0] > MAX_NODES;
        });
        return nodes[0];
    }

    Stmt.For loop() {
        return loop;
    }

    Strides strides() {
        return strides;
    }

    Map<Var, BinaryOp> reductions() {
        return reductions;
    }

    /** The size of the widest element, which fills a vector. */
    int elementBytes() {
        return Collections.max(widths);
    }

    int lanes() {
        return vectorBytes / elementBytes();
    }

    /** The variables whose values come from before the loop. */
    List<Var> inputs() {
        Set<Var> inputs = new LinkedHashSet<>(Trees.read(loop.body()));
        inputs.removeAll(Trees.assigned(List.of(loop)));
        inputs.addAll(reductions.keySet());
        return List.copyOf(inputs);
    }

    private boolean isFeasible() {
        return reductions.size() <= MAX_REDUCTIONS
                && reductions.keySet().stream()
                        .allMatch(variable -> variable.type() != Type.BOOL && holds(variable.type()))
                && admits(loop.body(), false)
                && !widths.isEmpty()
                && ((widths.size() == 1 && !diverges) || vectorBytes >= FULL_FEATURED_BYTES)
                // Before AVX-512, only loads and stores of words can be masked.
                && !(diverges && accessesNarrow)
                && Collections.min(widths) * lanes() >= SMALLEST_VECTOR_BYTES
                && operations <= MAX_OPERATIONS
                && inputs().size() <= MAX_INPUTS;
    }

    private boolean admits(List<Stmt> body, boolean masked) {
        // Lanes that lie apart are moved one at a time, which pays only beside an inner loop.
        boolean besideLoop = !masked && Trees.any(body, Stmt.For.class::isInstance);
        return body.stream().allMatch(stmt -> {
            mayGather = besideLoop;
            return admits(stmt, masked);
        });
    }

    private boolean admits(Stmt stmt, boolean masked) {
        return switch (stmt) {
            case Stmt.Assign s -> strides.of(s.target()).isPresent() || admits(s.value());
            // What every iteration writes in one place is its thread's own, such as a local array. Lanes would share
            // it.
            case Stmt.Store s ->
                !strides.isInvariant(s.address())
                        && isReachable(s.address(), s.value().type())
                        && admits(s.value());
            case Stmt.If s -> {
                boolean varies = !strides.isInvariant(s.condition());
                diverges |= varies;
                yield (!varies || admits(s.condition()))
                        && admits(s.then(), masked || varies)
                        && admits(s.otherwise(), masked || varies);
            }
            case Stmt.For s ->
                !masked
                        && Stream.of(s.index(), s.from(), s.to(), s.step()).allMatch(strides::isInvariant)
                        && admits(s.body(), false);
            default -> false;
        };
    }

    private boolean isReachable(Expr address, Type type) {
        // An access takes HotSpot several times the nodes of an operator.
        operations += strides.hasStep(address, type.bytes()) ? 2 : 6;
        accessesNarrow |= type.bytes() < 4;
        return strides.hasStep(address, type.bytes())
                || (mayGather && strides.of(address).isPresent());
    }

    private boolean holds(Type type) {
        if (type != Type.BOOL) {
            widths.add(type.bytes());
        }
        return !type.isPointer();
    }

    /** Whether the value can be had as a vector. */
    private boolean admits(Expr expr) {
        if (!holds(expr.type())) {
            return false;
        }
        if (expr instanceof Var || strides.of(expr).isPresent()) {
            return true;
        }
        operations++;
        if (expr instanceof Expr.Load load) {
            return isReachable(load.address(), load.type());
        }
        boolean available =
                switch (expr) {
                    case Expr.Binary e -> VectorCalls.operator(e.op()) != null;
                    case Expr.Compare e -> e.left().type() != Type.BOOL;
                    case Expr.Convert e ->
                        VectorCalls.conversion(e) != null
                                || (e.op() == ConvertOp.ZERO_EXTEND && e.value().type() == Type.BOOL);
                    case Expr.Select e -> e.type() != Type.BOOL;
                    case Expr.Apply e -> VectorCalls.operator(e.function()) != null;
                    default -> false;
                };
        return available && Trees.operands(expr).stream().allMatch(this::admits);
    }
}
