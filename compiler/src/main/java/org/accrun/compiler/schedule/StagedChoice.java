package org.accrun.compiler.schedule;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.accrun.compiler.Target;
import org.accrun.compiler.analysis.Liveness;
import org.accrun.compiler.analysis.LoopScope;
import org.accrun.compiler.analysis.Touch;
import org.accrun.compiler.ir.Access;
import org.accrun.compiler.ir.Stmt;
import org.accrun.compiler.ir.Stmts;
import org.accrun.compiler.ir.Trees;
import org.accrun.compiler.ir.Var;
import org.accrun.compiler.plan.Nest;
import org.accrun.compiler.plan.Parallelism;

/** Shapes the boxes of a {@link Schedule.Staged}, where the nest is a {@link Contraction}. */
final class StagedChoice {
    private static final int MIN_TRIPS = 64;

    private final Parallelism parallelism;
    private final Target target;
    private final List<Stmt.For> order;
    private final List<Var> indices;

    StagedChoice(Parallelism parallelism, Target target, List<Stmt.For> order) {
        this.parallelism = parallelism;
        this.target = target;
        this.order = order;
        this.indices = order.stream().map(Stmt.For::index).toList();
    }

    /** The likeliest first. */
    List<Schedule> candidates(boolean wide) {
        Nest nest = parallelism.nest();
        Stmt.For top = Objects.requireNonNull(nest.top());
        if (wide
                || nest.loops().size() == order.size()
                || target.maxGroupSize() < Scheduler.GROUP_SIZE
                || !nest.scalars(top).lastValues().isEmpty()
                || !nest.member(top).inMemory().isEmpty()
                || Slant.of(nest, indices)
                        .filter(slant -> indices.indexOf(slant.outer()) > 1 || indices.indexOf(slant.inner()) > 1)
                        .isPresent()
                || !nest.pointers().stream().allMatch(parallelism::isUnaliased)
                || order.stream()
                        .limit(2)
                        .anyMatch(loop -> parallelism.scope(loop).maxTrips() < MIN_TRIPS)
                || Scheduler.iterations(parallelism, order) < 64.0 * target.units()) {
            return List.of();
        }
        Contraction contraction = Contraction.of(nest, indices).orElse(null);
        if (contraction == null
                || contraction.loads().isEmpty()
                || !parallelism.isReached(contraction.loop())
                || parallelism.scope(contraction.loop()).maxTrips() < MIN_TRIPS
                || parallelism.scope(contraction.loop()).to() > 1 << 30
                || !contraction.loads().stream()
                        .allMatch(
                                load -> nest.roots().of(load.address()).stream().allMatch(parallelism::isConstant))) {
            return List.of();
        }
        List<Schedule> found = new ArrayList<>();
        if (order.size() == 1) {
            for (int[] shape : new int[][] {{128, 1}, {64, 2}, {128, 2}, {64, 1}, {256, 1}, {32, 4}}) {
                add(contraction, List.of(new Schedule.Axis(indices.getFirst(), shape[0], 1, shape[1], 1)), 128, found);
            }
            return found;
        }
        int run = 16
                / Math.max(
                        4,
                        contraction.loads().stream()
                                .mapToInt(load -> load.type().bytes())
                                .max()
                                .orElseThrow());
        int accumulated = Trees.assigned(contraction.loop().body()).stream()
                .filter(Liveness.inputs(contraction.loop().body(), Set.of())::contains)
                .mapToInt(v -> v.type().bytes())
                .sum();
        for (int[] shape : new int[][] {
            {8, 8, 16, 16}, {8, 8, 8, 16}, {8, 8, 8, 8}, {8, 8, 16, 8}, {8, 4, 16, 16}, {4, 4, 16, 16}, {2, 2, 16, 16}
        }) {
            double boxes = Scheduler.iterations(parallelism, order) / (16.0 * shape[3] * shape[0] * shape[1]);
            if (shape[0] == 2
                    || (boxes >= 0.9 * target.units()
                            && shape[0] * shape[1] * accumulated <= 256
                            && shape[0]
                                            * shape[1]
                                            * Stmts.size(contraction.loop().body())
                                    <= 640)) {
                List<Schedule.Axis> axes = new ArrayList<>();
                for (int i = 0; i < order.size(); i++) {
                    int width = i < 2 ? Math.min(run, shape[i]) : 1;
                    axes.add(new Schedule.Axis(
                            indices.get(i),
                            i == 0 ? 16 : i == 1 ? shape[3] : 1,
                            width,
                            i < 2 ? shape[i] / width : 1,
                            width,
                            Traffic.phase(parallelism, order.get(i), width)));
                }
                add(contraction, axes, shape[2], found);
            }
        }
        return found;
    }

    private void add(Contraction contraction, List<Schedule.Axis> axes, int depth, List<Schedule> found) {
        LoopScope loop = parallelism.scope(contraction.loop());
        Set<Access> alongLoop = parallelism.footprint().touches(loop).stream()
                .filter(touch -> Traffic.isContiguous(touch, loop))
                .map(Touch::access)
                .collect(Collectors.toSet());
        Schedule.Staged staged = new Schedule.Staged(axes, depth, run(loop, axes), alongLoop);
        int bytes = contraction.loads().stream()
                .mapToInt(load -> staged.tileBytes(Contraction.axisOf(load, indices), load.type()))
                .sum();
        // Room is left for the exchange of a reduction's results.
        if (2 * bytes + 8 * 1024 <= target.groupMemoryBytes()) {
            found.add(staged);
        }
    }

    /** As many cells as a thread has side by side, if no run of so many crosses an edge. */
    private int run(LoopScope loop, List<Schedule.Axis> axes) {
        int run = axes.getFirst().width();
        boolean whole = axes.size() == 2
                && axes.getLast().width() == run
                && Stream.concat(Stream.of(loop), order.stream().map(parallelism::scope))
                        .allMatch(scope -> scope.isRectangular() && (scope.to() - scope.from()) % run == 0)
                && IntStream.range(0, axes.size())
                        .allMatch(axis -> (parallelism.scope(order.get(axis)).from()
                                                - axes.get(axis).phase())
                                        % run
                                == 0);
        return whole ? run : 1;
    }
}
