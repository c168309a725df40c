package org.accrun.runtime.launch;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Supplier;
import java.util.stream.LongStream;
import org.accrun.compiler.interpret.Formula;
import org.accrun.compiler.interpret.Frame;
import org.accrun.compiler.ir.Stmt;
import org.accrun.compiler.plan.Fusion;
import org.accrun.compiler.plan.Nest;
import org.accrun.compiler.plan.Step;
import org.accrun.runtime.device.Device;
import org.jspecify.annotations.Nullable;

/** Launches the nest of one step: alone, fused with those after it, or as what replaces it. */
final class Offloading implements LaunchFunction.Action {
    /** With less work than this, fusing would not earn its compilation back. */
    private static final double WORTH_FUSING = 1e6;

    private static final int MOST_SUPPOSITIONS = 2;

    /** More than any array takes. */
    private static final long FAR = 1L << 44;

    /** A nest with the steps around it. */
    final class Form {
        final Nest nest;
        final boolean drivable;
        final Formula prologue;
        final Variables used;
        final LaunchFunction.Action epilogue;
        final IdentityHashMap<Device, NestLauncher> launchers = new IdentityHashMap<>(2);

        final Journal journal = function.enrol(this);

        /** The steering values that its first launch is expected to have, until that comes. */
        private long @Nullable [] foreseen;

        private int suppositions;

        Form(List<Stmt> before, Nest nest, List<Step> after, boolean drivable) {
            this.nest = nest;
            this.drivable = drivable;
            this.prologue = Formula.of(before);
            this.used = Variables.of(before);
            this.epilogue = function.link(after);
            used.add(Variables.of(nest.inputs(), nest.outputs()));
        }

        /** Gives the nest its inputs. */
        NestLauncher prepare(Launch launch) {
            PendingResults results = function.results();
            results.provide(used, launch);
            prologue.evaluate(results.frame(), launch);
            if (foreseen != null && !isAsForeseen(launch)) {
                forget();
            }
            foreseen = null;
            return launcher(launch.device());
        }

        /** Sizes that were foreseen wrongly would count as changing, and not be folded into kernels. */
        private boolean isAsForeseen(Launch launch) {
            Frame frame = function.results().frame();
            return launch.privateSections().isEmpty()
                    && Arrays.equals(
                            foreseen,
                            nest.steering().stream().mapToLong(frame::get).toArray());
        }

        private void forget() {
            launchers.clear();
            journal.forget();
            foreseen = null;
        }

        private NestLauncher launcher(Device device) {
            NestLauncher launcher = launchers.get(device);
            if (launcher == null) {
                Journal own = launchers.isEmpty() ? journal : Journal.unread();
                launcher = new NestLauncher(nest, drivable, device, function.results(), null, own);
                launchers.put(device, launcher);
            }
            return launcher;
        }

        /** Makes the kernel for these steering values, and for arrays that are aligned and apart. */
        void suppose(long[] steering, Foresight foresight) {
            if (Arrays.equals(foreseen, steering) || suppositions++ >= MOST_SUPPOSITIONS) {
                return;
            }
            forget();
            long[] places = LongStream.rangeClosed(1, nest.pointers().size())
                    .flatMap(i -> LongStream.of(2 * i * FAR, (2 * i - 1) * FAR, (2 * i + 1) * FAR))
                    .toArray();
            long[] course = {0, 0, foresight.turned ? 1 : 0};
            repeat(Precedent.of(Precedent.Kind.ANALYSE, 0, new long[] {1}, steering, steering), foresight);
            repeat(Precedent.of(Precedent.Kind.CHOOSE, 0, course, steering, places), foresight);
        }

        void repeat(Precedent precedent, Foresight foresight) {
            switch (precedent.kind()) {
                case HOST_LOOP, DISTRIBUTE, APART, ASSUMPTION_BROKEN ->
                    replacement(NestLauncher.Outcome.valueOf(precedent.kind().name()));
                case FUSE -> fusions();
                default -> {
                    foreseen =
                            foreseen == null ? precedent.part(1, nest.steering().size()) : foreseen;
                    launcher(foresight.device()).repeat(precedent, foresight);
                }
            }
        }
    }

    private record Fused(Form form, Formula boundsAgree, int steps) {}

    private final LaunchFunction function;
    private final List<Step> steps;
    private final Step.Offload step;
    private final Form alone;
    private final Map<NestLauncher.Outcome, LaunchFunction.Action> replacements =
            new EnumMap<>(NestLauncher.Outcome.class);

    /** Those that no launch has refused yet, the longest first, once it has run with enough work. */
    private @Nullable List<Fused> fusions;

    private boolean worthFusing;
    private int takenOver;

    /** {@code steps} are its own and those after it. */
    Offloading(List<Step> steps, LaunchFunction function) {
        this.function = function;
        this.steps = steps;
        this.step = (Step.Offload) steps.getFirst();
        this.alone = new Form(step.prologue(), step.nest(), step.epilogue(), step.driven() != null);
    }

    /** How many of the steps after it the last run has carried out too. */
    int stepsTakenOver() {
        return takenOver;
    }

    @Override
    public @Nullable Stmt run(Launch launch) {
        // A first launch is made apart, and tells the user of each loop.
        Fused fused = worthFusing ? launchFused(launch) : null;
        takenOver = fused == null ? 0 : fused.steps - 1;
        if (fused != null) {
            return fused.form.epilogue.run(launch);
        }
        NestLauncher launcher = alone.prepare(launch);
        NestLauncher.Outcome outcome = launcher.launch(launch);
        if (outcome != NestLauncher.Outcome.DONE) {
            return replacement(outcome).run(launch);
        }
        worthFusing = launcher.work() >= WORTH_FUSING || AnySchedule.isWanted();
        return alone.epilogue.run(launch);
    }

    private List<Fused> fusions() {
        if (fusions == null) {
            alone.journal.note(Precedent.Kind.FUSE);
            fusions = new ArrayList<>();
            for (Fusion fusion : Fusion.of(steps)) {
                fusions.add(new Fused(
                        new Form(fusion.prologue(), fusion.nest(), fusion.epilogue(), false),
                        Formula.of(fusion.boundsAgree()),
                        fusion.steps()));
            }
        }
        return fusions;
    }

    private @Nullable Fused launchFused(Launch launch) {
        for (List<Fused> left = fusions(); !left.isEmpty(); left.removeFirst()) {
            Fused fused = left.getFirst();
            // The bounds of the later nests need not be inputs of the fused one.
            function.results().receive(launch);
            NestLauncher launcher = fused.form.prepare(launch);
            if (fused.boundsAgree.evaluate(function.results().frame(), launch) != 0
                    && launcher.launch(launch) == NestLauncher.Outcome.DONE) {
                return fused;
            }
        }
        return null;
    }

    private LaunchFunction.Action replacement(NestLauncher.Outcome outcome) {
        LaunchFunction.Action action = replacements.get(outcome);
        if (action == null) {
            alone.journal.note(Precedent.Kind.valueOf(outcome.name()));
            Supplier<Step> other =
                    switch (outcome) {
                        case HOST_LOOP -> Objects.requireNonNull(step.driven());
                        case DISTRIBUTE -> step.distributed();
                        case APART -> step.apart();
                        default -> step.cautious();
                    };
            action = function.link(List.of(other.get()));
            replacements.put(outcome, action);
        }
        return action;
    }
}
