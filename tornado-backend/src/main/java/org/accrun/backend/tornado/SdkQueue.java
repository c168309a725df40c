package org.accrun.backend.tornado;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import org.accrun.compiler.diagnostic.Failure;
import org.accrun.compiler.diagnostic.Position;
import org.jspecify.annotations.Nullable;

/**
 * One of TornadoVM's command queues, below its task graphs. TornadoVM carries on after a driver's error, so faults are
 * read from the event of the latest command, before another follows it and before its work counts as done.
 */
final class SdkQueue {
    private static final long COMMAND_END = 0x1283;

    private static final int SMALL_READ_BYTES = 4096;

    private final Reflected queue;
    private final Reflected events;
    private final SdkCalls calls;
    private final long handle;
    private final long[] threads = new long[1];
    private final long[] groupThreads = new long[1];
    private final byte[] status = new byte[Integer.BYTES];
    private long latest;
    private boolean latestIsDone = true;

    /**
     * A small read, such as a reduction's result, waits here for the next call. If that is {@link #finish}, the caller's
     * thread makes it, and the driver need not complete a copy to pageable memory in the background.
     */
    private @Nullable Read held;

    /** The span of host memory that the reads since the last {@link #finish} go to. */
    private long readStart = Long.MAX_VALUE;

    private long readEnd;

    private record Read(long buffer, long offset, long hostAddress, long bytes) {}

    SdkQueue(Reflected queue, Reflected events, SdkCalls calls) {
        this.queue = queue;
        this.events = events;
        this.calls = calls;
        this.handle = queue.number("getCommandQueuePtr");
    }

    long handle() {
        return handle;
    }

    synchronized void write(long buffer, long offset, long hostAddress, long bytes) {
        // A driver may take the bytes of a small write at once, before an earlier read has brought them.
        if (!isIdle() && hostAddress < readEnd && readStart < hostAddress + bytes) {
            finish();
        }
        submitted(calls.write(handle, buffer, offset, hostAddress, bytes));
    }

    synchronized void read(long buffer, long offset, long hostAddress, long bytes) {
        isIdle();
        held = new Read(buffer, offset, hostAddress, bytes);
        readStart = Math.min(readStart, hostAddress);
        readEnd = Math.max(readEnd, hostAddress + bytes);
        if (bytes > SMALL_READ_BYTES) {
            submitHeld(false);
        }
    }

    private void submitHeld(boolean blocking) {
        Read read = held;
        if (read != null) {
            held = null;
            submitted(calls.read(handle, read.buffer(), read.offset(), read.hostAddress(), read.bytes(), blocking));
        }
    }

    synchronized void launch(SdkKernel kernel, int groups, int groupSize) {
        if (held != null) {
            isIdle();
        }
        threads[0] = (long) groups * groupSize;
        groupThreads[0] = groupSize;
        long event = calls.launch(handle, kernel.handle(), threads, groupThreads);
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
        calls.flush(handle);
        return event;
    }

    private void submitted(long event) {
        calls.flush(handle);
        if (latest != 0) {
            release(latest);
        }
        latest = event;
        latestIsDone = event == 0;
    }

    synchronized boolean isIdle() {
        boolean done = isLatestDone();
        if (held == null) {
            return done;
        }
        submitHeld(false);
        return false;
    }

    private boolean isLatestDone() {
        latestIsDone = latestIsDone || hasHappened(latest);
        return latestIsDone;
    }

    synchronized void finish() {
        awaitLatest();
        submitHeld(true);
        awaitLatest();
        readStart = Long.MAX_VALUE;
        readEnd = 0;
    }

    private void awaitLatest() {
        if (!latestIsDone) {
            calls.finish(handle);
            if (!isLatestDone()) {
                throw fault();
            }
        }
    }

    /** The status is a small little-endian int: 0 once the command is done, and negative after a fault. */
    synchronized boolean hasHappened(long event) {
        // A query that fails leaves this as it is.
        status[Integer.BYTES - 1] = -1;
        calls.status(event, status);
        if (status[Integer.BYTES - 1] < 0) {
            throw fault();
        }
        return status[0] == 0;
    }

    /** A read that was held is dropped: its target may be gone by the time of the next call. */
    private Failure fault() {
        held = null;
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
        calls.release(event);
    }

    synchronized void close() {
        submitHeld(false);
        calls.finish(handle);
        submitted(0);
        queue.call("cleanup");
    }
}
