package org.accrun.runtime.data;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.accrun.runtime.memory.Allocation;
import org.accrun.runtime.memory.Extent;
import org.accrun.runtime.memory.HostWatch;
import org.accrun.runtime.memory.Ranges;
import org.accrun.runtime.memory.Validity;
import org.accrun.runtime.report.Traffic;
import org.jspecify.annotations.Nullable;

/**
 * The cached copies of one device: which there are, and where. {@link Residency} fills them and gives their bytes back. They
 * do not overlap, and one that the current region or directive has used is not evicted.
 */
public final class Cache {
    private final DeviceMemory memory;
    private final HostWatch watch;
    private final PresentTable table = new PresentTable();

    /** Copies that larger ones have replaced, whose addresses the current region may still hold. */
    private final List<Mapping> retired = new ArrayList<>();

    /** What the current region uses, and has not stamped copy by copy. */
    private final List<Needs> pinned = new ArrayList<>();

    private long capacity = -1;
    private long bytes;
    private long epoch = 1;

    Cache(DeviceMemory memory, HostWatch watch) {
        this.memory = memory;
        this.watch = watch;
    }

    /** Host memory to be cached. */
    public record Request(Section section, Terms terms) {}

    public @Nullable CachedCopy containing(long address) {
        return table.host().containing(address) instanceof Mapping mapping ? mapping.copy.cached : null;
    }

    List<CachedCopy> overlapping(long from, long to) {
        return table.host().within(from, to).stream().map(Cache::of).toList();
    }

    /** Those that have any of these device addresses. */
    List<CachedCopy> onDevice(Extent addresses) {
        return table.device().within(addresses.start(), addresses.end()).stream()
                .map(Cache::of)
                .toList();
    }

    List<CachedCopy> all() {
        return overlapping(0, Long.MAX_VALUE);
    }

    private static CachedCopy of(Mapping mapping) {
        return Objects.requireNonNull(mapping.copy.cached);
    }

    /** The copy that holds a device address, now or earlier in the current region. */
    public @Nullable Mapping atDeviceAddress(long address) {
        for (int i = 0; i < retired.size(); i++) {
            if (retired.get(i)
                    .contains(
                            address - retired.get(i).shift(),
                            address - retired.get(i).shift() + 1)) {
                return retired.get(i);
            }
        }
        return table.device().containing(address);
    }

    /** What eviction would free. */
    long idleBytes() {
        return all().stream()
                .filter(this::isIdle)
                .mapToLong(copy -> copy.mapping.section().bytes())
                .sum();
    }

    private boolean isIdle(CachedCopy copy) {
        return copy.lastUse != epoch && copy.mapping.copy.holders == 1;
    }

    long epoch() {
        return epoch;
    }

    /** Sees to it that one copy holds each section. Those that are new lie in one block, in the order given. */
    public void cover(List<Request> requests, ActivityQueue queue) {
        List<Request> uncovered = new ArrayList<>();
        for (Request request : requests) {
            Section section = request.section();
            if (containing(section.start()) instanceof CachedCopy copy
                    && copy.mapping.contains(section.start(), section.end())) {
                copy.lastUse = epoch;
            } else {
                uncovered.add(request);
            }
        }
        if (uncovered.isEmpty()) {
            return;
        }
        makeRoom(uncovered.stream()
                .mapToLong(request -> request.section().bytes())
                .sum());
        if (!tryToCover(uncovered, true, queue)) {
            // What they would be joined with is in the way.
            uncovered.forEach(request -> memory.residency()
                    .giveUp(overlapping(
                            request.section().start(), request.section().end())));
            if (!tryToCover(uncovered, false, queue)) {
                throw memory.exhausted(uncovered.stream().map(Request::section).toList());
            }
        }
    }

    private boolean tryToCover(List<Request> requests, boolean generously, ActivityQueue queue) {
        Ranges all = new Ranges();
        List<Extent> extents = new ArrayList<>();
        requests.forEach(request -> extents.add(extentFor(request, generously && requests.size() == 1)));
        extents.stream()
                .sorted(Comparator.comparingLong(Extent::start))
                .forEach(extent -> all.add(extent.start(), extent.end()));
        Map<Extent, Request> planned = new LinkedHashMap<>();
        requests.forEach(
                request -> planned.putIfAbsent(all.around(request.section().start()), request));
        List<Section> sections = planned.entrySet().stream()
                .map(plan -> plan.getValue()
                        .section()
                        .from(plan.getKey().start(), plan.getKey().end()))
                .toList();
        List<DeviceCopy> copies = memory.place(sections, queue);
        Iterator<Request> first = planned.values().iterator();
        for (int i = 0; i < copies.size(); i++) {
            takeOver(sections.get(i), copies.get(i), first.next().terms().traffic(), queue);
        }
        return !copies.isEmpty();
    }

