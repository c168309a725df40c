package org.accrun.runtime.driver;

import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.TreeMap;
import java.util.TreeSet;
import org.accrun.compiler.diagnostic.Failure;
import org.accrun.compiler.diagnostic.Position;

/**
 * Divides a device's one buffer among allocations. A device address is {@link #BASE} plus an offset into the buffer, so
 * kernels can store addresses and load them, which they could not with a buffer for each allocation.
 */
public final class BufferHeap {
    /** Far from null, and from every address that a host has. */
    public static final long BASE = 1L << 60;

    private static final long ALIGNMENT = 256;

    private final long capacity;
    private final Map<Long, Long> allocated = new HashMap<>();
    private final NavigableMap<Long, Gap> gapsByOffset = new TreeMap<>();
    private final TreeSet<Gap> gapsBySize =
            new TreeSet<>(Comparator.comparingLong(Gap::bytes).thenComparingLong(Gap::offset));
    private long freeBytes;
    private volatile long extent;

    private record Gap(long offset, long bytes) {}

    public BufferHeap(long capacity) {
        this.capacity = capacity & -ALIGNMENT;
        this.freeBytes = this.capacity;
        add(new Gap(0, this.capacity));
    }

    /** Takes the smallest gap that fits. Returns 0 if none does. */
    public synchronized long allocate(long bytes) {
        if (bytes < 0 || bytes > capacity) {
            return 0;
        }
        long size = Math.max(1, Math.ceilDiv(bytes, ALIGNMENT)) * ALIGNMENT;
        Gap gap = gapsBySize.ceiling(new Gap(0, size));
        if (gap == null) {
            return 0;
        }
        remove(gap);
        add(new Gap(gap.offset() + size, gap.bytes() - size));
        allocated.put(gap.offset(), size);
        changed(-size);
        return BASE + gap.offset();
    }

    public synchronized void free(long address) {
        long start = address - BASE;
        long size = Objects.requireNonNull(allocated.remove(start), "no such allocation");
        long end = start + size;
        Gap above = gapsByOffset.get(end);
        if (above != null) {
            remove(above);
            end += above.bytes();
        }
        Map.Entry<Long, Gap> below = gapsByOffset.lowerEntry(start);
        if (below != null && below.getKey() + below.getValue().bytes() == start) {
            remove(below.getValue());
            start = below.getKey();
        }
        add(new Gap(start, end - start));
        changed(size);
    }

    private void changed(long freed) {
        freeBytes += freed;
        Map.Entry<Long, Gap> last = gapsByOffset.lastEntry();
        extent = last != null && last.getKey() + last.getValue().bytes() == capacity ? last.getKey() : capacity;
    }

    private void add(Gap gap) {
        if (gap.bytes() > 0) {
            gapsByOffset.put(gap.offset(), gap);
            gapsBySize.add(gap);
        }
    }

    private void remove(Gap gap) {
        gapsByOffset.remove(gap.offset());
        gapsBySize.remove(gap);
    }

    public synchronized long freeBytes() {
        return freeBytes;
    }

    /** The offset at which the last allocation ends. */
    public long extent() {
        return extent;
    }

    /** The offset of a range that is to be copied. */
    public long offsetOf(long address, long bytes) {
        if (address < BASE || bytes > extent - (address - BASE)) {
            throw Failure.program(
                    Position.UNKNOWN,
                    "a copy names 0x" + Long.toHexString(address) + " as a device address, but its " + bytes
                            + " bytes are not in the device's memory");
        }
        return address - BASE;
    }
}
