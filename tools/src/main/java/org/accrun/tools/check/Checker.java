package org.accrun.tools.check;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.WeakHashMap;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import org.accrun.compiler.diagnostic.Diagnostic;
import org.accrun.compiler.diagnostic.Position;
import org.accrun.compiler.ir.Program;
import org.accrun.frontend.host.PlaceNames;
import org.accrun.frontend.host.ReportedAccesses;
import org.accrun.frontend.toolchain.ProgressNotes;
import org.accrun.runtime.data.DeviceMemory;
import org.accrun.runtime.data.Event;
import org.accrun.runtime.data.Mapping;
import org.accrun.runtime.data.ProgramMemory;
import org.accrun.runtime.data.Section;
import org.accrun.runtime.device.Device;
import org.accrun.runtime.device.DeviceQueue;
import org.accrun.runtime.directive.Site;
import org.accrun.runtime.execution.EntryPoint;
import org.accrun.runtime.execution.Regions;
import org.accrun.runtime.execution.Run;
import org.accrun.runtime.memory.HostMemory;
import org.accrun.runtime.memory.Ranges;
import org.accrun.runtime.memory.ReadablePages;
import org.accrun.runtime.observe.Observer;
import org.accrun.runtime.region.RegionLaunch;
import org.jspecify.annotations.Nullable;

/** The observer behind {@code --check}. Threads take turns in it. */
public final class Checker implements Observer {
    /** What one thread is in the middle of. */
    private static final class Progress {
        /** Null in a routine of the API. */
        @Nullable
        Site site;

        /** The runtime's own copies for a region are none of the program's. */
        boolean inRegion;

        @Nullable
        Runnable afterLaunch;
    }

    private final IntFunction<Program> program;
    private final Supplier<Position> caller;
    private final Effort effort;
    private final ProgressNotes notes = ProgressNotes.open();
    private final Run run;
    private final ReadablePages pages = new ReadablePages();
    private final Findings findings;
    private final Coherence coherence;
    private final QueueOrder order;
    private final Map<List<Object>, Deque<InOrder>> idleRegions = new HashMap<>();
    private final Map<Device, DeviceQueue> ownQueues = new HashMap<>();
    private final Map<Long, Position> places = new HashMap<>();
    private final Map<Thread, Progress> threads = new WeakHashMap<>();

    /**
     * Follows all copies, and interprets {@code part} of the launches.
     *
     * @param program gives the one that holds a region
     * @param caller finds the line of host code that the calling thread is at
     */
    public Checker(Run run, IntFunction<Program> program, Supplier<Position> caller, CheckedPart part) {
        this.run = run;
        this.program = program;
        this.caller = caller;
        this.effort = new Effort(
                part, index -> program.apply(index).regions().get(index).position());
        this.findings = new Findings(run.messages());
        this.coherence = new Coherence(findings, pages);
        this.order = new QueueOrder(findings);
    }

    @Override
    public boolean runsRegions() {
        return true;
    }

    @Override
    public boolean separatesMemory() {
        return true;
    }

    @Override
    public List<EntryPoint> entryPoints() {
        return List.of(new EntryPoint(ReportedAccesses.FUNCTION, "vplip", (address, bytes, kind, place, _, _) -> {
            hostAccess(address, address + bytes, (int) kind, place);
            return 0;
        }));
    }

    @Override
    public boolean end(boolean orderly) {
        pages.close();
        notes.close();
        if (orderly) {
            effort.missed()
                    .forEach(place -> run.messages()
                            .tell(Diagnostic.warning(
                                    Position.UNKNOWN, "no region ran at " + place + ", so none was checked there")));
            effort.bill().ifPresent(run.messages()::tell);
        }
        return findings.isEmpty();
    }

    private synchronized void hostAccess(long start, long end, int kind, long place) {
        if (order.isHostMemoryInUse()
                && order.hostAccess(start, end, kind == ReportedAccesses.WRITE, position(place))) {
            return;
        }
        if (end > start && coherence.concerns(start, end)) {
            coherence.hostAccess(start, end, kind, position(place));
        }
    }

    private Position position(long place) {
        return places.computeIfAbsent(place, _ -> {
            Position position = PlaceNames.parse(HostMemory.string(place));
            return position.line() > 0 ? position : caller.get();
        });
    }

    @Override
    public void on(Event event) {
        // A thread that waits for a queue must not wait for this lock too: a launch that holds it may be waiting for
        // that thread.
        if (!(event instanceof Event.Finish)) {
            follow(event);
        }
    }

    private synchronized void follow(Event event) {
        Progress progress = progress();
        if (event instanceof Event.Call call) {
            progress.site = call.site();
            progress.inRegion = false;
            Runnable afterLaunch = progress.afterLaunch;
            progress.afterLaunch = null;
            if (afterLaunch != null) {
                afterLaunch.run();
            }
        } else if (event instanceof Event.Scheduled e) {
            Races.inVariables(e.parallelism(), findings);
        } else if (!progress.inRegion) {
            switch (event) {
                case Event.Mapped e -> coherence.add(e.memory(), e.mapping());
                case Event.Unmapped e -> unmapped(e);
                case Event.Zeroed e ->
                    coherence.of(e.memory(), e.mapping()).set(e.start(), e.end(), MappedData.State.UNKNOWN);
                case Event.Copy e when e.queued() -> copied(e);
                case Event.Freed e -> coherence.freed(e.block());
                case Event.Wait e -> order.await(e.memory(), e.awaited(), e.waiter());
                default -> {}
            }
        }
    }

