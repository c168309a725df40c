package org.accrun.runtime.launch;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.accrun.compiler.analysis.Footprint;
import org.accrun.compiler.analysis.Overlap;
import org.accrun.compiler.ir.Kernel;
import org.accrun.compiler.ir.Stmt;
import org.accrun.compiler.ir.Var;
import org.accrun.compiler.lower.KernelBuilder;
import org.accrun.compiler.lower.Specialisation;
import org.accrun.compiler.plan.Nest;
import org.accrun.compiler.plan.Parallelism;
import org.accrun.compiler.schedule.Schedule;
import org.accrun.compiler.schedule.Scheduler;
import org.accrun.compiler.schedule.Verdicts;
import org.accrun.runtime.device.Device;
import org.jspecify.annotations.Nullable;

/**
 * Launches one nest on one device. The nest is analysed for each set of sizes that it is launched with, and compiled for
 * each specialisation that those lead to.
 */
final class NestLauncher {
    /** How a launch ended. */
    enum Outcome {
        DONE,
        /** Nothing ran: the host should run the outer loop. */
        HOST_LOOP,
        /** Nothing ran: the parts of the outer loop should be launched in turn. */
        DISTRIBUTE,
        /** Nothing ran: each member of an object needs a pointer of its own. */
        APART,
        /** Nothing ran: the nest's assumptions do not hold. */
        ASSUMPTION_BROKEN
    }

    private static final int REMEMBERED = 32;

    /** With less work than this, a launch takes about as long whatever its schedule. */
    private static final double WORTH_TUNING = 2e7;

    /** The analysis for one set of steering values. */
    @SuppressWarnings("ArrayRecordComponent") // Never compared.
    private record Sizes(
            long[] steering,
            Parallelism parallelism,
            NestPointers.Extents extents,
            RowCheck rows,
            Scheduler disjoint,
            @Nullable Verdicts hostLoop,
            List<Choice> choices) {
        Footprint footprint() {
            return parallelism.footprint();
        }
    }

    /** What to do for one arrangement of the pointers. */
    private record Choice(List<Overlap> overlaps, long misaligned, Course course) {}

    private sealed interface Course {}

    private record Run(Tuner tuner) implements Course {}

    private record LeaveToHost(Verdicts verdicts) implements Course {}

    private record GiveUp(Outcome outcome) implements Course {}

    private final Nest nest;
    private final boolean drivable;
    private final Device device;
    private final Frame frame;
    private final NestPointers pointers;
    private final EvenRows evenRows;
    private final List<Sizes> seen = new ArrayList<>();
    private final Map<Specialisation, Variant> variants = new HashMap<>();

    /** The steering inputs that have had one value in every launch so far. */
    private final Map<Var, Long> stable = new HashMap<>();

    /** The latest full analysis, whose kernels fold in only what is still stable. Sizes that drift share its choices. */
    private @Nullable Sizes model;

    private @Nullable Verdicts told;
    private double work;

    /** {@code resolved} are the pointers of the nest that this one stands in for, if it does. */
    NestLauncher(Nest nest, boolean drivable, Device device, Frame frame, @Nullable NestPointers resolved) {
        this.nest = nest;
        this.drivable = drivable;
        this.device = device;
        this.frame = frame;
        this.pointers = new NestPointers(nest, frame, resolved);
        this.evenRows = new EvenRows(nest, pointers, frame);
    }

    Outcome launch(Launch launch) {
        Sizes sizes = sizes(launch);
        if (sizes.hostLoop() != null) {
            tell(sizes.hostLoop(), launch);
            return Outcome.HOST_LOOP;
        }
        work = sizes.footprint().work();
        pointers.bind(sizes.extents());
        if (pointers.anyIsScattered(launch)) {
            return Outcome.APART;
        }
        if (sizes.parallelism().breaksAssumption() || pointers.breaksAssumption(sizes.extents(), false, launch)) {
            return Outcome.ASSUMPTION_BROKEN;
        }
        if (nest.top() instanceof Stmt.For top && sizes.footprint().loop(top.index()) == null) {
            return Outcome.DONE;
        }
        pointers.resolve(sizes.extents(), launch);
        if (pointers.breaksAssumption(sizes.extents(), true, launch)) {
            return Outcome.ASSUMPTION_BROKEN;
        }
        switch (choice(sizes, launch).course()) {
            case Run(Tuner tuner) -> {
                if (!evenRows.launch(sizes.footprint(), launch)) {
                    tell(tuner.next(launch).verdicts(), launch);
                    tuner.launch(sizes.parallelism(), launch);
                }
                return Outcome.DONE;
            }
            case LeaveToHost(Verdicts verdicts) -> {
                tell(verdicts, launch);
                return Outcome.HOST_LOOP;
            }
            case GiveUp(Outcome outcome) -> {
                return outcome;
            }
        }
    }

    /** Roughly how many operations the last launch had. */
    double work() {
        return work;
    }

    @SuppressWarnings("ReferenceEquality") // Only a repetition of the very same verdicts is to be skipped, and cheaply.
    private void tell(Verdicts verdicts, Launch launch) {
        if (verdicts != told) {
            told = verdicts;
            verdicts.loops().forEach(launch::verdict);
            verdicts.messages().forEach(launch::tell);
        }
    }

