package org.accrun.runtime.launch;

import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.Set;
import org.accrun.compiler.interpret.Frame;
import org.accrun.compiler.plan.Nest;
import org.accrun.compiler.schedule.Verdicts;
import org.accrun.runtime.device.Device;
import org.jspecify.annotations.Nullable;

/** Launches one nest on one device: passes a guard, finds the data, and starts the kernel that was chosen for both. */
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
        ASSUMPTION_BROKEN,
        /** Nothing ran: the kernel is not ready, and the caller would rather not wait. */
        COMPILING
    }

    private static final int REMEMBERED = 128;

    private final NestPointers pointers;
    private final AssumedLoads assumed;
    private final Analyses analyses;
    private final Courses courses;
    private final EvenRows evenRows;
    private final PendingResults results;
    private final Fusing fusing;
    private final Set<Verdicts> told = Collections.newSetFromMap(new IdentityHashMap<>());
    private double work;

    /** {@code resolved} are the pointers of the nest that this one stands in for, if it does. */
    NestLauncher(
            Nest nest,
            boolean drivable,
            Device device,
            PendingResults results,
            @Nullable NestPointers resolved,
            Journal journal) {
        Frame frame = results.frame();
        this.results = results;
        this.pointers = new NestPointers(nest, frame, resolved);
        this.assumed = new AssumedLoads(nest, frame, pointers);
        this.analyses = new Analyses(nest, drivable, device.target(), frame, pointers, journal);
        this.courses = new Courses(nest, drivable, device, frame, pointers, analyses, journal);
        this.fusing = new Fusing(nest, pointers, results);
        this.evenRows = new EvenRows(nest, pointers, results);
    }

    Outcome launch(Launch launch) {
        return launch(analyses.find(launch), true, launch);
    }

    /** For a nest that stands in for others, which have told the user of their loops. */
    Outcome launchIfCompiled(Launch launch) {
        return launch(analyses.find(launch), false, launch);
    }

    /** Does what a launch of an earlier run had to wait for. */
    void repeat(Precedent precedent, Foresight foresight) {
        if (precedent.kind() == Precedent.Kind.ANALYSE) {
            analyses.repeat(precedent, foresight);
        } else {
            courses.repeat(precedent, foresight);
        }
    }

    Fusing fusing() {
        return fusing;
    }

    private Outcome launch(Analysis analysis, boolean waits, Launch launch) {
        if (analysis.hostLoop != null) {
            tell(analysis.hostLoop, launch);
            return Outcome.HOST_LOOP;
        }
        work = analysis.proof.sample().work();
        Extents extents = analysis.extents;
        pointers.bind(extents);
        if (pointers.anyIsScattered(launch)) {
            return Outcome.APART;
        }
        if (analysis.breaksAssumption || assumed.areTouched(extents, launch)) {
            return Outcome.ASSUMPTION_BROKEN;
        }
        if (analysis.idle) {
            return waits ? Outcome.DONE : Outcome.ASSUMPTION_BROKEN;
        }
        pointers.resolve(extents, launch);
        if (assumed.lieInBlocks(extents)) {
            return Outcome.ASSUMPTION_BROKEN;
        }
        Courses.Course course = courses.find(analysis, launch);
        if (course instanceof Courses.Run(Tuner tuner)) {
            if (evenRows.launch(analysis.proof, launch)) {
                return Outcome.DONE;
            }
            Tuner.Option option = tuner.next(launch);
            if (waits) {
                tell(option.verdicts(), launch);
            } else if (!option.variant().isCompiled() && !AnySchedule.isWanted()) {
                return Outcome.COMPILING;
            }
            if (!waits || !fusing.takeOver(work, launch)) {
                tuner.launch(analysis, results, fusing, launch);
            }
            return Outcome.DONE;
        } else if (course instanceof Courses.LeaveToHost(Verdicts verdicts)) {
            tell(verdicts, launch);
            return Outcome.HOST_LOOP;
        }
        return course instanceof Courses.GiveUp(Outcome outcome)
                ? outcome
                : launch(analyses.exact(launch), waits, launch);
    }

    /** Roughly how many operations the last launch had. */
    double work() {
        return work;
    }

    private void tell(Verdicts verdicts, Launch launch) {
        if (told.add(verdicts)) {
            verdicts.loops().forEach(launch::verdict);
            verdicts.messages().forEach(launch::tell);
        }
        if (told.size() > REMEMBERED) {
            told.clear();
        }
    }
}
