package org.accrun.multicore;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.lang.foreign.ValueLayout;
import java.util.Arrays;
import java.util.ServiceLoader;
import java.util.stream.IntStream;
import org.accrun.runtime.device.Backend;
import org.accrun.runtime.device.Device;
import org.accrun.runtime.device.DeviceOptions;
import org.accrun.runtime.device.DeviceQueue;
import org.junit.jupiter.api.Test;

class MulticoreDeviceTest {
    @Test
    void isFoundAndManagesMemory() {
        Backend backend = ServiceLoader.load(Backend.class).findFirst().orElseThrow();
        try (Device device = backend.open(0, new DeviceOptions(null, 3, false))) {
            assertEquals(3, device.target().units());
            assertTrue(device.info().sharedMemory());
            assertEquals(0, device.allocate(1L << 60));
            long address = device.allocate(16);
            assertEquals(0, address % 256);
            AddressSpace.ALL.set(ValueLayout.JAVA_LONG, address, -1);
            DeviceQueue queue = device.newQueue();
            queue.zero(address, 4);
            queue.copyWithin(address + 8, address, 8);
            assertEquals(-1L << 32, AddressSpace.ALL.get(ValueLayout.JAVA_LONG, address + 8));
            device.free(address);
        }
    }

    @Test
    void everyGroupRunsOnceWhoeverLaunches() {
        try (Pool pool = new Pool(4)) {
            IntStream.range(0, 3000).parallel().forEach(launch -> {
                int[] runs = new int[1 + launch % 11];
                pool.run(runs.length, group -> runs[group]++);
                assertTrue(Arrays.stream(runs).allMatch(count -> count == 1));
            });
        }
    }
}
