package org.accrun.backend.driver;

import java.util.Map;
import java.util.NavigableMap;
import java.util.concurrent.ConcurrentSkipListMap;

/** Host memory that is pinned. Any thread may call it. */
final class PinnedRanges {
    private static final long PAGE = 4096;

    private final NavigableMap<Long, Long> endsByStart = new ConcurrentSkipListMap<>();

    void add(long start, long bytes) {
        endsByStart.put(start, start + bytes);
    }

    void remove(long start) {
        endsByStart.remove(start);
    }

    boolean holds(long start, long bytes) {
        Map.Entry<Long, Long> range = endsByStart.floorEntry(start);
        return range != null && start + bytes <= range.getValue();
    }

    /** Whether a page of these bytes is pinned. A driver may refuse to copy memory that is pinned only in part. */
    boolean touches(long start, long bytes) {
        Map.Entry<Long, Long> range = endsByStart.floorEntry((start + bytes - 1) | (PAGE - 1));
        return range != null && range.getValue() > (start & -PAGE);
    }
}
