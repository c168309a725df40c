package org.accrun.runtime.data;

import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import org.accrun.runtime.device.Device;
import org.accrun.runtime.memory.Allocation;
import org.accrun.runtime.memory.Allocations;
import org.accrun.runtime.memory.Extent;

/**
 * Pins the program's memory where it lies once it has been copied often enough to pay for that, and until it is freed. Only
 * heap blocks and globals qualify, since the runtime hears when those end.
 */
final class Pinning {
    /** Pinning a block costs about what it saves in copying it this often. */
    private static final int COPIES = 3;

    private static final long LEAST_BYTES = 1 << 20;

    private final Device device;
    private final ActivityQueues queues;
    private final Allocations allocations;
    private final Object monitor;

    /** For each block, how many of its bytes have been copied. */
    private final Map<Extent, Long> copied = new HashMap<>();

    private final Set<Extent> pinned = new HashSet<>();

    /** {@code monitor} is the device's. */
    Pinning(Device device, ActivityQueues queues, Allocations allocations, Object monitor) {
        this.device = device;
        this.queues = queues;
        this.allocations = allocations;
        this.monitor = monitor;
    }

    /** Notes that these host bytes are about to be copied. */
    void beforeCopy(long start, long bytes) {
        Allocation allocation = bytes < LEAST_BYTES ? null : allocations.at(start);
        if (allocation == null || !allocation.extent().contains(start, start + bytes)) {
            return;
        }
        Extent block = allocation.extent();
        if (!copied.containsKey(block)) {
            allocation.onEnd(this::ended);
        }
        long total = copied.merge(block, bytes, Long::sum);
        long enough = COPIES * block.bytes();
        if (total >= enough && total - bytes < enough && device.pin(block.start(), block.bytes())) {
            pinned.add(block);
        }
    }

    private void ended(Extent block) {
        synchronized (monitor) {
            copied.remove(block);
            if (pinned.remove(block)) {
                queues.finishAll();
                device.unpin(block.start());
            }
        }
    }

    /** The device is being closed, which unpins all. */
    void forget() {
        pinned.clear();
    }
}
