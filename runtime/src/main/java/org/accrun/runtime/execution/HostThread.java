package org.accrun.runtime.execution;

import java.util.ArrayList;
import java.util.List;
import org.accrun.compiler.diagnostic.Diagnostic;
import org.accrun.compiler.diagnostic.Failure;
import org.accrun.compiler.diagnostic.Position;
import org.accrun.runtime.data.DataActions;
import org.accrun.runtime.data.DataEnvironment;
import org.accrun.runtime.data.DeviceMemory;
import org.accrun.runtime.data.HostVisit;
import org.accrun.runtime.data.Mapping;
import org.accrun.runtime.directive.Clause;
import org.accrun.runtime.directive.Directive;
import org.accrun.runtime.directive.Pieces;
import org.accrun.runtime.directive.Row;
import org.accrun.runtime.directive.Site;
import org.accrun.runtime.memory.HostWatch;
import org.accrun.runtime.region.RegionLaunch;
import org.accrun.runtime.region.SectionCheck;
import org.accrun.runtime.selection.Controls;
import org.accrun.runtime.selection.DeviceType;
import org.jspecify.annotations.Nullable;

/** The directives of one thread of the program. */
public final class HostThread {
    private final Run run;
    private final Controls controls;
    private final Waits waits;
    private final Launches launches;

    private final SectionCheck sections;
    private final Lengths lengths;
    private final List<Construct> constructs = new ArrayList<>();
    private final List<Directive> entered = new ArrayList<>();
    private final Directive executable;
    private final DataActions actions = new DataActions();
    private final SharedData shared;
    private final HostWatch watch;

    public HostThread(Run run) {
        this.run = run;
        this.watch = run.program().allocations().watch();
        this.executable = new Directive(watch);
        this.shared = new SharedData(run);
        this.controls = new Controls(run.devices(), run.messages());
        this.waits = new Waits(controls);
        this.lengths = new Lengths(run, controls);
        this.sections = new SectionCheck(run.program());

        this.launches = new Launches(
                run,
                controls,
                waits,
                shared,
                new RegionLaunch(run.program(), entered, run.options().tuning()));
    }

    /** Enters a construct and returns its depth. The clauses of a compute construct wait until its tier is known. */
    long begin(Site site, long values) {
        int depth = entered.size();
        if (depth == constructs.size()) {
            constructs.add(new Construct(watch));
        }
        Construct construct = constructs.get(depth);
        construct.directive.load(site, values);
        lengths.choose(construct.directive);
        if (!site.isCompute() && construct.directive.isEnabled() && !isInHostRegion()) {
            try {
                enterData(construct);
            } catch (Failure failure) {
                throw failure.at(site.position());
            }
        }
        entered.add(construct.directive);
        return depth;
    }

    /** Runs the region of the innermost construct on a device, or returns true for the caller to run it in place. */
    boolean launch(int region, long captures) {
        Construct construct = constructs.get(entered.size() - 1);
        try {
            return launches.launch(
                    construct, run.regions().get(region, construct.directive.site()), captures, isInHostRegion());
        } catch (Failure failure) {
            throw failure.at(construct.directive.site().position());
        }
    }

    /** Leaves the construct at a depth, and any inside it that a {@code longjmp} skipped. */
    void end(long depth) {
        while (entered.size() > depth) {
            Position position = entered.removeLast().site().position();
            try {
                leave(constructs.get(entered.size()));
            } catch (Failure failure) {
                throw failure.at(position);
            }
        }
    }

    void directive(Site site, long values) {
        Directive directive = site.kind() == Site.Kind.DECLARE ? new Directive(watch) : executable;
        directive.load(site, values);
        lengths.choose(directive);
        if (!directive.isEnabled()) {
            return;
        }
        try {
            switch (site.kind()) {
                case DECLARE -> run.devices().declarations().add(directive);
                case INIT, SHUTDOWN, SET -> new DeviceRoutines(run, controls).directive(directive);
                case WAIT -> awaitQueues(directive);
                default -> {
                    directive.narrowTo(controls.current().names());
                    moveData(directive, controls.queue(directive));
                }
            }
        } catch (Failure failure) {
            throw failure.at(site.position());
        }
    }

