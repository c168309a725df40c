package org.accrun.runtime.launch;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.accrun.compiler.analysis.Footprint;
import org.accrun.compiler.analysis.Overlap;
import org.accrun.compiler.interpret.Frame;
import org.accrun.compiler.ir.Kernel;
import org.accrun.compiler.ir.Var;
import org.accrun.compiler.launch.Grid;
import org.accrun.compiler.launch.Proof;
import org.accrun.compiler.lower.KernelBuilder;
import org.accrun.compiler.lower.Specialisation;
import org.accrun.compiler.plan.Nest;
import org.accrun.compiler.plan.Parallelism;
import org.accrun.compiler.schedule.Reuse;
import org.accrun.compiler.schedule.Schedule;
import org.accrun.compiler.schedule.Scheduler;
import org.accrun.compiler.schedule.Verdicts;
import org.accrun.runtime.device.Device;

/** Decides what a launch of one nest does, for each way in which its pointers lie, and keeps the kernels for that. */
final class Courses {
    private static final int REMEMBERED = 32;

    /** With less work than this, a launch takes about as long whatever its schedule. */
    private static final double WORTH_TUNING = 2e7;

    /** What to do. */
    sealed interface Course {}

    record Run(Tuner tuner) implements Course {}

    record LeaveToHost(Verdicts verdicts) implements Course {}

    record GiveUp(NestLauncher.Outcome outcome) implements Course {}

    /** With these overlaps, the proof says less than an analysis of the launch alone would. */
    record Narrow() implements Course {}

    /** The course for one arrangement of the pointers. An overlap may be at any distance. */
    record Choice(List<Overlap> overlaps, long misaligned, Course course) {}

    private final Nest nest;
    private final boolean drivable;
    private final Device device;
    private final Frame frame;
    private final NestPointers pointers;
    private final Analyses analyses;
    private final Reuse reuse = new Reuse();
    private final Map<Specialisation, Variant> variants = new HashMap<>();

    /** The pointers that the first launch had unaligned, and those that any launch has had so which differed from it. */
    private long firstMisaligned;

    private long everMisaligned;
    private boolean launched;

    /** Whether the course that is being chosen runs backwards. */
    private boolean turned;

    private final Journal journal;

    Courses(
            Nest nest,
            boolean drivable,
            Device device,
            Frame frame,
            NestPointers pointers,
            Analyses analyses,
            Journal journal) {
        this.journal = journal;
        this.nest = nest;
        this.drivable = drivable;
        this.device = device;
        this.frame = frame;
        this.pointers = pointers;
        this.analyses = analyses;
    }

    /** The pointers are resolved. */
    Course find(Analysis analysis, Launch launch) {
        List<Overlap> overlaps = pointers.overlaps(analysis.extents);
        boolean rows = overlaps.isEmpty() && analysis.rows.mayOverlap(pointers, analysis.extents, frame, launch);
        return find(analysis, rows ? List.of(Overlap.ROWS) : overlaps, launch);
    }

    /** Chooses a course as an earlier run did, and starts to compile its kernels. */
    void repeat(Precedent precedent, Foresight foresight) {
        int count = nest.steering().size();
        Analysis analysis = analyses.recall(precedent.numbers().getFirst(), precedent.part(3, count));
        pointers.suppose(precedent.part(3 + count, precedent.numbers().size() - 3 - count));
        foresight.turned = precedent.flag(2);
        List<Overlap> overlaps = precedent.flag(1) ? List.of(Overlap.ROWS) : pointers.overlaps(analysis.extents);
        if (find(analysis, overlaps, foresight) instanceof Run(Tuner tuner)) {
            tuner.foresee(foresight);
        }
    }

    private Course find(Analysis analysis, List<Overlap> overlaps, Planning launch) {
        long misaligned = misaligned();
        List<Choice> choices = analysis.choices;
        for (int i = 0; i < choices.size(); i++) {
            if (choices.get(i).misaligned == misaligned && includes(choices.get(i).overlaps, overlaps)) {
                return choices.get(i).course;
            }
        }
        if (choices.size() == REMEMBERED) {
            choices.removeFirst();
        }
        List<Overlap> general = choices.isEmpty() ? overlaps : generalised(overlaps, analysis, launch);
        turned = false;
        choices.add(new Choice(general, misaligned, choose(analysis, general, misaligned, launch)));
        long[] head = {analysis.number, overlaps.contains(Overlap.ROWS) ? 1 : 0, turned ? 1 : 0};
        journal.note(Precedent.Kind.CHOOSE, head, analyses.values(), pointers.places());
        return choices.getLast().course;
    }

    /** Pointers that move through an array would otherwise make a kernel for each combination of their alignments. */
    private long misaligned() {
        long mask = pointers.misaligned();
        firstMisaligned = launched ? firstMisaligned : mask;
        launched = true;
        if (mask == firstMisaligned || mask == 0) {
            return mask;
        }
        everMisaligned |= mask;
        return everMisaligned;
    }

    private static boolean includes(List<Overlap> known, List<Overlap> found) {
        if (known.size() != found.size()) {
            return false;
        }
        for (int i = 0; i < known.size(); i++) {
            Overlap a = known.get(i);
            Overlap b = found.get(i);
            if (!a.first().equals(b.first())
                    || !a.second().equals(b.second())
                    || (a.distance() != b.distance() && a.distance() != Overlap.ANY_DISTANCE)) {
                return false;
            }
        }
        return true;
    }

