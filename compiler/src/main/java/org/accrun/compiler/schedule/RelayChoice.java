package org.accrun.compiler.schedule;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.OptionalLong;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.accrun.compiler.Target;
import org.accrun.compiler.analysis.LoopScope;
import org.accrun.compiler.analysis.Touch;
import org.accrun.compiler.ir.Exprs;
import org.accrun.compiler.ir.Kernel;
import org.accrun.compiler.ir.Stmt;
import org.accrun.compiler.ir.Stmts;
import org.accrun.compiler.ir.Trees;
import org.accrun.compiler.ir.Var;
import org.accrun.compiler.pass.Locations;
import org.accrun.compiler.plan.Nest;
import org.accrun.compiler.plan.Parallelism;

/** Shapes the boxes of a {@link Schedule.Relayed}, for a band of few iterations that each run a long loop in order. */
final class RelayChoice {
    private static final int GROUP_SIZE = 512;
    private static final int MOST_STATEMENTS = 300;

    /** What the threads that work ahead can pass on for a step. */
    private static final int MOST_PASSED = 5;

    private static final int LEAST_TRIPS = 16;
    private static final int LONG_TRIPS = 128;

    /** With more iterations than this for each unit, their own threads hide enough of memory's latency. */
    private static final int FEW_ITERATIONS = 48;

    private static final int MOST_ITERATIONS = 1 << 15;
    private static final int LINE_BYTES = 64;

    private final Parallelism parallelism;
    private final Target target;
    private final List<Stmt.For> order;
    private final double items;
    private final List<Stmt.For> loops;

    RelayChoice(Parallelism parallelism, Target target, List<Stmt.For> order) {
        this.parallelism = parallelism;
        this.target = target;
        this.order = order;
        this.items = Scheduler.iterations(parallelism, order);
        this.loops = relayedLoops();
    }

    /** Those in which the owner would wait for no load. */
    private List<Stmt.For> relayedLoops() {
        Nest nest = parallelism.nest();
        List<Var> band = order.stream().map(Stmt.For::index).toList();
        List<Stmt> point = Band.point(nest, band);
        if (items > MOST_ITERATIONS
                || target.maxGroupSize() < Scheduler.GROUP_SIZE
                || parallelism.worksInCopies()
                || Stmts.size(point) > MOST_STATEMENTS
                || !Band.isPlain(point)
                || point.stream().noneMatch(stmt -> stmt instanceof Stmt.For loop && trips(loop) >= LEAST_TRIPS)) {
            return List.of();
        }
        List<Kernel.Parameter> pointers = nest.pointers().stream()
                .map(root -> new Kernel.Parameter(root, 1, !nest.writes(root), parallelism.isUnaliased(root)))
                .toList();
        return Relay.of(
                        point,
                        band,
                        Set.copyOf(nest.outputs()),
                        body -> Locations.of(body, pointers),
                        target,
                        nest.names())
                .splits()
                .stream()
                .filter(split -> trips(split.loop()) >= LEAST_TRIPS
                        && split.passed().size() <= MOST_PASSED
                        && !Trees.any(
                                split.inOrder(),
                                stmt -> Trees.expressions(stmt).stream().anyMatch(Exprs::loads)))
                .map(Relay.Split::loop)
                .toList();
    }

    private double trips(Stmt.For loop) {
        return parallelism.isReached(loop) && parallelism.scope(loop).hasKnownTrips()
                ? parallelism.scope(loop).maxTrips()
                : 0;
    }

    /** Whether it is likely to beat one thread for each iteration. */
    boolean isPreferred() {
        return items <= (double) FEW_ITERATIONS * target.units()
                && loops.stream().anyMatch(loop -> trips(loop) >= LONG_TRIPS);
    }

    /** The likeliest first. */
    List<Schedule> candidates(boolean wide) {
        int likeliest =
                Math.max(8, Scheduler.powerOfTwoAtLeast(items / Math.max(1, target.units()), Schedule.Relayed.OWNERS));
        return loops.isEmpty()
                ? List.of()
                : Stream.of(likeliest, likeliest == 16 ? 32 : 16)
                        .map(places -> shape(places, wide))
                        .toList();
    }

    private Schedule shape(int places, boolean wide) {
        List<Schedule.Axis> axes = new ArrayList<>();
        int left = places;
        for (Stmt.For loop : order) {
            int threads = axes.size() == order.size() - 1
                    ? left
                    : Scheduler.powerOfTwoAtLeast(parallelism.scope(loop).maxTrips(), left);
            axes.add(
                    new Schedule.Axis(loop.index(), threads, 1, 1, threads, Traffic.phase(parallelism, loop, threads)));
            left /= threads;
        }
        int groupSize = Math.min(GROUP_SIZE, Integer.highestOneBit(target.maxGroupSize()));
        int helpers = (groupSize - Schedule.Relayed.OWNERS) / places;
        int run = IntStream.rangeClosed(1, Math.min(helpers, Schedule.Relayed.OWNERS))
                .filter(each -> helpers % each == 0)
                .boxed()
                .min(Comparator.comparingDouble(this::lines))
                .orElseThrow();
        return new Schedule.Relayed(axes, groupSize, run, wide);
    }

    /** How many lines of the cache the loads of a warp touch, if it takes so many steps of each of its iterations. */
    private double lines(int run) {
        LoopScope across = parallelism.scope(order.getFirst());
        return loops.stream()
                .map(parallelism::scope)
                .flatMapToDouble(along -> parallelism.footprint().touches(along).stream()
                        .filter(touch -> touch.kind() == Touch.Kind.READ)
                        .mapToDouble(touch -> lines(touch.stride(along), run)
                                * lines(touch.stride(across), (double) Schedule.Relayed.OWNERS / run)))
                .sum();
    }

    private static double lines(OptionalLong stride, double count) {
        return Math.clamp(count * Math.abs((double) stride.orElse(LINE_BYTES)) / LINE_BYTES, 1, count);
    }
}
