package org.accrun.runtime.data;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.List;
import org.accrun.runtime.device.Device;
import org.accrun.runtime.memory.Extent;
import org.jspecify.annotations.Nullable;

/**
 * Keeps freed device memory for reuse. A block is freed in the order of a queue: that queue may have it again at once,
 * and the others when its work is done.
 */
public final class MemoryPool {
    /** Device memory that the pool has handed out. */
    public static final class Block {
        private final long address;
        private final long bytes;
        private @Nullable ActivityQueue lastQueue;
        private long lastGeneration;

        private Block(long address, long bytes) {
            this.address = address;
            this.bytes = bytes;
        }

        public long address() {
            return address;
        }

        Extent extent() {
            return new Extent(address, address + bytes);
        }

        private boolean isFreeFor(@Nullable ActivityQueue queue) {
            return lastQueue == null || lastQueue == queue || lastQueue.generation() > lastGeneration;
        }
    }

    private static final long ALIGNMENT = 256;

    /** Blocks up to this size are cut from slabs, because a driver takes as long for a small allocation as for a large one. */
    private static final long SMALL = 32 << 10;

    private static final long SLAB = 2 << 20;

    /** Sizes are rounded up to one of 2 to this power steps between powers of two, which wastes at most 3%. */
    private static final int STEP_BITS = 5;

    private static final long IDLE_ALLOWANCE = 256 << 20;

    private final Device device;
    private final ActivityQueues queues;
    private final List<@Nullable Deque<Block>> idle =
            new ArrayList<>(Collections.nCopies(Long.SIZE << STEP_BITS, null));
    private long slabNext;
    private long slabEnd;
    private long idleBytes;
    private long idleLargeBytes;
    private long usedBytes;
    private long peakBytes;

    MemoryPool(Device device, ActivityQueues queues) {
        this.device = device;
        this.queues = queues;
    }

    /** Returns null when the device has no room, even after the pool has given back what it can. */
    @Nullable
    Block take(long bytes, @Nullable ActivityQueue queue) {
        long size = rounded(bytes);
        Block block = reuse(size, queue);
        if (block == null) {
            if (size > SMALL && idleLargeBytes > Math.max(IDLE_ALLOWANCE, peakBytes)) {
                trim();
            }
            block = fresh(size);
        }
        if (block == null) {
            trim();
            block = reuse(size, queue);
        }
        if (block == null) {
            block = allocate(size <= SMALL ? size : bytes);
        }
        if (block != null) {
            usedBytes += block.bytes;
            peakBytes = Math.max(peakBytes, usedBytes);
        }
        return block;
    }

    /** Takes back a block that only work already in {@code queue} may still use. */
    public void give(Block block, ActivityQueue queue) {
        queue.startHeld();
        usedBytes -= block.bytes;
        if (block.bytes != rounded(block.bytes)) {
            queue.finish();
            device.free(block.address);
            return;
        }
        block.lastQueue = queue.isBusy() ? queue : null;
        block.lastGeneration = queue.generation();
        Deque<Block> blocks = idle.get(sizeClass(block.bytes));
        if (blocks == null) {
            blocks = new ArrayDeque<>();
            idle.set(sizeClass(block.bytes), blocks);
        }
        blocks.addLast(block);
        countIdle(block.bytes, 1);
    }

    long usedBytes() {
        return usedBytes;
    }

    /** What the program could still allocate. */
    long freeBytes() {
        return device.freeMemoryBytes() + idleBytes + (slabEnd - slabNext);
    }

    /** Gives the idle large blocks back to the device. */
    void trim() {
        queues.finishAll();
        for (Deque<Block> blocks : idle.subList(sizeClass(SMALL) + 1, idle.size())) {
            while (blocks != null && !blocks.isEmpty()) {
                Block block = blocks.removeLast();
                countIdle(block.bytes, -1);
                device.free(block.address);
            }
        }
    }

    private @Nullable Block reuse(long size, @Nullable ActivityQueue queue) {
        Deque<Block> blocks = idle.get(sizeClass(size));
        if (blocks == null || blocks.isEmpty()) {
            return null;
        }
        // Queues that take turns each find their own block within one round.
        for (int tries = Math.min(blocks.size(), ActivityQueues.SLOTS); tries > 0; tries--) {
            Block block = blocks.removeLast();
            if (block.isFreeFor(queue)) {
                countIdle(size, -1);
                return block;
            }
            blocks.addFirst(block);
        }
        return null;
    }

    private @Nullable Block fresh(long size) {
        if (size > SMALL) {
            return allocate(size);
        }
        if (slabNext + size > slabEnd) {
            slabNext = device.allocate(SLAB);
            slabEnd = slabNext == 0 ? 0 : slabNext + SLAB;
            if (slabNext == 0) {
                return null;
            }
        }
        slabNext += size;
        return new Block(slabNext - size, size);
    }

    private @Nullable Block allocate(long size) {
        long address = device.allocate(size);
        return address == 0 ? null : new Block(address, size);
    }

    private void countIdle(long size, int sign) {
        idleBytes += sign * size;
        idleLargeBytes += size > SMALL ? sign * size : 0;
    }

    private static long rounded(long bytes) {
        long step = Math.max(ALIGNMENT, Long.highestOneBit(bytes) >> STEP_BITS);
        return Math.max(ALIGNMENT, (bytes + step - 1) & -step);
    }

    private static int sizeClass(long size) {
        int power = 63 - Long.numberOfLeadingZeros(size);
        return (power << STEP_BITS) + (int) ((size - (1L << power)) >> (power - STEP_BITS));
    }
}