    /** Carries out a routine that acts like a data directive. */
    void routine(Site site, long address, long bytes, long async) {
        if (bytes < 0 || bytes > Pieces.LIMIT) {
            throw Failure.program(
                    Position.UNKNOWN,
                    site.rows().getFirst().text() + " was given a size of " + Long.toUnsignedString(bytes) + " bytes");
        }
        executable.load(site, address, bytes);
        moveData(executable, controls.queue(async));
    }

    long useDevice(Site site, long values) {
        executable.load(site, values);
        Row row = site.variables().getFirst();
        long pointer = executable.base(row);
        if (!executable.isEnabled() || pointer == 0 || controls.current().isShared()) {
            return pointer;
        }
        DataEnvironment device = controls.current();
        synchronized (device) {
            DeviceMemory memory = device.open();
            memory.device().makeCurrent();
            Mapping mapping = memory.present().host().through(pointer);
            if (mapping != null) {
                return memory.expose(mapping, pointer);
            }
            if (run.program().allocations().isManaged(pointer)) {
                return Addresses.ofManaged(device, pointer, row.text(), row.position(), run);
            }
            if (site.has(Clause.IF_PRESENT) || memory.atDeviceAddress(pointer) != null) {
                return pointer;
            }
        }
        throw Failure.program(Diagnostic.error(
                        row.position(),
                        row.text() + " is not present on the device; put it there before host_data, or add if_present")
                .about(row.text()));
    }

    /** {@code acc_on_device}, as host code sees it. */
    boolean isOn(@Nullable DeviceType type) {
        for (int depth = 0; depth < entered.size(); depth++) {
            if (constructs.get(depth).standsInForDevice) {
                return type == DeviceType.NOT_HOST
                        || type == DeviceType.of(controls.current().info().kind());
            }
        }
        return type == DeviceType.HOST;
    }

    /** Where the region that the thread runs on the host finds a global. */
    long global(long address) {
        for (int depth = entered.size() - 1; depth >= 0; depth--) {
            if (constructs.get(depth).onHost != null) {
                return constructs.get(depth).hostTier.global(address);
            }
        }
        return address;
    }

    /** How many constructs the thread is in. */
    int depth() {
        return entered.size();
    }

    Controls controls() {
        return controls;
    }

    Waits waits() {
        return waits;
    }

    Launches launches() {
        return launches;
    }

    private boolean isInHostRegion() {
        for (int depth = 0; depth < entered.size(); depth++) {
            if (constructs.get(depth).onHost != null
                    && entered.get(depth).site().kind() != Site.Kind.OMP_PARALLEL) {
                return true;
            }
        }
        return false;
    }

    private void enterData(Construct construct) {
        DataEnvironment device = controls.current();
        construct.directive.narrowTo(device.names());
        construct.async = controls.queue(construct.directive);
        waits.clauses(construct.directive, device, construct.async);
        shared.enter(construct, device.isShared());
        if (!device.isShared()) {
            sections.check(construct.directive);
            device.perform(construct.async, (memory, queue) -> {
                construct.clauses.enter(construct.directive, memory, queue);
                construct.entered = device;
            });
        }
    }

    private void leave(Construct construct) {
        if (construct.onHost != null) {
            construct.onHost.time().addTime(System.nanoTime() - construct.onHostSince);
            construct.onHost = null;
            construct.standsInForDevice = false;
            construct.hostTier.leave();
        }
        if (construct.visit instanceof HostVisit visit && construct.entered instanceof DataEnvironment visited) {
            construct.visit = null;
            visited.perform(construct.async, visit::end);
        }
        shared.leave(construct);
        DataEnvironment device = construct.entered;
        if (device != null) {
            construct.entered = null;
            device.perform(construct.async, construct.clauses::leave);
        }
    }

    private void awaitQueues(Directive directive) {
        DataEnvironment device = controls.currentIfChosen();
        if (device != null) {
            waits.clauses(directive, device, controls.queue(directive));
        }
    }

    private void moveData(Directive directive, int async) {
        DataEnvironment device = controls.current();
        waits.clauses(directive, device, async);
        shared.perform(directive, device.isShared());
        if (device.isShared()) {
            return;
        }
        if (directive.site().kind() != Site.Kind.EXIT_DATA) {
            sections.check(directive);
        }
        device.perform(async, (memory, queue) -> {
            switch (directive.site().kind()) {
                case ENTER_DATA -> actions.enter(directive, memory, queue);
                case EXIT_DATA -> actions.exit(directive, memory, queue);
                default -> actions.update(directive, memory, queue);
            }
        });
    }
}
