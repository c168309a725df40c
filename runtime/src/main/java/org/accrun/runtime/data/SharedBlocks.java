package org.accrun.runtime.data;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.accrun.runtime.memory.Libc;

/** What {@code acc_malloc} gives on a device that shares the host's memory. */
final class SharedBlocks {
    /** The system takes a block of this size back when it is freed, and clears each page of it again for the next use. */
    private static final long LARGE = 1 << 17;

    private static final int MOST_SPARES = 32;
    private static final long MOST_SPARE_BYTES = 1L << 30;

    private record Block(long address, long bytes) {}

    private final Map<Long, Block> blocks = new HashMap<>();

    /** The large blocks that were freed last. Code for a GPU, whose runtime keeps a pool, often allocates the same again in each step. */
    private final Deque<Block> spares = new ArrayDeque<>();

    private long bytesInUse;

    /** Returns 0 if there is no room. */
    long allocate(long bytes) {
        Block block = spares.stream()
                .filter(spare -> spare.bytes() == bytes)
                .findFirst()
                .orElse(null);
        if (block != null) {
            spares.remove(block);
        } else {
            keepSpares(MOST_SPARE_BYTES - bytes);
            block = new Block(Libc.malloc(bytes), bytes);
        }
        if (block.address() != 0) {
            blocks.put(block.address(), block);
            bytesInUse += bytes;
        }
        return block.address();
    }

    /** Returns whether it was one of these. */
    boolean free(long address) {
        Block block = blocks.remove(address);
        if (block == null) {
            return false;
        }
        bytesInUse -= block.bytes();
        if (block.bytes() < LARGE) {
            Libc.free(address);
        } else {
            spares.addFirst(block);
            keepSpares(MOST_SPARE_BYTES);
        }
        return true;
    }

    long bytesInUse() {
        return bytesInUse;
    }

    void freeAll() {
        List.copyOf(blocks.keySet()).forEach(this::free);
        keepSpares(0);
    }

    private void keepSpares(long bytes) {
        while (!spares.isEmpty()
                && (spares.size() > MOST_SPARES
                        || spares.stream().mapToLong(Block::bytes).sum() > bytes)) {
            Libc.free(spares.removeLast().address());
        }
    }
}