    private Sizes sizes(Launch launch) {
        for (int i = seen.size() - 1; i >= 0; i--) {
            if (matches(seen.get(i).steering())) {
                return seen.get(i);
            }
        }
        long[] steering = nest.steering().stream().mapToLong(frame::get).toArray();
        if (seen.isEmpty()) {
            nest.steering().forEach(input -> stable.put(input, frame.get(input)));
        }
        if (stable.entrySet().removeIf(entry -> entry.getValue() != frame.get(entry.getKey()))) {
            model = null;
        }
        Footprint footprint = nest.footprint(steering);
        Parallelism parallelism = new Parallelism(nest, footprint, List.of(), gangPrivate(launch));
        if (model != null
                && launch.privateSections().isEmpty()
                && model.disjoint().suits(footprint)) {
            return remember(
                    seen,
                    new Sizes(
                            steering,
                            parallelism,
                            pointers.extents(footprint, steering),
                            new RowCheck(parallelism),
                            model.disjoint(),
                            null,
                            model.choices()));
        }

        Scheduler scheduler = new Scheduler(parallelism, device.target());
        Verdicts hostLoop = drivable && scheduler.prefersHostLoop() ? Verdicts.ofHostLoop(parallelism) : null;
        model = new Sizes(
                steering,
                parallelism,
                pointers.extents(footprint, steering),
                new RowCheck(parallelism),
                scheduler,
                hostLoop,
                new ArrayList<>());
        return remember(seen, model);
    }

    private Set<Var> gangPrivate(Launch launch) {
        return pointers.roots().stream()
                .filter(root -> pointers.privateSection(root, launch) != null)
                .collect(Collectors.toSet());
    }

    private boolean matches(long[] steering) {
        for (int i = 0; i < steering.length; i++) {
            if (steering[i] != frame.get(nest.steering().get(i))) {
                return false;
            }
        }
        return true;
    }

    private static <T> T remember(List<T> recent, T item) {
        if (recent.size() == REMEMBERED) {
            recent.removeFirst();
        }
        recent.add(item);
        return item;
    }

    private Choice choice(Sizes sizes, Launch launch) {
        List<Overlap> overlaps = pointers.overlaps(sizes.extents());
        if (overlaps.isEmpty() && sizes.rows().mayOverlap(pointers, sizes.extents(), frame, launch)) {
            overlaps = List.of(Overlap.ROWS);
        }
        long misaligned = pointers.misaligned();
        for (int i = 0; i < sizes.choices().size(); i++) {
            Choice choice = sizes.choices().get(i);
            if (choice.misaligned() == misaligned && choice.overlaps().equals(overlaps)) {
                return choice;
            }
        }
        return remember(sizes.choices(), new Choice(overlaps, misaligned, choose(sizes, overlaps, misaligned, launch)));
    }

    private Course choose(Sizes sizes, List<Overlap> overlaps, long misaligned, Launch launch) {
        Scheduler scheduler = overlaps.isEmpty()
                ? sizes.disjoint()
                : new Scheduler(
                        new Parallelism(nest, sizes.footprint(), overlaps, gangPrivate(launch)), device.target());
        Parallelism parallelism = scheduler.parallelism();
        if (drivable && scheduler.prefersHostLoop()) {
            return new LeaveToHost(Verdicts.ofHostLoop(parallelism));
        }
        if (parallelism.breaksAssumption()
                || overlaps.stream()
                        .anyMatch(overlap -> nest.assumptions().unaliased().contains(overlap.first())
                                || nest.assumptions().unaliased().contains(overlap.second()))) {
            return new GiveUp(Outcome.ASSUMPTION_BROKEN);
        }
        if (scheduler.prefersDistribution()) {
            return new GiveUp(Outcome.DISTRIBUTE);
        }
        // Iterations that work in the same elements of a gang's private array are meant for different gangs.
        List<Var> privateRoots = pointers.roots().stream()
                .filter(root -> nest.writes(root)
                        && pointers.privateSection(root, launch) != null
                        && scheduler.sharesBetweenGangs(root))
                .toList();
        Map<Var, Long> constants = Map.copyOf(stable);
        List<Kernel.Parameter> traits = pointers.traits(parallelism, misaligned);
        Tuning tuning = launch.tuning();
        boolean tunable = tuning.mode() != Tuning.Mode.OFF
                && constants.size() == nest.steering().size()
                && sizes.footprint().work() >= WORTH_TUNING
                && (device.info().gpu() || tuning.mode() == Tuning.Mode.NOW);
        Function<Scheduler, List<Schedule>> legal =
                of -> of.candidates(!privateRoots.isEmpty(), pointers.spans(sizes.extents()));
        List<Schedule> candidates = AnySchedule.isWanted()
                ? List.of(AnySchedule.pick(parallelism, device.target(), legal))
                : launch.choose(scheduler, legal.apply(scheduler));
        return new Run(new Tuner(
                directed(candidates, sizes, launch),
                (schedule, current) -> new Tuner.Option(
                        schedule,
                        variant(new Specialisation(schedule, constants, traits, privateRoots), current),
                        scheduler.groups(schedule),
                        parallelism,
                        Verdicts.of(parallelism, schedule)),
                tunable ? new RememberedSchedule(tuning.directory(), device.info(), nest, sizes.steering()) : null,
                tuning.mode()));
    }

    /**
     * A large nest runs against the direction of the one before it, and so starts on the data that is still in the GPU's
     * cache. One with results always runs forwards, which keeps their bits.
     */
    private List<Schedule> directed(List<Schedule> candidates, Sizes sizes, Launch launch) {
        if (!device.info().gpu() || sizes.footprint().work() < WORTH_TUNING) {
            return candidates;
        }
        boolean reversible = nest.outputs().isEmpty() && candidates.getFirst() instanceof Schedule.Tiles;
        return !launch.turn(reversible)
                ? candidates
                : candidates.stream()
                        .map(schedule -> schedule instanceof Schedule.Tiles tiles ? tiles.reversed() : schedule)
                        .toList();
    }

    private Variant variant(Specialisation specialisation, Launch launch) {
        return variants.computeIfAbsent(
                specialisation,
                _ -> new Variant(KernelBuilder.build(nest, specialisation, device.target()), pointers, frame, launch));
    }
}
