package org.accrun.tools.check;

import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;

/** A set of addresses. */
final class Ranges {
    private final NavigableMap<Long, Long> ends = new TreeMap<>();

    static Ranges of(long start, long end) {
        Ranges ranges = new Ranges();
        ranges.add(start, end);
        return ranges;
    }

    void add(long from, long to) {
        long start = from;
        long end = to;
        for (Map.Entry<Long, Long> met; (met = ends.floorEntry(end)) != null && met.getValue() >= start; ) {
            start = Math.min(start, met.getKey());
            end = Math.max(end, met.getValue());
            ends.remove(met.getKey());
        }
        ends.put(start, end);
    }

    void addAll(Ranges other) {
        other.ends.forEach(this::add);
    }

    boolean meets(long start, long end) {
        Map.Entry<Long, Long> below = ends.lowerEntry(end);
        return below != null && below.getValue() > start;
    }

    boolean meets(Ranges other) {
        return other.ends.size() > ends.size()
                ? other.meets(this)
                : other.ends.entrySet().stream().anyMatch(range -> meets(range.getKey(), range.getValue()));
    }

    boolean isEmpty() {
        return ends.isEmpty();
    }
}
