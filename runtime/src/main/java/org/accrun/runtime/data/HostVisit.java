package org.accrun.runtime.data;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import org.accrun.runtime.memory.Allocations;
import org.accrun.runtime.memory.Extent;
import org.accrun.runtime.memory.HostAccess;
import org.accrun.runtime.memory.HostMemory;
import org.accrun.runtime.report.Traffic;

/**
 * Lets host code stand in for a kernel. For as long as it lasts, the host's memory of each mapping holds the device's bytes, and
 * the host's own are put aside.
 */
public final class HostVisit {
    private record Aside(Mapping mapping, MemorySegment hosts, MemorySegment devices) {}

    private final Arena arena = Arena.ofShared();
    private final List<Aside> all = new ArrayList<>();
    private final Allocations allocations;
    private final Traffic traffic;

    public HostVisit(Allocations allocations, Traffic traffic) {
        this.allocations = allocations;
        this.traffic = traffic;
    }

    public void begin(DeviceMemory memory, ActivityQueue queue) {
        memory.queues().finishAll();
        for (Mapping mapping : memory.present().host().all()) {
            MemorySegment host = bytes(mapping);
            MemorySegment hosts = arena.allocate(host.byteSize()).copyFrom(host);
            MemorySegment devices = arena.allocate(host.byteSize()).copyFrom(host);
            for (Extent run : mapping.unattached(mapping.start(), mapping.end())) {
                queue.submit()
                        .copyToHost(
                                devices.address() + run.start() - mapping.start(),
                                run.start() + mapping.shift(),
                                run.bytes());
            }
            queue.finish();
            traffic.toHost().count(host.byteSize());
            all.add(new Aside(mapping, hosts, devices));
            replace(mapping, devices);
        }
    }

    public void end(DeviceMemory memory, ActivityQueue queue) {
        try (arena) {
            for (Aside aside : all) {
                Mapping mapping = aside.mapping();
                if (bytes(mapping).mismatch(aside.devices()) >= 0) {
                    memory.transfers().toDevice(mapping, new Extent(mapping.start(), mapping.end()), traffic, queue);
                    queue.finish();
                }
                replace(mapping, aside.hosts());
            }
        }
    }

    private MemorySegment bytes(Mapping mapping) {
        allocations.watch().before(HostAccess.READ, mapping.start(), mapping.end());
        return HostMemory.at(mapping.start(), mapping.end() - mapping.start());
    }

    /** Memory that is the same on both sides may be read-only. */
    private void replace(Mapping mapping, MemorySegment contents) {
        if (bytes(mapping).mismatch(contents) >= 0) {
            allocations.watch().before(HostAccess.WRITE, mapping.start(), mapping.end());
            bytes(mapping).copyFrom(contents);
        }
    }
}
