package org.accrun.backend.conformance;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.accrun.compiler.ir.Kernel;
import org.accrun.compiler.ir.text.IrParser;
import org.accrun.runtime.device.CompiledKernel;
import org.accrun.runtime.device.Device;
import org.accrun.runtime.device.DeviceQueue;
import org.accrun.runtime.memory.HostMemory;

/** Memory, copies, and the order of work within and between queues. */
final class QueueChecks {
    private static final Kernel INCREMENT = IrParser.parseKernel("""
            kernel increment(a:ptr align 4, from:i64, end:i64) group 256 {
              if a == 0:ptr { return }
              first = from + sext<i64>(group_index() * 256 + thread_index())
              for i = first to end step sext<i64>(group_count() * 256) { i32[a + i * 4] = i32[a + i * 4] + 1 }
            }
            """);

    private QueueChecks() {}

    static List<Conformance.Check> all() {
        return List.of(
                new Conformance.Check("copies of any size and alignment", QueueChecks::copies),
                new Conformance.Check("a copy to pinned memory", QueueChecks::pinned),
                new Conformance.Check("exhausted memory", QueueChecks::exhaustion),
                new Conformance.Check("order within a queue", device -> bothSizes(device, QueueChecks::relay)),
                new Conformance.Check("order between queues", device -> bothSizes(device, QueueChecks::handOver)),
                new Conformance.Check("a pointer outside its allocation", QueueChecks::section),
                new Conformance.Check(
                        "calls from another thread",
                        device -> CompletableFuture.runAsync(() -> section(device))
                                .join()));
    }

    private static void copies(Device device) {
        DeviceQueue queue = device.newQueue();
        for (int bytes : new int[] {0, 1, 13, 65_536, 65_537, 9_000_001}) {
            byte[] expected = new byte[2 * bytes + 16];
            new Random(bytes).nextBytes(expected);
            try (Buffer buffer = new Buffer(device, queue, expected)) {
                queue.copyWithin(buffer.address() + bytes + 5, buffer.address() + 1, bytes);
                System.arraycopy(expected, 1, expected, bytes + 5, bytes);
                queue.zero(buffer.address() + 3, bytes);
                Arrays.fill(expected, 3, 3 + bytes, (byte) 0);
                assertArrayEquals(expected, buffer.read().array());
            }
        }
    }

    private static void pinned(Device device) {
        DeviceQueue queue = device.newQueue();
        long landing = device.allocatePinned(1 << 10);
        assertNotEquals(0, landing);
        try (Buffer buffer = new Buffer(device, queue, new byte[] {1, 2, 3, 4, 5, 6, 7, 8})) {
            queue.copyToHost(landing, buffer.address(), Long.BYTES);
            queue.finish();
            assertEquals(0x0807060504030201L, HostMemory.word(landing));
        }
    }

    private static void exhaustion(Device device) {
        assertEquals(0, device.allocate(device.info().memoryBytes() + 1));
        assertEquals(0, device.allocate(Long.MAX_VALUE));
        assertTrue(device.freeMemoryBytes() > 0);
        assertTrue(device.freeMemoryBytes() <= device.info().memoryBytes());
    }

    /** An array on the host, and two on the device. */
    private record Relay(Device device, CompiledKernel increment, MemorySegment host, long first, long second) {
        void addOne(DeviceQueue queue, long address) {
            long[] arguments = {address, 0, host.byteSize() / 4};
            queue.copyToDevice(address, host.address(), host.byteSize());
            queue.launch(increment, 8, arguments);
            Arrays.fill(arguments, 0);
            queue.copyToHost(host.address(), address, host.byteSize());
        }

        void assertAll(int expected) {
            int[] values = host.toArray(ValueLayout.JAVA_INT);
            assertArrayEquals(
                    IntStream.generate(() -> expected).limit(values.length).toArray(), values);
        }
    }

    /** Small and large copies take different ways. */
    private static void bothSizes(Device device, Consumer<Relay> check) {
        CompiledKernel increment = device.compile(INCREMENT);
        for (int bytes : new int[] {40, 40_000, 3_000_000}) {
            long first = device.allocate(bytes);
            long second = device.allocate(bytes);
            try (Arena arena = Arena.ofShared()) {
                check.accept(new Relay(device, increment, arena.allocate(bytes, 4), first, second));
            }
            device.free(first);
            device.free(second);
        }
    }

    private static void relay(Relay arrays) {
        DeviceQueue queue = arrays.device().newQueue();
        for (int round = 0; round < 6; round++) {
            arrays.addOne(queue, round % 2 == 0 ? arrays.first() : arrays.second());
        }
        while (!queue.isIdle()) {
            Thread.onSpinWait();
        }
        arrays.assertAll(6);
        queue.nativeHandle();
        arrays.addOne(queue, arrays.first());
        queue.finish();
        arrays.assertAll(7);
    }

    private static void handOver(Relay arrays) {
        List<DeviceQueue> queues =
                List.of(arrays.device().newQueue(), arrays.device().newQueue());
        try (DeviceQueue.Event start = queues.getFirst().mark()) {
            for (int round = 0; round < 6; round++) {
                arrays.addOne(queues.get(round % 2), round % 2 == 0 ? arrays.first() : arrays.second());
                try (DeviceQueue.Event done = queues.get(round % 2).mark()) {
                    queues.get(1 - round % 2).after(done);
                }
            }
            try (DeviceQueue.Event end = queues.getFirst().mark()) {
                while (!end.hasHappened()) {
                    Thread.onSpinWait();
                }
                arrays.assertAll(6);
                assertTrue(start.hasHappened());
                assertTrue(end.secondsSince(start) >= 0);
            }
        }
        queues.forEach(DeviceQueue::finish);
    }

    private static void section(Device device) {
        DeviceQueue queue = device.newQueue();
        CompiledKernel increment = device.compile(INCREMENT);
        try (Buffer buffer = new Buffer(device, queue, new byte[12])) {
            long lower = 50_000_000_000L;
            queue.launch(increment, 1, new long[] {buffer.address() - 4 * lower, lower, lower + 2});
            queue.launch(increment, 1, new long[] {buffer.address() + 4, 0, 1});
            queue.launch(increment, 1, new long[] {0, 0, 1});
            ByteBuffer result = buffer.read();
            assertArrayEquals(new int[] {1, 2, 0}, new int[] {result.getInt(), result.getInt(), result.getInt()});
        }
    }
}
