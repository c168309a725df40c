package org.accrun.runtime.data;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.BooleanSupplier;
import org.accrun.runtime.memory.Allocations;
import org.accrun.runtime.memory.Extent;
import org.accrun.runtime.memory.HostAccess;

/** What a launch found in a device's data environment, so that its replay can tell whether that still holds. */
public final class Reliance {
    private final DeviceMemory memory;
    private final ActivityQueues queues;
    private final Transfers transfers;
    private final MappingIndex present;
    private final Allocations allocations;
    private final long copies;
    private final long arrangement;
    private final long unseenWrites;
    private final List<Extent> absent = new ArrayList<>();
    private final List<Extent> onHost = new ArrayList<>();
    private final Set<Use> uses = new HashSet<>();
    private Use[] watchable = new Use[0];
    private Needs[] needs = new Needs[0];
    private Load[] loads = new Load[0];
    private BooleanSupplier[] conditions = new BooleanSupplier[0];
    private long additions;
    private long allocationChanges = -1;

    private record Use(HostAccess access, long from, long to) {}

    private record Load(Mapping mapping, long shadowChanges) {}

    /** Begins before the construct's data clauses are carried out. */
    public Reliance(DeviceMemory memory, Allocations allocations) {
        this.memory = memory;
        this.queues = memory.queues();
        this.transfers = memory.transfers();
        this.present = memory.present().host();
        this.allocations = allocations;
        this.copies = queues.copies;
        this.arrangement = memory.arrangement();
        this.additions = present.additions();
        this.unseenWrites = transfers.unseenWrites;
    }

    public boolean sharesMemory() {
        return memory.device().info().sharedMemory();
    }

    /** The data is on the device as it was. */
    public void on(Needs used) {
        if (!Arrays.asList(needs).contains(used)) {
            needs = with(needs, used);
        }
    }

    /** What the host has just seen of the device's copy stays as it is. */
    public void onContents(Mapping mapping) {
        Load load = new Load(mapping, mapping.shadow.changes);
        if (!Arrays.asList(loads).contains(load)) {
            loads = with(loads, load);
        }
        // A pointer may have been read from its link.
        if (mapping.copy.hasLinks()) {
            onLinkage();
        }
    }

    /** No pointer that kernels follow gets another value or target. */
    public void onLinkage() {
        long linkage = memory.linkage();
        onCondition(() -> memory.linkage() == linkage);
    }

    /** These bytes are not present. */
    public void onAbsence(long from, long to) {
        if (from < to) {
            absent.add(new Extent(from, to));
        }
    }

    /** The launch uses these bytes on the host. */
    public void onHost(HostAccess access, long from, long to) {
        onHost.add(new Extent(from, to));
        if (allocations.watch().canWatch(allocations.at(from)) && uses.add(new Use(access, from, to))) {
            watchable = with(watchable, new Use(access, from, to));
        }
    }

    /** The program's heap blocks stay as they are. */
    public void onAllocations() {
        allocationChanges = allocationChanges < 0 ? allocations.changes() : allocationChanges;
    }

    public void onCondition(BooleanSupplier condition) {
        conditions = with(conditions, condition);
    }

    /** Returns whether the launch, now over, moved no data and left all as it found it. */
    public boolean seal() {
        return queues.copies == copies && holds();
    }

    public boolean holds() {
        if (watchable.length > 0 && allocations.watch().isWatching()) {
            for (Use use : watchable) {
                allocations.watch().before(use.access, use.from, use.to);
            }
        }
        if (arrangement != memory.arrangement()) {
            return false;
        }
        for (BooleanSupplier condition : conditions) {
            if (!condition.getAsBoolean()) {
                return false;
            }
        }
        for (Needs used : needs) {
            if (!used.hold()) {
                return false;
            }
        }
        for (Load load : loads) {
            if (load.mapping.shadow.changes != load.shadowChanges
                    || load.mapping.removed
                    || load.mapping.exposed
                    || unseenWrites != transfers.unseenWrites) {
                return false;
            }
        }
        if (queues.incoming != 0) {
            onHost.forEach(extent -> queues.settleHost(extent.start(), extent.end()));
        }
        return (allocationChanges < 0 || allocationChanges == allocations.changes())
                && (additions == present.additions() || areStillAbsent());
    }

    public boolean isExposed() {
        for (Needs used : needs) {
            if (used.isExposed()) {
                return true;
            }
        }
        return false;
    }

    /** Does the bookkeeping of a launch in this queue. */
    public void use(ActivityQueue queue) {
        for (Needs used : needs) {
            used.order(queue);
            used.commit();
        }
        memory.cache().nextEpoch(queue);
    }

    private boolean areStillAbsent() {
        for (Extent extent : absent) {
            if (present.overlapping(extent.start(), extent.end()) != null) {
                return false;
            }
        }
        additions = present.additions();
        return true;
    }

    private static <T> T[] with(T[] array, T item) {
        T[] longer = Arrays.copyOf(array, array.length + 1);
        longer[array.length] = item;
        return longer;
    }
}
