package org.accrun.runtime.data;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.accrun.runtime.memory.Allocations;
import org.accrun.runtime.memory.Extent;
import org.jspecify.annotations.Nullable;

/** What a launch found in a device's data environment, so that its replay can tell whether that still holds. */
public final class Reliance {
    private final DeviceMemory memory;
    private final ActivityQueues queues;
    private final Transfers transfers;
    private final MappingIndex present;
    private final Allocations allocations;
    private final long copies;
    private final List<Extent> onHost = new ArrayList<>();
    private Mapping[] used = new Mapping[0];
    private Write[] writes = new Write[0];
    private Load[] loads = new Load[0];
    private Loan[] loans = new Loan[0];
    private long arrangement;
    private long unseenWrites;
    private long allocationChanges = -1;

    private record Write(Mapping mapping, long from, long to) {}

    private record Load(Mapping mapping, long shadowChanges) {}

    private record Loan(long address, @Nullable Extent lent) {}

    /** Begins before the construct's data clauses are carried out. */
    public Reliance(DeviceMemory memory, Allocations allocations) {
        this.memory = memory;
        this.queues = memory.queues();
        this.transfers = memory.transfers();
        this.present = memory.present().host();
        this.allocations = allocations;
        this.copies = queues.copies;
        this.arrangement = arrangement();
        this.unseenWrites = transfers.unseenWrites;
    }

    public boolean sharesMemory() {
        return memory.device().info().sharedMemory();
    }

    /** The mapping is present. */
    public void on(Mapping mapping) {
        if (!Arrays.asList(used).contains(mapping)) {
            used = with(used, mapping);
        }
    }

    /** A kernel may write the device's copy of these host addresses. */
    public void onWriting(Mapping mapping, long from, long to) {
        Write write = new Write(mapping, from, to);
        if (!Arrays.asList(writes).contains(write)) {
            writes = with(writes, write);
        }
    }

    /** What the host has just seen of the device's copy stays as it is. */
    public void onContents(Mapping mapping) {
        on(mapping);
        Load load = new Load(mapping, mapping.shadow.changes);
        if (!Arrays.asList(loads).contains(load)) {
            loads = with(loads, load);
        }
    }

    /** These bytes have no copy on the device. */
    public void onHost(long address, long bytes) {
        onHost.add(new Extent(address, address + bytes));
    }

    /** The program's heap blocks stay as they are. */
    public void onAllocations() {
        allocationChanges = allocationChanges < 0 ? allocations.changes() : allocationChanges;
    }

    /** A caller has lent just this memory around the address, or none. */
    public void onLoan(long address, @Nullable Extent lent) {
        loans = with(loans, new Loan(address, lent));
    }

    /** Returns whether the launch, now over, moved no data and left all as it found it. */
    public boolean seal() {
        return queues.copies == copies && arrangement == arrangement() && holds();
    }

    public boolean holds() {
        for (Mapping mapping : used) {
            if (mapping.removed) {
                return false;
            }
        }
        for (Load load : loads) {
            if (load.mapping.shadow.changes != load.shadowChanges
                    || load.mapping.exposed
                    || unseenWrites != transfers.unseenWrites) {
                return false;
            }
        }
        for (Loan loan : loans) {
            if (!Objects.equals(loan.lent, allocations.loans().containing(loan.address))) {
                return false;
            }
        }
        if (queues.incoming != 0) {
            onHost.forEach(extent -> queues.settleHost(extent.start(), extent.end()));
        }
        return (allocationChanges < 0 || allocationChanges == allocations.changes())
                && (arrangement == arrangement() || areStillAbsent());
    }

    public boolean isExposed() {
        for (Mapping mapping : used) {
            if (mapping.exposed) {
                return true;
            }
        }
        return false;
    }

    /** Does the bookkeeping of a launch in this queue. */
    public void use(ActivityQueue queue) {
        queues.use(used, queue);
        for (Write write : writes) {
            if (write.mapping.shadow.hasLines) {
                write.mapping.written(write.from, write.to);
            }
        }
    }

    /** Changes whenever an address may have gained a copy on the device, or a pointer there another target. */
    private long arrangement() {
        return present.additions + transfers.pointerStores;
    }

    private boolean areStillAbsent() {
        for (Extent extent : onHost) {
            if (present.overlapping(extent.start(), extent.end()) != null) {
                return false;
            }
        }
        arrangement = arrangement();
        return true;
    }

    private static <T> T[] with(T[] array, T item) {
        T[] longer = Arrays.copyOf(array, array.length + 1);
        longer[array.length] = item;
        return longer;
    }
}
