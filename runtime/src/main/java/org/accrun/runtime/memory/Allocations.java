package org.accrun.runtime.memory;

import org.jspecify.annotations.Nullable;

/**
 * The program's heap blocks and globals, which any thread may add, remove and look up.
 *
 * <p>Every {@code malloc} comes here, so this is a flat hash table rather than a tree. A block of level {@code k} has at
 * least 2<sup>k</sup> bytes and fewer than twice that. It is filed under the cell of 2<sup>k</sup> bytes in which it
 * starts, where no other block of its level can start, and reaches at most two cells further.
 */
public final class Allocations {

    private final Loans loans = new Loans();
    private final HostWatch watch = new HostWatch(this);
    private long[] starts = new long[1024];
    private long[] sizes = new long[1024];
    /** Null for a heap block of which nothing is known but its size. */
    private @Nullable Allocation[] details = new Allocation[1024];

    private int count;
    private long levelsInUse;

    private volatile boolean managed;
    private @Nullable NativeHost host;

    /** This table then holds only the blocks that something has asked about. */
    public void follow(NativeHost truth) {
        host = truth;
        watch.follow(truth);
    }

    /** Makes all heap data present and coherent, as managed memory is. */
    public void manageHeap() {
        managed = true;
    }

    public boolean hasManagedHeap() {
        return managed;
    }

    public boolean isManaged(long address) {
        return managed && at(address) instanceof Allocation allocation && allocation.kind() == Allocation.Kind.HEAP;
    }

    /** Adds a heap block. */
    public void add(long start, long bytes) {
        // A block that lay here before was freed unseen.
        end(enter(start, bytes, null));
    }

    public void add(long start, long bytes, Allocation.Kind kind) {
        end(enter(start, bytes, new Allocation(new Extent(start, start + bytes), kind)));
    }

    public void remove(long start) {
        end(leave(start));
    }

    /** Outside the lock, since a listener takes a device's monitor. */
    private static void end(@Nullable Allocation allocation) {
        if (allocation != null) {
            allocation.end();
        }
    }

    /** Returns what the block replaces. */
    private synchronized @Nullable Allocation enter(long start, long bytes, @Nullable Allocation detail) {
        if (start == 0 || bytes <= 0) {
            return null;
        }
        if (count * 2 >= starts.length) {
            grow();
        }
        int level = level(bytes);
        int slot = slot(level, start >> level);
        if (starts[slot] == 0) {
            count++;
        }
        starts[slot] = start;
        sizes[slot] = bytes;
        levelsInUse |= 1L << level;
        Allocation replaced = details[slot];
        details[slot] = detail;
        return replaced;
    }

    private synchronized @Nullable Allocation leave(long start) {
        for (long levels = start == 0 ? 0 : levelsInUse; levels != 0; levels &= levels - 1) {
            int level = Long.numberOfTrailingZeros(levels);
            int slot = slot(level, start >> level);
            if (starts[slot] == start) {
                Allocation detail = details[slot];
                vacate(slot);
                return detail;
            }
        }
        return null;
    }

    public HostWatch watch() {
        return watch;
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
    public @Nullable Extent ownBlock(long address) {
        return host == null
                ? knownBlock(address)
                : at(address) instanceof Allocation allocation ? allocation.extent() : null;
    }

    private synchronized @Nullable Extent knownBlock(long address) {
        int slot = holding(address);
        return slot < 0 ? null : new Extent(starts[slot], starts[slot] + sizes[slot]);
    }

    /** All that is known of the program's own block at the address. */
    public @Nullable Allocation at(long address) {
        return host == null ? known(address) : asked(host, address);
    }

    /** A block that was freed unseen stays here, with no copy, until another is found in its place. */
    private synchronized @Nullable Allocation asked(NativeHost truth, long address) {
        Allocation known = known(address);
        if (!(truth.blockAt(address) instanceof NativeHost.Block block)) {
            return known != null && known.kind() == Allocation.Kind.CONSTANT ? known : null;
        }
        for (; known != null && !known.extent().equals(block.extent()); known = known(address)) {
            leave(known.extent().start());
        }
        if (known == null) {
            known = new Allocation(block.extent(), block.kind());
            known.escaped = block.escaped();
            enter(block.extent().start(), block.extent().bytes(), known);
        }
        return known;
    }

    private synchronized @Nullable Allocation known(long address) {
        int slot = holding(address);
        if (slot >= 0 && details[slot] == null) {
            details[slot] = new Allocation(new Extent(starts[slot], starts[slot] + sizes[slot]), Allocation.Kind.HEAP);
        }
        return slot < 0 ? null : details[slot];
    }

    private int holding(long address) {
        for (long levels = levelsInUse; levels != 0; levels &= levels - 1) {
            int level = Long.numberOfTrailingZeros(levels);
            for (int back = 0; back <= 2; back++) {
                int slot = slot(level, (address >> level) - back);
                if (starts[slot] != 0 && starts[slot] <= address && address < starts[slot] + sizes[slot]) {
                    return slot;
                }
            }
        }
        return -1;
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
                details[gap] = details[next];
                gap = next;
            }
        }
        starts[gap] = 0;
        details[gap] = null;
        count--;
    }

    private void grow() {
        long[] oldStarts = starts;
        long[] oldSizes = sizes;
        @Nullable Allocation[] oldDetails = details;
        starts = new long[oldStarts.length * 2];
        sizes = new long[starts.length];
        details = new Allocation[starts.length];
        count = 0;
        for (int i = 0; i < oldStarts.length; i++) {
            enter(oldStarts[i], oldSizes[i], oldDetails[i]);
        }
    }
}