    /** A region that uses much of an allocation, or more and more of it, is likely to need the rest. */
    private Extent extentFor(Request request, boolean generously) {
        Extent extent = request.section().extent();
        if (generously && request.terms().watched() && request.terms().allocation() instanceof Allocation allocation) {
            Extent whole = allocation.extent();
            boolean much = 2 * extent.bytes() > whole.bytes()
                    || table.host().overlapping(extent.start(), extent.end()) != null;
            extent = much && bytes + whole.bytes() <= capacity / 2 ? extent.with(whole) : extent;
        }
        for (CachedCopy other : overlapping(extent.start(), extent.end())) {
            extent = extent.with(other.mapping.copy.extent);
        }
        return extent;
    }

    /** Moves a copy into other memory, and leaves its own to the mappings in it. Returns false if there is no room. */
    boolean duplicate(CachedCopy copy, ActivityQueue queue) {
        List<DeviceCopy> room = memory.place(List.of(copy.mapping.section()), queue);
        room.forEach(fresh -> takeOver(copy.mapping.section(), fresh, copy.traffic, queue));
        return !room.isEmpty();
    }

    /** Adds a copy, which takes in the contents of those that lie in it. */
    private void takeOver(Section section, DeviceCopy fresh, Traffic traffic, ActivityQueue queue) {
        CachedCopy copy = wrap(section, fresh, traffic);
        for (CachedCopy old : overlapping(section.start(), section.end())) {
            memory.queues().order(old, true, queue);
            memory.transfers().within(old.mapping, copy.mapping, old.mapping.start(), old.mapping.end(), queue);
            copy.validity.inherit(old.validity);
            copy.traffic = old.traffic;
            remove(old, queue);
        }
        add(copy);
        memory.queues().order(copy, true, queue);
    }

    CachedCopy wrap(Section section, DeviceCopy copy, Traffic traffic) {
        return new CachedCopy(
                memory.map(section.from(copy.extent.start(), copy.extent.end()), copy),
                new Validity(watch, copy.extent),
                traffic);
    }

    void add(CachedCopy copy) {
        copy.mapping.copy.cached = copy;
        copy.lastUse = epoch;
        table.add(copy.mapping);
        bytes += copy.mapping.section().bytes();
        memory.residency().noteLoans(copy);
    }

    /** Removes a copy that has nothing valid. */
    void remove(CachedCopy copy, ActivityQueue queue) {
        copy.mapping.copy.cached = null;
        table.remove(copy.mapping);
        bytes -= copy.mapping.section().bytes();
        copy.validity.endLoans(false);
        if (copy.lastUse == epoch && copy.mapping.copy.holders == 1) {
            memory.retire(copy.mapping);
            retired.add(copy.mapping);
        } else {
            memory.free(copy.mapping, queue);
        }
    }

    void pin(Needs needs) {
        if (!pinned.contains(needs)) {
            pinned.add(needs);
        }
    }

    /** Ends a region or a directive. */
    void nextEpoch(ActivityQueue queue) {
        epoch++;
        pinned.clear();
        while (!retired.isEmpty()) {
            memory.free(retired.removeLast(), queue);
        }
    }

    /** Other programs and libraries need the device's memory too. */
    private void makeRoom(long wanted) {
        if (capacity < 0) {
            capacity = (memory.pool().freeBytes() + memory.pool().usedBytes()) / 4 * 3;
        }
        if (bytes + wanted > capacity) {
            evict(bytes + wanted - capacity);
        }
    }

    /** Gives up the copies that have waited longest, and returns whether there were any. */
    boolean evict(long wanted) {
        pinned.forEach(needs -> needs.stamp(epoch));
        List<CachedCopy> victims = new ArrayList<>();
        long freed = 0;
        for (CachedCopy copy : all().stream()
                .sorted(Comparator.comparingLong(each -> each.lastUse))
                .toList()) {
            if (freed < wanted && isIdle(copy)) {
                victims.add(copy);
                freed += copy.mapping.section().bytes();
            }
        }
        memory.residency().giveUp(victims);
        return !victims.isEmpty();
    }
}
