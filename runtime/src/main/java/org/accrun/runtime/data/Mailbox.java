package org.accrun.runtime.data;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.lang.invoke.VarHandle;
import org.accrun.runtime.device.Device;
import org.accrun.runtime.device.DeviceQueue;
import org.accrun.runtime.memory.HostMemory;

/**
 * Where kernels leave results for the host. A device has one, since a launch takes its results before it gives the device
 * up. Its memory lasts as long as the device.
 */
public final class Mailbox {
    /** An unlikely result. One that equals it is taken in when the queue is idle, as is a kernel's fault. */
    private static final long EMPTY = 0x7ff4_acc0_5eed_f00dL;

    private static final int LOOKS_PER_QUERY = 1 << 10;

    private final long records;
    private final long recordBytes;
    private final long deviceAddress;
    private final MemorySegment host;

    /** Kernels write to the host's memory themselves. */
    private final boolean direct;

    /** The results arrive without the host's help, each word once and whole. A CPU's {@code memcpy} may write one twice. */
    private final boolean watchable;

    Mailbox(DeviceMemory memory, long recordBytes, long resultBytes, ActivityQueue queue) {
        this.recordBytes = Math.max(16 << 10, 2 * recordBytes);
        this.records = memory.scratch(this.recordBytes, queue).address();
        long bytes = Math.max(1 << 10, 2 * resultBytes);
        Device device = memory.device();
        long visible = device.allocateVisible(bytes);
        long landing = visible == 0 && device.info().gpu() ? device.allocatePinned(bytes) : visible;
        this.direct = visible != 0;
        this.watchable = landing != 0;
        this.deviceAddress = direct ? visible : memory.scratch(bytes, queue).address();
        this.host = watchable ? HostMemory.at(landing, bytes) : Arena.ofAuto().allocate(bytes, Long.BYTES);
        // Blocks from the pool may still be in use in this queue, and any queue may have the mailbox next.
        queue.finish();
    }

    boolean hasRoom(long forRecords, long forResults) {
        return forRecords <= recordBytes && forResults <= host.byteSize();
    }

    /** Device memory for records that are too many for the host, and that another kernel condenses. */
    public long records() {
        return records;
    }

    /** Where a kernel writes the results. */
    public long deviceAddress() {
        return deviceAddress;
    }

    /** Where they are once the queue has reached their {@link #post}. */
    public long hostAddress() {
        return host.address();
    }

    /** Lets {@link #watch} see when so many bytes of results have come. */
    public void expect(long bytes) {
        for (long offset = 0; watchable && offset < bytes; offset += Long.BYTES) {
            host.set(ValueLayout.JAVA_LONG, offset, EMPTY);
        }
    }

    /**
     * Waits for the results by watching them arrive, which is quicker than asking the driver and leaves later kernels
     * running. Returns false if it is the queue that must be waited for.
     */
    boolean watch(DeviceQueue queue, long bytes) {
        long offset = 0;
        for (int looks = 0; watchable && offset < bytes; looks++) {
            if (host.get(ValueLayout.JAVA_LONG, offset) != EMPTY) {
                offset += Long.BYTES;
            } else if (looks % LOOKS_PER_QUERY == LOOKS_PER_QUERY - 1 && queue.isIdle()) {
                return false;
            }
            VarHandle.acquireFence();
            Thread.onSpinWait();
        }
        return watchable;
    }

    public void post(DeviceQueue queue, long bytes) {
        if (!direct) {
            queue.copyToHost(host.address(), deviceAddress, bytes);
        }
    }
}
