package org.accrun.runtime.driver;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.Map;
import java.util.NavigableMap;
import java.util.Random;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;

class BufferHeapTest {
    private static final long CAPACITY = 1 << 20;

    private final BufferHeap heap = new BufferHeap(CAPACITY);

    @Test
    void allocationsNeverOverlapAndGapsMerge() {
        Random random = new Random(1);
        NavigableMap<Long, Long> live = new TreeMap<>();
        for (int step = 0; step < 20_000; step++) {
            long bytes = random.nextInt(5000);
            long address = heap.allocate(bytes);
            if (address != 0) {
                assertEquals(0, address % 256);
                Map.Entry<Long, Long> below = live.floorEntry(address + Math.max(bytes, 1) - 1);
                assertTrue(below == null || below.getKey() + Math.max(below.getValue(), 1) <= address);
                assertTrue(address + bytes - BufferHeap.BASE <= heap.extent());
                live.put(address, bytes);
            }
            Long victim = live.ceilingKey(BufferHeap.BASE + random.nextLong(2 * CAPACITY));
            if (victim != null) {
                live.remove(victim);
                heap.free(victim);
            }
        }
        live.keySet().forEach(heap::free);
        assertEquals(0, heap.extent());
        assertEquals(BufferHeap.BASE, heap.allocate(CAPACITY));
        assertEquals(0, heap.freeBytes());
        assertEquals(0, heap.allocate(0));
    }
}