    /** The overlaps at any distance, if that costs no loop its threads. */
    private List<Overlap> generalised(List<Overlap> overlaps, Analysis analysis, Planning launch) {
        List<Overlap> any = overlaps.stream()
                .map(overlap -> new Overlap(overlap.first(), overlap.second(), Overlap.ANY_DISTANCE))
                .toList();
        Footprint sample = analysis.proof.sample();
        return overlaps.isEmpty()
                        || overlaps.contains(Overlap.ROWS)
                        || !scheduler(sample, any, launch)
                                .grounds()
                                .equals(scheduler(sample, overlaps, launch).grounds())
                ? overlaps
                : any;
    }

    private Scheduler scheduler(Footprint footprint, List<Overlap> overlaps, Planning launch) {
        return new Scheduler(new Parallelism(nest, footprint, overlaps, pointers.gangPrivate(launch)), device.target());
    }

    private Course choose(Analysis analysis, List<Overlap> overlaps, long misaligned, Planning launch) {
        Proof proof = analysis.proof;
        Scheduler scheduler = overlaps.isEmpty() ? analysis.scheduler : scheduler(proof.sample(), overlaps, launch);
        Parallelism parallelism = scheduler.parallelism();
        List<Var> privateRoots = privateRoots(scheduler, launch);
        if (proof.drifts() && !(overlaps.isEmpty() && launch.privateSections().isEmpty())) {
            Scheduler wide = scheduler(proof.range(), overlaps, launch);
            if (!wide.grounds().equals(scheduler.grounds())
                    || !privateRoots(wide, launch).equals(privateRoots)) {
                return new Narrow();
            }
        }
        if (drivable && scheduler.prefersHostLoop()) {
            return new LeaveToHost(Verdicts.ofHostLoop(parallelism));
        }
        Set<Var> unaliased = nest.assumptions().unaliased();
        if (parallelism.breaksAssumption()
                || overlaps.stream()
                        .anyMatch(overlap ->
                                unaliased.contains(overlap.first()) || unaliased.contains(overlap.second()))) {
            return new GiveUp(NestLauncher.Outcome.ASSUMPTION_BROKEN);
        }
        if (scheduler.prefersDistribution()) {
            return new GiveUp(NestLauncher.Outcome.DISTRIBUTE);
        }
        return run(analysis, scheduler, pointers.traits(parallelism, misaligned), privateRoots, launch);
    }

    /** Iterations that work in the same elements of a gang's private array are meant for different gangs. */
    private List<Var> privateRoots(Scheduler scheduler, Planning launch) {
        return pointers.roots().stream()
                .filter(root -> nest.writes(root)
                        && pointers.privateSection(root, launch) != null
                        && scheduler.sharesBetweenGangs(root))
                .toList();
    }

    private Run run(
            Analysis analysis,
            Scheduler scheduler,
            List<Kernel.Parameter> traits,
            List<Var> privateRoots,
            Planning launch) {
        Parallelism parallelism = scheduler.parallelism();
        Map<Var, Long> constants = analyses.constants();
        boolean steady = constants.size() == nest.steering().size();
        boolean large = analysis.proof.sample().work() >= WORTH_TUNING;
        Function<Scheduler, List<Schedule>> legal =
                of -> of.candidates(!privateRoots.isEmpty(), pointers.spans(analysis.extents));
        List<Schedule> own = AnySchedule.isWanted()
                ? List.of(AnySchedule.pick(parallelism, device.target(), legal))
                : legal.apply(scheduler);
        if (!steady
                && privateRoots.isEmpty()
                && (analysis.proof.drifts()
                        || own.getFirst().equals(own.getFirst().forAnySize()))) {
            own = Stream.concat(
                            Stream.of(reuse.choose(scheduler, own.getFirst(), device.target())),
                            own.stream().skip(1))
                    .toList();
        }
        List<Schedule> candidates = AnySchedule.isWanted() ? own : launch.choose(scheduler, own);
        Tuning tuning = launch.tuning();
        boolean tunable = tuning.mode() != Tuning.Mode.OFF
                && steady
                && large
                && (device.info().gpu() || tuning.mode() == Tuning.Mode.NOW);
        return new Run(new Tuner(
                analysis.proof.drifts()
                        ? List.of(candidates.getFirst().forAnySize())
                        : steady && large && device.info().gpu() ? directed(candidates, launch) : candidates,
                (schedule, current) -> new Tuner.Option(
                        schedule,
                        variant(
                                new Specialisation(
                                        schedule, constants, traits, privateRoots, tuning.mode() == Tuning.Mode.OFF),
                                current),
                        new Grid(schedule, scheduler, analysis.proof),
                        parallelism,
                        Verdicts.of(parallelism, schedule)),
                tunable ? new RememberedSchedule(tuning.directory(), device.info(), nest, analyses.values()) : null,
                tuning.mode()));
    }

    /**
     * A large nest runs against the direction of the one before it, and so starts on the data that is still in the GPU's
     * cache. One with results always runs forwards, which keeps their bits.
     */
    private List<Schedule> directed(List<Schedule> candidates, Planning launch) {
        boolean reversible = nest.outputs().isEmpty() && candidates.getFirst() instanceof Schedule.Boxes;
        turned = launch.turn(reversible);
        return !turned
                ? candidates
                : candidates.stream()
                        .map(schedule -> schedule instanceof Schedule.Boxes tiles ? tiles.reversed() : schedule)
                        .toList();
    }

    private Variant variant(Specialisation specialisation, Planning launch) {
        return variants.computeIfAbsent(
                specialisation,
                _ -> new Variant(KernelBuilder.build(nest, specialisation, device.target()), pointers, frame, launch));
    }
}
