package org.accrun.runtime.memory;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** A set of addresses. */
public final class Ranges {
    /** The start and the end of each range, ascending. */
    private long[] bounds = new long[2];

    private int size;

    public static Ranges of(long start, long end) {
        Ranges ranges = new Ranges();
        ranges.add(start, end);
        return ranges;
    }

    public boolean isEmpty() {
        return size == 0;
    }

    public boolean contains(long from, long to) {
        int next = upTo(from);
        return from >= to || (next % 2 == 1 && to <= bounds[next]);
    }

    public boolean meets(long from, long to) {
        int next = upTo(from);
        return from < to && (next % 2 == 1 || (next < size && bounds[next] < to));
    }

    public boolean meets(Ranges other) {
        return other.size > size
                ? other.meets(this)
                : other.all().stream().anyMatch(range -> meets(range.start(), range.end()));
    }

    public void add(long from, long to) {
        set(from, to, 1);
    }

    public void addAll(Ranges other) {
        other.all().forEach(range -> add(range.start(), range.end()));
    }

    public void remove(long from, long to) {
        set(from, to, 0);
    }

    public void clear() {
        size = 0;
    }

    /** The range that holds an address of the set. */
    public Extent around(long address) {
        int next = upTo(address);
        return new Extent(bounds[next - 1], bounds[next]);
    }

    public List<Extent> all() {
        return within(Long.MIN_VALUE, Long.MAX_VALUE);
    }

    /** Those of the addresses that are in the set. */
    public List<Extent> within(long from, long to) {
        return parts(from, to, 1);
    }

    /** Those of the addresses that are not. */
    public List<Extent> gaps(long from, long to) {
        return parts(from, to, 0);
    }

    /** An address is in the set when an odd number of bounds lie at or below it, so {@code side} is 1 for inside. */
    private List<Extent> parts(long from, long to, int side) {
        List<Extent> parts = new ArrayList<>(2);
        long start = from;
        for (int next = upTo(from); start < to; next++) {
            long end = next < size ? Math.min(to, bounds[next]) : to;
            if (next % 2 == side) {
                parts.add(new Extent(start, end));
            }
            start = end;
        }
        return parts;
    }

    private void set(long from, long to, int side) {
        if (from >= to) {
            return;
        }
        int first = upTo(from - 1);
        int rest = upTo(to);
        int opening = first % 2 == side ? 0 : 1;
        int closing = rest % 2 == side ? 0 : 1;
        if (size + 2 > bounds.length) {
            bounds = Arrays.copyOf(bounds, 2 * size + 2);
        }
        System.arraycopy(bounds, rest, bounds, first + opening + closing, size - rest);
        size += first + opening + closing - rest;
        if (opening == 1) {
            bounds[first] = from;
        }
        if (closing == 1) {
            bounds[first + opening] = to;
        }
    }

    private int upTo(long address) {
        int found = Arrays.binarySearch(bounds, 0, size, address);
        return found >= 0 ? found + 1 : -found - 1;
    }
}
