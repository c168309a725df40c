package org.accrun.runtime.launch;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.accrun.compiler.Target;
import org.accrun.compiler.interpret.Frame;
import org.accrun.compiler.ir.Var;
import org.accrun.compiler.launch.Proof;
import org.accrun.compiler.launch.Prover;
import org.accrun.compiler.plan.Nest;
import org.accrun.compiler.plan.Parallelism;
import org.accrun.compiler.schedule.Scheduler;
import org.accrun.compiler.schedule.Verdicts;
import org.jspecify.annotations.Nullable;

/** Finds the analysis whose guard a launch of one nest passes, and analyses the nest again if there is none. */
final class Analyses {
    private static final int REMEMBERED = 64;

    private final Nest nest;
    private final boolean drivable;
    private final Target target;
    private final Frame frame;
    private final NestPointers pointers;
    private final Prover prover;
    private final List<Analysis> known = new ArrayList<>();
    private final int[] steering;
    private final Journal journal;
    private int count;
    private long[] values;
    private long[] previous;
    private @Nullable Analysis last;

    /** The latest full analysis of a single launch. Where no proof can cover more, sizes near it share its courses. */
    private @Nullable Analysis model;

    Analyses(Nest nest, boolean drivable, Target target, Frame frame, NestPointers pointers, Journal journal) {
        this.journal = journal;
        this.nest = nest;
        this.drivable = drivable;
        this.target = target;
        this.frame = frame;
        this.pointers = pointers;
        this.prover = new Prover(nest);
        this.steering = nest.steering().stream().mapToInt(Var::id).toArray();
        this.values = new long[steering.length];
        this.previous = new long[steering.length];
    }

    /** The inputs that kernels may fold in. */
    Map<Var, Long> constants() {
        return prover.constants();
    }

    /** The steering values of the launch in hand. */
    long[] values() {
        return values.clone();
    }

    Analysis find(Planning launch) {
        long[] spare = previous;
        previous = values;
        values = spare;
        for (int i = 0; i < steering.length; i++) {
            values[i] = frame.get(steering[i]);
        }
        Analysis found = last == null ? null : last.successor;
        if (found == null || !found.proof.covers(values)) {
            found = search(true);
            found = found == null ? analyse(launch.widens(), launch) : found;
            if (last != null) {
                last.successor = found;
            }
        }
        last = found;
        found.extents.update();
        return found;
    }

    /** Analyses the nest as an earlier run did. */
    void repeat(Precedent precedent, Planning planning) {
        values = precedent.part(1, steering.length);
        previous = precedent.part(1 + steering.length, steering.length);
        analyse(precedent.flag(0), planning);
    }

    /** The analysis with this number, with the launch that has these values in hand. */
    Analysis recall(long number, long[] steeringValues) {
        values = steeringValues;
        Analysis found = known.stream()
                .filter(analysis -> analysis.number == number && analysis.proof.covers(values))
                .findFirst()
                .orElseThrow();
        found.extents.update();
        return found;
    }

    /** An analysis of the launch in hand alone. */
    Analysis exact(Planning launch) {
        Analysis found = search(false);
        return found == null ? analyse(false, launch) : found;
    }

    private @Nullable Analysis search(boolean drifting) {
        for (int i = known.size() - 1; i >= 0; i--) {
            Proof proof = known.get(i).proof;
            if ((drifting || !proof.drifts()) && proof.covers(values)) {
                return known.get(i);
            }
        }
        return null;
    }

    private Analysis analyse(boolean widens, Planning launch) {
        launch.planned();
        journal.note(Precedent.Kind.ANALYSE, new long[] {widens ? 1 : 0}, values, previous);
        model = prover.visit(values) ? null : model;
        Set<Var> gangPrivate = pointers.gangPrivate(launch);
        Proof exact = Proof.of(nest, values);
        Parallelism parallelism = new Parallelism(nest, exact.sample(), List.of(), gangPrivate);
        Proof proof = !widens
                ? exact
                : prover.widen(
                        exact,
                        values,
                        previous,
                        range -> new Scheduler(parallelism, target)
                                .grounds()
                                .equals(new Scheduler(new Parallelism(nest, range, List.of(), gangPrivate), target)
                                        .grounds()));
        Extents extents = new Extents(nest, proof, () -> nest.footprint(values));
        RowCheck rows = new RowCheck(
                proof.drifts() ? new Parallelism(nest, proof.range(), List.of(), gangPrivate) : parallelism);
        Analysis analysis;
        if (!proof.drifts() && model != null && gangPrivate.isEmpty() && model.scheduler.suits(exact.sample())) {
            analysis = new Analysis(proof, extents, parallelism, rows, model.scheduler, model.choices);
        } else {
            analysis = new Analysis(
                    proof, extents, parallelism, rows, new Scheduler(parallelism, target), new ArrayList<>());
            analysis.hostLoop =
                    drivable && analysis.scheduler.prefersHostLoop() ? Verdicts.ofHostLoop(parallelism) : null;
            model = proof.drifts() ? model : analysis;
        }
        if (known.size() == REMEMBERED) {
            known.removeFirst().successor = null;
        }
        analysis.number = count++;
        known.add(analysis);
        return analysis;
    }
}
