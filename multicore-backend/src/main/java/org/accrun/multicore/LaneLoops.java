package org.accrun.multicore;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.IntBinaryOperator;
import java.util.stream.Stream;
import org.accrun.compiler.emit.jvm.Exposure;
import org.accrun.compiler.ir.Expr;
import org.accrun.compiler.ir.Exprs;
import org.accrun.compiler.ir.Kernel;
import org.accrun.compiler.ir.LoopDirective;
import org.accrun.compiler.ir.LoopSource;
import org.accrun.compiler.ir.Names;
import org.accrun.compiler.ir.Reduction;
import org.accrun.compiler.ir.Stmt;
import org.accrun.compiler.ir.Stmts;
import org.accrun.compiler.ir.Trees;
import org.accrun.compiler.ir.Type;
import org.accrun.compiler.ir.Var;

/**
 * Prepares a kernel's marked loops for a C compiler, which vectorises only an innermost loop, and only if it can tell that the
 * iterations do not meet. A loop that gets the level {@code vector} here is one of which the compiler is told so.
 */
final class LaneLoops {
    /** An access counts so many times as much for each loop around it. */
    private static final int LOOP_WEIGHT = 8;

    private static final int FEWEST_TRIPS = 8;

    private final Names names;
    private final Map<Var, Integer> reads;
    private final List<Kernel.Array> arrays;

    /** The weights of a loop's accesses, by how neighbouring iterations lie. Where it has inner loops, only those in them count. */
    private static final class Accesses {
        double same;
        double contiguous;
        double scattered;
        boolean storesMayMeet;
        boolean storesInOnePlace;
    }

    private LaneLoops(Kernel kernel, List<Stmt> body) {
        List<Var> given = new ArrayList<>();
        kernel.parameters().forEach(parameter -> given.add(parameter.variable()));
        kernel.arrays().forEach(array -> given.add(array.pointer()));
        this.names = Names.after(body, given);
        this.reads = Stmts.readCounts(body);
        this.arrays = new ArrayList<>(kernel.arrays());
    }

    static Kernel apply(Kernel kernel) {
        List<Stmt> hoisted = InvariantLoads.hoist(kernel.body());
        LaneLoops loops = new LaneLoops(kernel, hoisted);
        List<Stmt> body = Trees.rewrite(
                hoisted,
                stmt -> List.of(stmt instanceof Stmt.For loop && isCandidate(loop) ? loops.prepare(loop) : stmt));
        return kernel.withArrays(loops.arrays).withBody(body);
    }

    private static boolean isCandidate(Stmt.For loop) {
        return loop.source().isIndependent()
                && Exprs.isConstant(loop.step(), 1)
                && !(loop.from() instanceof Expr.Const from
                        && loop.to() instanceof Expr.Const to
                        && to.bits() - from.bits() < FEWEST_TRIPS)
                && !Stmts.jumpsOut(loop.body())
                && !Trees.any(loop.body(), stmt -> Stmts.hasEffect(stmt) && !(stmt instanceof Stmt.Store));
    }

    private Stmt prepare(Stmt.For loop) {
        Set<Var> reduced = new HashSet<>();
        loop.source().reductions().forEach(reduction -> {
            if (reduction instanceof Reduction.InVariables variables) {
                reduced.addAll(variables.parts());
            }
        });
        Accesses accesses = new Accesses();
        Uniformity uniformity = new Uniformity(loop, reduced);
        boolean innermost = !Trees.any(loop.body(), Stmts::isLoop);
        weigh(
                loop.body(),
                innermost ? 1 : 0,
                new Strides(loop, reduced, variable -> !uniformity.varies(variable)),
                accesses);
        if (accesses.storesInOnePlace) {
            return loop;
        }
        // A vector takes every branch, and clang vectorises a loop that it is told of whatever that costs.
        boolean branches = size(loop.body(), uniformity, Integer::sum) > 2 * size(loop.body(), uniformity, Math::max);
        LoopSource vector = accesses.storesMayMeet || branches ? loop.source() : asVector(loop.source());
        if (innermost) {
            return accesses.scattered > accesses.same + accesses.contiguous ? loop : Trees.mapSource(loop, _ -> vector);
        }
        return 2 * accesses.scattered > accesses.contiguous || !keepsItsVariables(loop, reduced)
                ? loop
                : SunkLoop.of(loop, vector, reduced, uniformity, names, arrays).orElse(loop);
    }

    /** Whether nothing but its reductions passes from one iteration to the next, or out of the loop. */
    private boolean keepsItsVariables(Stmt.For loop, Set<Var> reduced) {
        Set<Var> own = new HashSet<>(Trees.assigned(loop.body()));
        own.removeAll(reduced);
        Map<Var, Integer> inside = Stmts.readCounts(loop.body());
        return Collections.disjoint(Exposure.of(loop.body()), own)
                && Stream.concat(own.stream(), Stream.of(loop.index()))
                        .allMatch(variable -> reads.getOrDefault(variable, 0) <= inside.getOrDefault(variable, 0));
    }

    /** The number of operations, with {@code both} for the two sides of a branch at which iterations part. */
    private static int size(List<Stmt> body, Uniformity uniformity, IntBinaryOperator both) {
        int total = 0;
        for (Stmt stmt : body) {
            total += Trees.expressions(stmt).stream().mapToInt(Exprs::size).sum()
                    + Trees.bodies(stmt).stream()
                            .mapToInt(inner -> size(inner, uniformity, both))
                            .reduce(0, uniformity.isUniform(stmt) ? Math::max : both);
        }
        return total;
    }

    private static void weigh(List<Stmt> body, double weight, Strides strides, Accesses accesses) {
        for (Stmt stmt : body) {
            Trees.expressions(stmt)
                    .forEach(expr -> Trees.visit(expr, node -> {
                        if (node instanceof Expr.Load load) {
                            count(load.address(), load.type(), weight, strides, accesses);
                        }
                    }));
            if (stmt instanceof Stmt.Store store) {
                count(store.address(), store.value().type(), weight, strides, accesses);
                accesses.storesInOnePlace |= strides.isInvariant(store.address());
                accesses.storesMayMeet |= strides.of(store.address()).isEmpty();
            }
            Trees.bodies(stmt)
                    .forEach(inner -> weigh(
                            inner, Stmts.isLoop(stmt) ? Math.max(1, weight * LOOP_WEIGHT) : weight, strides, accesses));
        }
    }

    private static void count(Expr address, Type type, double weight, Strides strides, Accesses accesses) {
        if (strides.isInvariant(address)) {
            accesses.same += weight;
        } else if (strides.hasStep(address, type.bytes())) {
            accesses.contiguous += weight;
        } else {
            accesses.scattered += weight;
        }
    }

    private static LoopSource asVector(LoopSource source) {
        return new LoopSource(
                source.position(),
                new LoopDirective(
                        LoopDirective.Mode.INDEPENDENT,
                        Set.of(LoopDirective.Level.VECTOR),
                        1,
                        1,
                        List.of(),
                        source.reductions()));
    }
}
