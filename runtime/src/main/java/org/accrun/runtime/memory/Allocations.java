package org.accrun.runtime.memory;

import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.jspecify.annotations.Nullable;

/**
 * The program's heap blocks and globals, which any thread may add, remove and look up.
 *
 * <p>Every {@code malloc} comes here, so this is a flat hash table rather than a tree. A block of level {@code k} has at
 * least 2<sup>k</sup> bytes and fewer than twice that. It is filed under the cell of 2<sup>k</sup> bytes in which it
 * starts, where no other block of its level can start, and reaches at most two cells further.
 */
public final class Allocations {
    public static final long WATCHABLE = 1 << 20;

    private record Watch(Extent block, Runnable onEnd) {}

    private final List<Watch> watches = new CopyOnWriteArrayList<>();
    private final Loans loans = new Loans();
    private long[] starts = new long[1024];
    private long[] sizes = new long[1024];
    private int count;
    private long levelsInUse;
    private volatile long changes;

    /** How many blocks have been added and removed. */
    public long changes() {
        return changes;
    }

    /** Has {@code onEnd} run, once, before a block of at least {@link #WATCHABLE} bytes is freed. */
    public void watch(Extent block, Runnable onEnd) {
        watches.add(new Watch(block, onEnd));
    }

    public void add(long start, long bytes) {
        // A block that lay here before was freed unseen.
        end(start, bytes);
        enter(start, bytes);
    }

    public void remove(long start) {
        end(start, leave(start));
    }

    private void end(long start, long bytes) {
        if (bytes >= WATCHABLE) {
            for (Watch watch : List.copyOf(watches)) {
                if (watch.block().start() < start + bytes
                        && start < watch.block().end()
                        && watches.remove(watch)) {
                    watch.onEnd().run();
                }
            }
        }
    }

    private synchronized void enter(long start, long bytes) {
        if (start == 0 || bytes <= 0) {
            return;
        }
        if (count * 2 >= starts.length) {
            grow();
        }
        int level = level(bytes);
        int slot = slot(level, start >> level);
        if (starts[slot] == 0) {
            count++;
        }
        changes = changes + 1;
        starts[slot] = start;
        sizes[slot] = bytes;
        levelsInUse |= 1L << level;
    }

    /** Returns the size of the block. */
    private synchronized long leave(long start) {
        for (long levels = start == 0 ? 0 : levelsInUse; levels != 0; levels &= levels - 1) {
            int level = Long.numberOfTrailingZeros(levels);
            int slot = slot(level, start >> level);
            if (starts[slot] == start) {
                changes = changes + 1;
                long bytes = sizes[slot];
                vacate(slot);
                return bytes;
            }
        }
        return 0;
    }

    public Loans loans() {
        return loans;
    }

    /** The program's own block that holds the address, or else the memory that a caller has lent. */
    public @Nullable Extent containing(long address) {
        Extent block = ownBlock(address);
        return block == null && loans.containing(address) instanceof Extent lent && !lent.isEmpty() ? lent : block;
    }

    /** Leaves out what is lent, whose end the runtime does not hear of. */
    public synchronized @Nullable Extent ownBlock(long address) {
        for (long levels = levelsInUse; levels != 0; levels &= levels - 1) {
            int level = Long.numberOfTrailingZeros(levels);
            for (int back = 0; back <= 2; back++) {
                int slot = slot(level, (address >> level) - back);
                if (starts[slot] != 0 && starts[slot] <= address && address < starts[slot] + sizes[slot]) {
                    return new Extent(starts[slot], starts[slot] + sizes[slot]);
                }
            }
        }
        return null;
    }

    private static int level(long bytes) {
        return 63 - Long.numberOfLeadingZeros(bytes);
    }

    private int home(int level, long cell) {
        return (int) ((((cell << 6) + level) * 0x9E3779B97F4A7C15L) >>> 33) & (starts.length - 1);
    }

    /** The slot that holds the cell's block, or the free one where it belongs. */
    private int slot(int level, long cell) {
        int slot = home(level, cell);
        while (starts[slot] != 0 && (starts[slot] >> level != cell || level(sizes[slot]) != level)) {
            slot = (slot + 1) & (starts.length - 1);
        }
        return slot;
    }

    /** Closes the gap, so that no search stops short of its block. */
    private void vacate(int slot) {
        int mask = starts.length - 1;
        int gap = slot;
        for (int next = (gap + 1) & mask; starts[next] != 0; next = (next + 1) & mask) {
            int level = level(sizes[next]);
            if (((next - home(level, starts[next] >> level)) & mask) >= ((next - gap) & mask)) {
                starts[gap] = starts[next];
                sizes[gap] = sizes[next];
                gap = next;
            }
        }
        starts[gap] = 0;
        count--;
    }

    private void grow() {
        long[] oldStarts = starts;
        long[] oldSizes = sizes;
        starts = new long[oldStarts.length * 2];
        sizes = new long[starts.length];
        count = 0;
        for (int i = 0; i < oldStarts.length; i++) {
            enter(oldStarts[i], oldSizes[i]);
        }
    }
}
