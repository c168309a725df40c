package org.accrun.compiler.schedule;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import org.accrun.compiler.Target;
import org.accrun.compiler.analysis.LoopScope;
import org.accrun.compiler.analysis.Touch;
import org.accrun.compiler.ir.Stmt;
import org.accrun.compiler.ir.Var;
import org.accrun.compiler.plan.Nest;
import org.accrun.compiler.plan.Parallelism;

/** Chooses how the cores of a CPU share a band, and in which order each walks its share. */
final class CoreChoice {
    private static final int CACHE_LINE_BYTES = 64;

    /** The most lanes that a vector of words has. Shares of a multiple of this leave no iterations over. */
    private static final int VECTOR_GRAIN = 16;

    /** Less work than this is done sooner than another core has heard of it. */
    private static final double WORK_FOR_A_CORE = 1 << 13;

    /** With this much in each, further shares cost nothing, and a core that is done takes over from a slower one. */
    private static final double WORK_FOR_A_SPARE_SHARE = 1 << 18;

    private static final int MOST_SHARES_PER_CORE = 4;

    private final Parallelism parallelism;
    private final Nest nest;
    private final Target target;

    CoreChoice(Parallelism parallelism, Target target) {
        this.parallelism = parallelism;
        this.nest = parallelism.nest();
        this.target = target;
    }

    /**
     * The schedule.
     *
     * @param band in the order of the source
     * @param byTraffic the band, with the loop last whose neighbouring iterations touch the nearest memory
     */
    Schedule.Cores choose(List<Stmt.For> band, List<Stmt.For> byTraffic, Map<Var, Scheduler.Span> spans) {
        // A thread's number belongs to a whole iteration of the loop that the user marked.
        boolean numbered = nest.asksForItsThread();
        List<Stmt.For> order = new ArrayList<>(numbered ? band.subList(0, 1) : byTraffic);
        Optional<Stmt.For> across = across(order);
        across.ifPresent(loop -> {
            order.removeIf(other -> other.index().equals(loop.index()));
            order.add(order.size() - 1, loop);
        });
        Stmt.For split = order.stream()
                .filter(loop -> trips(loop) >= 4.0 * target.units())
                .findFirst()
                .orElseGet(() -> Collections.max(order, Comparator.comparingDouble(this::trips)));
        boolean innermost = split.index().equals(order.getLast().index());
        return new Schedule.Cores(
                order.stream().map(Stmt.For::index).toList(),
                split.index(),
                innermost && !numbered && trips(split) >= 4.0 * VECTOR_GRAIN * target.units() ? VECTOR_GRAIN : 1,
                across.isPresent(),
                vectorLoops(),
                BinChoice.choose(parallelism, spans, Scheduler.iterations(parallelism, band), target),
                target.units(),
                numbered);
    }

    /** The loop along which an access is contiguous that takes a new cache line in each iteration of the innermost. */
    private Optional<Stmt.For> across(List<Stmt.For> order) {
        LoopScope inner = parallelism.scope(order.getLast());
        if (trips(order.getLast()) <= Schedule.Cores.TILE) {
            return Optional.empty();
        }
        List<Touch> jumping = parallelism.footprint().touches(inner).stream()
                .filter(touch -> Math.abs(touch.stride(inner).orElse(0)) >= CACHE_LINE_BYTES)
                .toList();
        boolean holdsLoops = nest.loops().size() > order.size();
        return order.subList(0, holdsLoops ? 0 : order.size() - 1).stream()
                .filter(loop ->
                        jumping.stream().anyMatch(touch -> Traffic.isContiguous(touch, parallelism.scope(loop))))
                .findFirst();
    }

    private Set<Var> vectorLoops() {
        Set<Var> loops = new HashSet<>();
        for (Nest.Member member : nest.loops()) {
            if (member.loop() instanceof Stmt.For loop
                    && parallelism.isParallel(loop)
                    && Scheduler.passesOnlyReductions(member)) {
                loops.add(loop.index());
            }
        }
        if (parallelism.worksInCopies()) {
            loops.remove(Objects.requireNonNull(nest.top()).index());
        }
        return loops;
    }

    /** Into how many shares to cut the loop that is split. */
    long shares(Schedule.Cores schedule) {
        double work = isWorkKnown() ? parallelism.footprint().work() : Double.POSITIVE_INFINITY;
        int cores = target.units();
        boolean ownCopies = !schedule.bins().isEmpty()
                || nest.loops().stream().anyMatch(member -> !member.inMemory().isEmpty());
        // The host combines a result from each share, which spare shares repay only if iterations differ in length.
        boolean fewest = ownCopies || cores == 1 || (!nest.outputs().isEmpty() && isRegular());
        double wanted = work < WORK_FOR_A_CORE * cores
                ? Math.ceil(work / WORK_FOR_A_CORE)
                : fewest
                        ? cores
                        : cores
                                * Math.clamp(
                                        Math.floor(work / WORK_FOR_A_SPARE_SHARE / cores), 1, MOST_SHARES_PER_CORE);
        return (long) Math.max(1, Math.min(wanted, trips(nest.loop(schedule.split()))));
    }

    private boolean isRegular() {
        return allLoops(LoopScope::isRectangular);
    }

    private boolean isWorkKnown() {
        return allLoops(LoopScope::hasKnownTrips);
    }

    private boolean allLoops(Predicate<LoopScope> test) {
        return nest.functions().isEmpty()
                && nest.loops().stream()
                        .allMatch(member -> member.loop() instanceof Stmt.For loop
                                && (!parallelism.isReached(loop) || test.test(parallelism.scope(loop))));
    }

    private double trips(Stmt.For loop) {
        return parallelism.scope(loop).maxTrips();
    }
}
