package org.accrun.tools.events;

import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.function.Consumer;
import org.accrun.compiler.diagnostic.Position;
import org.accrun.compiler.ir.Kernel;
import org.accrun.runtime.data.DeviceMemory;
import org.accrun.runtime.data.Event;
import org.accrun.runtime.data.Mapping;
import org.accrun.runtime.data.ProgramMemory;
import org.accrun.runtime.device.CompiledKernel;
import org.accrun.runtime.directive.Site;
import org.accrun.runtime.observe.Observer;
import org.accrun.tools.source.Sources;
import org.jspecify.annotations.Nullable;

/** Prints a line for each event that the bits of {@code NV_ACC_NOTIFY} ask for. */
public final class Notices implements Observer {
    private static final int LAUNCHES = 1;
    private static final int COPIES = 2;
    private static final int REGIONS = 4;
    private static final int WAITS = 8;
    private static final int MEMORY = 16;

    private final int mask;
    private final Sources sources;
    private final Consumer<String> out;
    private final IdentityHashMap<CompiledKernel, Kernel> kernels = new IdentityHashMap<>();
    private final Map<Thread, Integer> threads = new HashMap<>();
    private final Map<Thread, Position> directives = new HashMap<>();

    public Notices(int mask, Sources sources, Consumer<String> out) {
        this.mask = mask;
        this.sources = sources;
        this.out = out;
    }

    @Override
    public synchronized void on(Event event) {
        Position here = directives.getOrDefault(Thread.currentThread(), Position.UNKNOWN);
        switch (event) {
            case Event.Compiled e -> kernels.put(e.compiled(), e.kernel());
            case Event.Call e -> call(e);
            case Event.Start e
            when !e.queued() && kernels.get(e.kernel()) instanceof Kernel kernel ->
                print(
                        LAUNCHES,
                        "launch " + api(e.queue().memory()) + " kernel",
                        kernel.position(),
                        e.queue().memory(),
                        queue(e.queue().number()) + " num_gangs=" + e.groups() + " num_workers=1 vector_length="
                                + kernel.groupSize() + " grid=" + e.groups() + " block=" + kernel.groupSize());
            case Event.Copy e
            when !e.queued() && e.direction() != ProgramMemory.Direction.WITHIN ->
                print(
                        COPIES,
                        (e.direction() == ProgramMemory.Direction.TO_DEVICE ? "upload " : "download ") + api(e.memory())
                                + " data",
                        here,
                        e.memory(),
                        queue(e.queue().number()) + " variable=" + e.traffic().variable() + " bytes=" + e.bytes());
            case Event.Wait e ->
                print(
                        WAITS,
                        "Wait",
                        here,
                        e.memory(),
                        e.awaited() == Event.Wait.ALL ? " queue=all" : queue(e.awaited()));
            case Event.Mapped e -> memory("create", here, e.memory(), e.mapping());
            case Event.Unmapped e -> memory("delete", here, e.memory(), e.mapping());
            default -> {}
        }
    }

    private void call(Event.Call call) {
        Site site = call.site();
        directives.put(Thread.currentThread(), site == null ? Position.UNKNOWN : site.position());
        boolean enters = !call.returned() && (call.phase() == Event.Phase.ENTER || call.phase() == Event.Phase.WHOLE);
        boolean leaves = call.returned() && (call.phase() == Event.Phase.LEAVE || call.phase() == Event.Phase.WHOLE);
        if (site != null && site.kind() != Site.Kind.WAIT && (enters || leaves)) {
            String construct = site.isCompute()
                    ? "compute region"
                    : site.kind().name().toLowerCase(Locale.ROOT).replace('_', ' ') + " construct";
            print(REGIONS, (enters ? "Enter " : "Leave ") + construct, site.position(), null, "");
        }
    }

    private void memory(String verb, Position position, DeviceMemory memory, Mapping mapping) {
        print(
                MEMORY,
                verb + " " + api(memory) + " data",
                position,
                memory,
                " variable=" + mapping.section().name() + " devaddr=0x" + Long.toHexString(mapping.deviceStart())
                        + " bytes=" + mapping.section().bytes());
    }

    private void print(int bit, String what, Position position, @Nullable DeviceMemory memory, String details) {
        if ((mask & bit) != 0) {
            out.accept(what + "  file=" + (position.line() == 0 ? "(OpenACC API)" : position.file()) + " function="
                    + sources.functionAt(position) + " line=" + position.line()
                    + (memory == null ? "" : " device=" + memory.device().info().index())
                    + " threadid=" + threads.computeIfAbsent(Thread.currentThread(), _ -> threads.size() + 1)
                    + details);
        }
    }

    private static String queue(int async) {
        return async < 0 ? "" : " queue=" + async;
    }

    private static String api(DeviceMemory memory) {
        return memory.device().info().kind().name();
    }
}
