package org.accrun.backend.tornado;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import org.accrun.compiler.diagnostic.Failure;
import org.accrun.compiler.diagnostic.Position;

/**
 * One of TornadoVM's command queues, below its task graphs. TornadoVM carries on after a driver's error, so faults are
 * read from the event of the latest command, before another follows it and before its work counts as done.
 */
final class SdkQueue {
    private static final int EXECUTION_STATUS = 0x11D3;
    private static final long COMMAND_END = 0x1283;

    private final Reflected queue;
    private final Reflected events;
    private long latest;

    SdkQueue(Reflected queue, Reflected events) {
        this.queue = queue;
        this.events = events;
    }

    synchronized void write(long buffer, long offset, long hostAddress, long bytes) {
        isIdle();
        submitted(queue.number("enqueueWrite", buffer, false, offset, bytes, hostAddress, 0L, null));
    }

    synchronized void read(long buffer, long offset, long hostAddress, long bytes) {
        isIdle();
        submitted(queue.number("enqueueRead", buffer, false, offset, bytes, hostAddress, 0L, null));
    }

    synchronized void launch(SdkKernel kernel, int groups, int groupSize) {
        long[] threads = {(long) groups * groupSize};
        long event =
                queue.number("enqueueNDRangeKernel", kernel.handle(), 1, null, threads, new long[] {groupSize}, null);
        if (event == 0) {
            isIdle();
            throw Failure.machine("TornadoVM could not start a kernel; try --device=cuda or --device=opencl");
        }
        submitted(event);
    }

    /** Returns an event for the caller to release. */
    synchronized long mark() {
        isIdle();
        long event = queue.number("enqueueMarker");
        queue.call("flush");
        return event;
    }

    private void submitted(long event) {
        if (latest != 0) {
            release(latest);
        }
        latest = event;
        queue.call("flush");
    }

    synchronized boolean isIdle() {
        return latest == 0 || hasHappened(latest);
    }

    synchronized void finish() {
        if (!isIdle()) {
            queue.call("finish");
            if (!isIdle()) {
                throw fault();
            }
        }
    }

    boolean hasHappened(long event) {
        // A query that fails leaves this as it is.
        ByteBuffer status = ByteBuffer.allocate(Integer.BYTES)
                .order(ByteOrder.LITTLE_ENDIAN)
                .putInt(0, -1);
        events.call("clGetEventInfo", event, EXECUTION_STATUS, status.array());
        if (status.getInt() < 0) {
            throw fault();
        }
        return status.getInt(0) == 0;
    }

    private static Failure fault() {
        return Failure.program(
                Position.UNKNOWN,
                "the device stopped a region, most likely for an address that is not on it; check that a data clause"
                        + " covers every array that the region reaches, and that subscripts stay in bounds. If other"
                        + " programs fill the device's memory, lower " + TornadoDevice.MEMORY_VARIABLE);
    }

    long nanoseconds(long event) {
        ByteBuffer time = ByteBuffer.allocate(Long.BYTES).order(ByteOrder.LITTLE_ENDIAN);
        events.call("clGetEventProfilingInfo", event, COMMAND_END, time.array());
        return time.getLong();
    }

    void release(long event) {
        events.call("clReleaseEvent", event);
    }

    synchronized void close() {
        queue.call("finish");
        submitted(0);
        queue.call("cleanup");
    }
}
