package org.accrun.backend.conformance;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import org.accrun.runtime.device.Device;
import org.accrun.runtime.device.DeviceQueue;

/** An allocation on a device, with copies that wait. */
public final class Buffer implements AutoCloseable {
    private final Device device;
    private final DeviceQueue queue;
    private final long address;
    private final int bytes;

    public Buffer(Device device, DeviceQueue queue, byte[] contents) {
        this.device = device;
        this.queue = queue;
        this.bytes = contents.length;
        this.address = device.allocate(bytes);
        assertNotEquals(0, address);
        assertEquals(0, address % 256);
        try (Arena arena = Arena.ofShared()) {
            queue.copyToDevice(
                    address, arena.allocateFrom(ValueLayout.JAVA_BYTE, contents).address(), bytes);
            queue.finish();
        }
    }

    public long address() {
        return address;
    }

    public ByteBuffer read() {
        try (Arena arena = Arena.ofShared()) {
            MemorySegment host = arena.allocate(bytes);
            queue.copyToHost(host.address(), address, bytes);
            queue.finish();
            return ByteBuffer.wrap(host.toArray(ValueLayout.JAVA_BYTE)).order(ByteOrder.LITTLE_ENDIAN);
        }
    }

    @Override
    public void close() {
        device.free(address);
    }
}
