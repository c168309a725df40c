package org.accrun.runtime.memory;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Random;
import java.util.TreeMap;
import org.accrun.compiler.ir.Type;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class MemoryTest {
    @Test
    void allocationsAgreeWithASortedMap() {
        Allocations allocations = new Allocations();
        NavigableMap<Long, Long> ends = new TreeMap<>();
        Random random = new Random(1);
        for (int step = 0; step < 200_000; step++) {
            long address = 4096L + random.nextInt(1 << 22);
            Map.Entry<Long, Long> below = ends.floorEntry(address);
            boolean inside = below != null && address < below.getValue();
            assertEquals(inside ? new Extent(below.getKey(), below.getValue()) : null, allocations.containing(address));
            if (inside) {
                allocations.remove(below.getKey());
                ends.remove(below.getKey());
            } else {
                long room = Objects.requireNonNullElse(ends.higherKey(address), Long.MAX_VALUE) - address;
                long bytes = Math.min(room, 1 + random.nextInt(1 << random.nextInt(12)));
                allocations.add(address, bytes);
                ends.put(address, address + bytes);
            }
        }
    }

    @ParameterizedTest
    @ValueSource(
            doubles = {0.0, -0.0, 1.0, -0.1, 1e308, Double.MIN_VALUE, 3e-310, Double.NEGATIVE_INFINITY, Double.NaN})
    void longDoubleHoldsEveryDouble(double value) {
        try (Arena arena = Arena.ofConfined()) {
            long address = arena.allocate(16).address();
            HostMemory.store(address, Type.F80, Double.doubleToRawLongBits(value));
            assertEquals(value, Double.longBitsToDouble(HostMemory.load(address, Type.F80)));
        }
    }

    @Test
    void longDoubleHasTheLayoutOfX87() {
        MemorySegment three = MemorySegment.ofArray(new long[] {0xC000000000000000L, 0x4000});
        assertEquals(3.0, Double.longBitsToDouble(HostMemory.load(three, 0, Type.F80)));
    }
}
