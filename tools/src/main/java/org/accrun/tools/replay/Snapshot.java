package org.accrun.tools.replay;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import org.accrun.compiler.ir.Type;
import org.accrun.runtime.launch.Launch;
import org.accrun.runtime.memory.Extent;
import org.jspecify.annotations.Nullable;

/** The memory that one launch used, before and after. Addresses are those of the device that it ran on. */
final class Snapshot {
    /** An array, or whatever else lay in one allocation. */
    static final class Block {
        final long start;
        final MemorySegment before;
        final String name;

        /** Where its element 0 lies. */
        final long base;

        /** The offsets of the pointers in it that a kernel may follow. */
        final Set<Long> pointers = new HashSet<>();

        /** The type that kernels store in it, or null if they only read it. */
        @Nullable
        Type stored;

        MemorySegment after = MemorySegment.NULL;
        boolean scanned;

        Block(long start, MemorySegment before, String name, long base) {
            this.start = start;
            this.before = before;
            this.name = name;
            this.base = base;
        }

        long end() {
            return start + before.byteSize();
        }
    }

    private final NavigableMap<Long, Block> blocks = new TreeMap<>();

    Collection<Block> blocks() {
        return blocks.values();
    }

    /** The block that holds an address, or that ends at it. */
    @Nullable
    Block at(long address) {
        Map.Entry<Long, Block> below = blocks.floorEntry(address);
        return below != null && address <= below.getValue().end() ? below.getValue() : null;
    }

    /** Takes in memory that a kernel is about to use. What an earlier kernel used keeps the contents that it had then. */
    Block take(Extent wanted, String name, long base, Launch launch) {
        Extent whole = wanted;
        List<Block> met = new ArrayList<>();
        for (Map.Entry<Long, Block> below;
                (below = blocks.lowerEntry(wanted.end())) != null
                        && below.getValue().end() > wanted.start(); ) {
            Block old = below.getValue();
            if (old.start <= wanted.start() && wanted.end() <= old.end()) {
                return old;
            }
            met.add(blocks.remove(old.start));
            whole = whole.with(new Extent(old.start, old.end()));
        }
        Block block = new Block(whole.start(), fetch(whole.start(), whole.bytes(), launch), name, base);
        for (Block old : met) {
            MemorySegment.copy(old.before, 0, block.before, old.start - block.start, old.before.byteSize());
            block.stored = block.stored != null ? block.stored : old.stored;
        }
        blocks.put(block.start, block);
        return block;
    }

    void takeResults(Launch launch) {
        for (Block block : blocks.values()) {
            block.after = block.stored == null ? block.after : fetch(block.start, block.before.byteSize(), launch);
        }
    }

    static MemorySegment fetch(long address, long bytes, Launch launch) {
        MemorySegment copy = Arena.ofAuto().allocate(bytes);
        launch.fetch(copy, address, bytes);
        return copy;
    }

    long bytes() {
        return blocks.values().stream()
                .mapToLong(block -> block.before.byteSize())
                .sum();
    }
}
