package org.accrun.runtime.execution;

import org.accrun.compiler.diagnostic.Diagnostic;
import org.accrun.compiler.diagnostic.Failure;
import org.accrun.compiler.diagnostic.Position;
import org.accrun.runtime.data.ActivityQueue;
import org.accrun.runtime.data.ActivityQueues;
import org.accrun.runtime.data.DataEnvironment;
import org.accrun.runtime.data.DeviceMemory;
import org.accrun.runtime.data.HostVisit;
import org.accrun.runtime.data.Listener;
import org.accrun.runtime.device.DeviceKind;
import org.accrun.runtime.directive.Clause;
import org.accrun.runtime.directive.Directive;
import org.accrun.runtime.directive.Row;
import org.accrun.runtime.directive.Site;
import org.accrun.runtime.memory.HostWatch;
import org.accrun.runtime.region.HostTier;
import org.accrun.runtime.region.RegionLaunch;
import org.accrun.runtime.report.RegionRecord;
import org.accrun.runtime.selection.Controls;

/** Chooses where each region of one thread runs, and runs it there. */
final class Launches {
    private final Run run;
    private final Controls controls;
    private final Waits waits;
    private final SharedData shared;
    private final RegionLaunch launch;

    private int openMpThreads;

    Launches(Run run, Controls controls, Waits waits, SharedData shared, RegionLaunch launch) {
        this.shared = shared;
        this.run = run;
        this.controls = controls;
        this.waits = waits;
        this.launch = launch;
    }

    int openMpThreads() {
        if (openMpThreads <= 0) {
            openMpThreads = run.devices().openMpThreads();
        }
        return openMpThreads;
    }

    void setOpenMpThreads(int threads) {

        openMpThreads = threads;
    }

    /** Returns true if the caller is to run the region in place. */
    boolean launch(Construct construct, Regions.Entry region, long captures, boolean nested) {
        Directive directive = construct.directive;
        boolean openMp = directive.site().kind() == Site.Kind.OMP_PARALLEL;
        if (nested || !directive.isEnabled() || directive.value(Clause.SELF, 0, 1) != 0) {
            awaitDevice(directive);
            return runOnHost(construct, region, captures);
        }
        if (openMp && region.code().openMpNeeds().hostOnly() instanceof Diagnostic warning) {
            run.messages().tell(warning);
            return runOnHost(construct, region, captures);
        }
        if (isCold(directive, region, captures, openMp)) {
            construct.standsInForDevice = !openMp;
            if (!openMp) {
                shared.enter(construct, true);
            }
            return runOnHost(construct, region, captures);
        }
        DataEnvironment device = openMp ? run.devices().forOpenMp() : controls.current();
        directive.narrowTo(device.names());
        construct.async = controls.queue(directive);
        waits.clauses(directive, device, construct.async);
        if (!openMp) {
            shared.enter(construct, device.isShared());
        }
        if (device.info().kind() == DeviceKind.HOST) {
            return runOnHost(construct, region, captures);
        }
        boolean extended = !run.options().fastMath() && region.code().isExtended();
        if (extended
                || (!device.info().doubles()
                        && region.code().hasDoubles()
                        && run.devices().isAutomatic())) {
            construct.standsInForDevice = !openMp;
            visit(construct, device, extended);
            return runOnHost(construct, region, captures);
        }
        launch.bind(region.code().facts(), captures, openMp ? openMpThreads() : 0);
        // The kernels of a device that shares the host's memory count as host code.
        HostWatch watch = run.program().allocations().watch();
        if (!device.isShared()) {
            watch.pause();
        }
        try {
            synchronized (device) {
                runOnDevice(construct, region, device);
            }
        } finally {
            if (!device.isShared()) {
                watch.resume();
            }
        }
        return false;
    }

    private void runOnDevice(Construct construct, Regions.Entry region, DataEnvironment device) {
        DeviceMemory memory = device.open();
        construct.async = device.isShared() ? ActivityQueues.SYNCHRONOUS : construct.async;
        ActivityQueue queue = memory.queues().get(construct.async);
        RegionRecord record = region.state().record();
        queue.launching(region.state().position(), run.program().pace().isTimed() ? record.hostTime() : null);
        try {
            try {
                launch.start(region.state(), construct.clauses, memory, queue);
                region.code().run(launch);
                record.launched(device.info().kind());
                launch.copyBack();
            } finally {
                launch.release();
            }
            // No other thread sees the construct's own mappings. A tool that checks the region needs them a little
            // longer.
            if (!(memory.observer() instanceof Listener observer && observer.copiesAtOnce())) {
                launch.clauses().leave(memory, queue);
                memory.residency().settle(queue);
            }
            memory.complete(queue);
        } catch (Failure failure) {
            throw queue.blame(failure);
        } finally {
            construct.entered = launch.clauses().areEntered() ? device : null;
            queue.launching(null, null);
        }
    }

