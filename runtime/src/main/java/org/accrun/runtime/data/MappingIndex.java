package org.accrun.runtime.data;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.accrun.runtime.memory.Extent;
import org.jspecify.annotations.Nullable;

/** Mappings that do not overlap, by their host addresses or by their device addresses. */
public final class MappingIndex {
    private static final int REMEMBERED = 256;

    private final boolean deviceSide;
    private final NavigableMap<Long, Mapping> byStart = new TreeMap<>();

    /** Those whose base pointer lies outside them, as that of {@code a[10:20]} does. */
    private final Map<Long, Mapping> byBase = new HashMap<>();

    /** The answers for addresses that were asked about lately, each with the count of changes at the time. */
    private long[] asked = new long[0];

    private long[] askedAt = asked;
    private @Nullable Mapping[] answers = new Mapping[0];

    /** How many mappings have been added, and how many added or removed. */
    private long additions;

    private long changes;

    MappingIndex(boolean deviceSide) {
        this.deviceSide = deviceSide;
    }

    /** What to add to the mapping's host addresses to get those of this index. */
    public long shift(Mapping mapping) {
        return deviceSide ? mapping.shift() : 0;
    }

    public @Nullable Mapping containing(long address) {
        if (byStart.isEmpty()) {
            return null;
        }
        if (asked.length == 0) {
            asked = new long[REMEMBERED];
            askedAt = new long[REMEMBERED];
            answers = new Mapping[REMEMBERED];
        }
        int slot = (int) ((address * 0x9E3779B97F4A7C15L) >>> 56);
        if (asked[slot] != address || askedAt[slot] != changes) {
            Map.Entry<Long, Mapping> below = byStart.floorEntry(address);
            answers[slot] = below == null || !holds(below.getValue(), address) ? null : below.getValue();
            asked[slot] = address;
            askedAt[slot] = changes;
        }
        return answers[slot];
    }

    /** The lowest mapping that has any of these addresses. */
    public @Nullable Mapping overlapping(long from, long to) {
        Mapping first = containing(from);
        if (first != null) {
            return first;
        }
        Map.Entry<Long, Mapping> above = byStart.higherEntry(from);
        return above != null && above.getKey() < to ? above.getValue() : null;
    }

    /** The mappings that have any of these addresses, lowest first. */
    public List<Mapping> within(long from, long to) {
        Mapping first = from < to ? overlapping(from, to) : null;
        return first == null
                ? List.of()
                : List.copyOf(byStart.subMap(first.start() + shift(first), to).values());
    }

    /** Another mapping that has any of these addresses. */
    public @Nullable Mapping beside(Mapping mapping, Extent addresses) {
        long start = mapping.start() + shift(mapping);
        long end = mapping.end() + shift(mapping);
        Mapping before = addresses.start() < start ? overlapping(addresses.start(), start) : null;
        return before != null || addresses.end() <= end ? before : overlapping(end, addresses.end());
    }

    /** The mapping that was made through this pointer, or else the one that it points into. */
    public @Nullable Mapping through(long pointer) {
        Mapping mapping = byBase.isEmpty() ? null : byBase.get(pointer);
        return mapping != null ? mapping : containing(pointer);
    }

    /** The addresses around one that is in no mapping, up to the nearest mappings. */
    public Extent gapAround(long address) {
        Map.Entry<Long, Mapping> below = byStart.floorEntry(address);
        Long above = byStart.higherKey(address);
        return new Extent(
                below == null ? 0 : below.getKey() + below.getValue().section().bytes(),
                above == null ? Long.MAX_VALUE : above);
    }

    public long additions() {
        return additions;
    }

    public boolean isEmpty() {
        return byStart.isEmpty();
    }

    public List<Mapping> all() {
        return List.copyOf(byStart.values());
    }

    void add(Mapping mapping) {
        additions++;
        changes++;
        byStart.put(mapping.start() + shift(mapping), mapping);
        long base = mapping.section().base();
        if (!mapping.contains(base, base + 1)) {
            byBase.put(base + shift(mapping), mapping);
        }
    }

    void remove(Mapping mapping) {
        byStart.remove(mapping.start() + shift(mapping), mapping);
        byBase.remove(mapping.section().base() + shift(mapping), mapping);
        changes++;
    }

    private boolean holds(Mapping mapping, long address) {
        long host = address - shift(mapping);
        return mapping.start() <= host && host < mapping.end();
    }
}