    private void unmapped(Event.Unmapped event) {
        MappedData data = coherence.of(event.memory(), event.mapping());
        Section section = event.mapping().section();
        if (order.matters(event.queue().number())
                && progress().site instanceof Site site
                && site.kind() != Site.Kind.SHUTDOWN) {
            order.use(
                    event.memory(),
                    event.queue().number(),
                    new QueueOrder.Use(
                            data,
                            Ranges.of(section.start(), section.end()),
                            true,
                            site.position(),
                            section.name(),
                            "removes `" + section.name() + "` from the device"));
        }
        coherence.remove(data);
    }

    private void copied(Event.Copy copy) {
        copy.queue().finish();
        DeviceMemory memory = copy.memory();
        boolean toHost = copy.direction() == ProgramMemory.Direction.TO_HOST;
        Mapping mapping = copy.mapping() != null
                ? copy.mapping()
                : memory.present().device().containing(copy.device());
        mapping = mapping != null ? mapping : memory.allocated().containing(copy.device());
        if (mapping == null) {
            return;
        }
        MappedData data = coherence.of(memory, mapping);
        long start = copy.device() - mapping.shift();
        long end = Math.min(start + copy.bytes(), mapping.end());
        Position position = progress().site instanceof Site site ? site.position() : caller.get();
        if (start == copy.host()) {
            coherence.copied(data, start, end, !toHost, position);
        } else if (toHost) {
            coherence.hostAccess(copy.host(), copy.host() + copy.bytes(), ReportedAccesses.WRITE, position);
        } else {
            data.set(start, end, MappedData.State.UNKNOWN);
        }
        int async = copy.queue().number();
        if (order.matters(async)) {
            String name = mapping.section().isFromRoutine()
                    ? "data"
                    : mapping.section().name();
            String action = "copies `" + name + (toHost ? "` back" : "` to the device");
            order.use(memory, async, new QueueOrder.Use(data, Ranges.of(start, end), !toHost, position, name, action));
            if (copy.direction() != ProgramMemory.Direction.WITHIN) {
                order.use(
                        memory,
                        async,
                        new QueueOrder.Use(
                                QueueOrder.HOST,
                                Ranges.of(copy.host(), copy.host() + copy.bytes()),
                                toHost,
                                position,
                                name,
                                action));
            }
        }
    }

    @Override
    public synchronized void run(int index, Regions.Code code, RegionLaunch launch) {
        DeviceMemory device = launch.memory();
        int async = launch.activityQueue().number();
        progress().inRegion = true;
        device.queues().finishAll();
        Effort.Account account = effort.admit(index).orElse(null);
        if (account == null) {
            notes.set("");
            coherence.forget(device);
            code.run(launch);
            return;
        }
        notes.set("checking " + account);
        long start = System.nanoTime();
        // Another thread may launch the same region before this launch has been compared.
        Deque<InOrder> idle = idleRegions.computeIfAbsent(List.of(index, launch.aliased()), _ -> new ArrayDeque<>());
        InOrder region = idle.isEmpty() ? new InOrder(program.apply(index), index, launch.aliased()) : idle.pop();
        DeviceQueue queue = ownQueues.computeIfAbsent(device.device(), Device::newQueue);
        Blocks blocks = new Blocks(region, launch, coherence, run.program().allocations(), pages);
        LaunchMemory memory = new LaunchMemory(
                region, blocks, coherence, queue, device.device().target().deviceType());
        if (run.options().fastMath()) {
            memory.doubt();
        }
        CheckedLaunch checked;
        try {
            checked = new CheckedLaunch(region, launch, blocks, memory, queue, findings);
        } catch (LaunchMemory.ForeignMemory _) {
            run.messages()
                    .tell(Diagnostic.note(
                            region.position(),
                            "--check cannot follow this region, which uses device memory that a library allocated"));
            coherence.forget(device);
            code.run(launch);
            return;
        }
        account.spent((System.nanoTime() - start) / 1e9);
        code.run(launch);
        checked.takeVariables(launch);
        progress().afterLaunch = () -> {
            long comparing = System.nanoTime();
            checked.takeMemory();
            checked.forgetWhatIsInDoubt();
            if (order.matters(async)) {
                checked.uses().forEach(use -> order.use(device, async, use));
            }
            region.forgetLaunch();
            idle.push(region);
            account.spent((System.nanoTime() - comparing) / 1e9);
        };
        launch.activityQueue().finish();
    }

    private Progress progress() {
        return threads.computeIfAbsent(Thread.currentThread(), _ -> new Progress());
    }
}