    /** Carries out the data clauses of a region that only the host can run exactly, and brings the device's data there. */
    private void visit(Construct construct, DataEnvironment device, boolean extended) {
        Position position = construct.directive.site().position();
        String cause = "this region computes with "
                + (extended
                        ? "long double, which no device has"
                        : "double, which " + device.info().name() + " lacks");
        String remedy = extended
                ? "; write double, or allow that with --fast-math"
                : "; write float, also in constants such as 0.5f, or use --device=multicore";
        if (run.messages().isFirstAbout(position, "precision")) {
            run.messages().tell(Diagnostic.note(position, cause + ", so it runs on one thread of the host" + remedy));
        }
        if (device.isShared()) {
            return;
        }
        construct.async = ActivityQueues.SYNCHRONOUS;
        device.perform(construct.async, (memory, queue) -> {
            if (construct.directive.site().has(Clause.DEVICEPTR)
                    || !memory.allocated().isEmpty()) {
                throw Failure.program(
                        position, cause + ", and the host cannot reach the program's device pointers" + remedy);
            }
            memory.queues().finishAll();
            construct.clauses.enter(construct.directive, memory, queue);
            construct.entered = device;
        });
        HostVisit visit =
                new HostVisit(run.program().allocations(), run.report().traffic(position, "(all mapped data)"));
        device.perform(construct.async, visit::begin);
        construct.visit = visit;
    }

    private boolean runOnHost(Construct construct, Regions.Entry region, long captures) {
        Site site = construct.directive.site();
        if (site.kind() == Site.Kind.PARALLEL
                || site.kind() == Site.Kind.SERIAL
                || site.has(Clause.DEFAULT_NONE)
                || site.has(Clause.PRIVATE)
                || site.has(Clause.FIRSTPRIVATE)) {
            launch.bind(region.code().facts(), captures, 0);
            construct.hostTier.enter(launch.variables(), captures);
        }
        construct.onHost = region.state().record();
        construct.onHost.launched(DeviceKind.HOST);
        construct.onHostSince = System.nanoTime();
        return true;
    }

    /** A region that the program keeps on the host still takes its turn in its queue. */
    private void awaitDevice(Directive directive) {
        DataEnvironment device = controls.currentIfChosen();
        if (device != null) {
            directive.narrowTo(device.names());
            waits.clauses(directive, device, ActivityQueues.SYNCHRONOUS);
            Waits.forQueue(device, controls.queue(directive), ActivityQueues.SYNCHRONOUS);
        }
    }

    private boolean isCold(Directive directive, Regions.Entry region, long captures, boolean openMp) {
        Site site = directive.site();
        if (region.state().isHot()
                || !controls.isAutomatic()
                // Only a launch on the device keeps the region inside what a caller has lent.
                || run.program().allocations().loans().holdAnything()
                || (openMp ? region.code().openMpNeeds().team() : site.has(Clause.NUM_GANGS) || !isIndifferent(site))) {
            return false;
        }
        launch.bind(region.code().facts(), captures, 0);
        if (!openMp
                && (run.program().binds()
                        || region.code().facts().tellsDevices()
                        || !HostTier.isFaithful(launch.variables()))) {
            return false;
        }
        return !region.state().warmUp(region.code().work(launch), run.options());
    }

    /** Whether the program gets the same results and the same errors on the host as on the current device. */
    private boolean isIndifferent(Site site) {
        boolean plain = !run.options().strict()
                && !site.has(Clause.DEFAULT_PRESENT)
                && !site.has(Clause.DEVNUM)
                && run.devices().declarations().isEmpty();
        for (Row row : site.variables()) {
            // Only the device's launch checks that the subscripts stay inside a section.
            plain &= row.clause().isPrivate()
                    || row.clause() == Clause.REDUCTION
                    || (row.clause() == Clause.COPY && row.dimensions() == 0);
        }
        DataEnvironment device = plain ? controls.currentIfChosen() : controls.current();
        if (device == null || device.isShared()) {
            return true;
        }
        synchronized (device) {
            return plain && device.isVacant();
        }
    }
}
