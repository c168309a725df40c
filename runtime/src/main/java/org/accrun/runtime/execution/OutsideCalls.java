package org.accrun.runtime.execution;

import java.util.List;
import org.accrun.compiler.diagnostic.Failure;
import org.accrun.runtime.data.DataEnvironment;
import org.accrun.runtime.data.DeviceMemory;
import org.accrun.runtime.memory.Allocations;
import org.accrun.runtime.memory.Extent;

/** The runtime's part when the program's functions are called from outside, on memory that is the caller's. */
public final class OutsideCalls {
    private final Run run;
    private final EntryPoints entryPoints;
    private final Allocations allocations;

    public OutsideCalls(Run run, EntryPoints entryPoints) {
        this.run = run;
        this.entryPoints = entryPoints;
        this.allocations = run.program().allocations();
    }

    /** Begins a call on this thread, and returns what {@link #abandon} takes. One of that and {@link #end} follows. */
    public int begin(List<Extent> lent, List<Extent> unwritable) {
        allocations.loans().begin(lent, unwritable);
        allocations.watch().resume();
        return entryPoints.thread().depth();
    }

    /** Waits for the call's synchronous regions, and for queued copies into the memory that the caller reads next. */
    public void end(List<Extent> awaited) {
        allocations.watch().callEnds(true);
        for (DataEnvironment device : run.devices().inUse()) {
            synchronized (device) {
                if (device.ifOpen() instanceof DeviceMemory memory
                        && memory.queues().isBusy()) {
                    awaited.forEach(extent -> memory.queues().settleHost(extent.start(), extent.end()));
                }
            }
        }
        allocations.loans().end();
    }

    /** Leaves the constructs that a failed call was in, so that the next call finds no data that they mapped. */
    public void abandon(int depth) {
        HostThread thread = entryPoints.thread();
        while (thread.depth() > depth) {
            ignoringFailure(() -> thread.end(depth));
        }
        for (DataEnvironment device : run.devices().inUse()) {
            synchronized (device) {
                if (device.ifOpen() instanceof DeviceMemory memory) {
                    ignoringFailure(() -> memory.unmapIf(mapping -> !mapping.isReferenced()));
                }
            }
        }
        ignoringFailure(() -> allocations.watch().callEnds(true));
        allocations.loans().end();
    }

    /** The failure that ended the call is the one to tell. A device that it broke fails again at its next use. */
    private static void ignoringFailure(Runnable step) {
        try {
            step.run();
        } catch (Failure _) {
            return;
        }
    }

    /** Whether some device has a copy of any of this memory, or queued work that may copy it. */
    public boolean isInUse(Extent extent) {
        for (DataEnvironment device : run.devices().inUse()) {
            synchronized (device) {
                if (device.ifOpen() instanceof DeviceMemory memory
                        && (memory.present().host().overlapping(extent.start(), extent.end()) != null
                                || memory.queues().isBusy())) {
                    return true;
                }
            }
        }
        return false;
    }

    /** Drops the devices' copies of memory that is gone, which whatever comes to lie there would take for its own. */
    public void forget(Extent extent) {
        for (DataEnvironment device : run.devices().inUse()) {
            synchronized (device) {
                if (device.ifOpen() instanceof DeviceMemory memory) {
                    memory.unmapIf(mapping -> mapping.start() < extent.end() && extent.start() < mapping.end());
                }
            }
        }
    }

    /** Notes a block that stands in for an array of the caller's. It lasts until it is removed, so it may be pinned. */
    public void addStandIn(Extent block) {
        allocations.add(block.start(), block.bytes());
        allocations.loans().addStandIn(block);
    }

    public boolean isInStandIn(long address) {
        return allocations.loans().isInStandIn(address);
    }

    /** Called before the block is freed. */
    public void removeStandIn(Extent block) {
        if (isInUse(block)) {
            forget(block);
        }
        allocations.loans().removeStandIn(block);
        allocations.remove(block.start());
    }
}
