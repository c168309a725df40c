package org.accrun.backend.opencl;

import java.lang.foreign.MemorySegment;
import org.accrun.runtime.device.CompiledKernel;
import org.accrun.runtime.device.DeviceQueue;
import org.accrun.runtime.driver.Scratch;
import org.jspecify.annotations.Nullable;

/** A {@code cl_command_queue} that runs in order. Work is flushed at once, since a driver may otherwise sit on it. */
final class OpenClQueue implements DeviceQueue {
    private static final int EVENT_COMMAND_EXECUTION_STATUS = 0x11D3;
    private static final int PROFILING_COMMAND_END = 0x1283;

    private final OpenClDriver driver;
    private final Addressing memory;
    private final long queue;

    /** OpenCL cannot ask whether a queue is idle, only whether a marker behind all of its work has been reached. */
    private @Nullable Event tail;

    private boolean busy;

    OpenClQueue(OpenClDriver driver, Addressing memory, long queue) {
        this.memory = memory;
        this.driver = driver;
        this.queue = queue;
    }

    @Override
    public void copyToDevice(long deviceAddress, long hostAddress, long bytes) {
        memory.copyToDevice(queue, deviceAddress, hostAddress, bytes);
        submitted();
    }

    @Override
    public void copyToHost(long hostAddress, long deviceAddress, long bytes) {
        memory.copyToHost(queue, hostAddress, deviceAddress, bytes);
        submitted();
    }

    @Override
    public void copyWithin(long toAddress, long fromAddress, long bytes) {
        memory.copyWithin(queue, toAddress, fromAddress, bytes);
        submitted();
    }

    @Override
    public void zero(long deviceAddress, long bytes) {
        long patternBytes = Long.lowestOneBit(deviceAddress | bytes | Long.BYTES);
        try (Scratch scratch = new Scratch()) {
            memory.fill(queue, deviceAddress, scratch.words(0), patternBytes, bytes);
        }
        submitted();
    }

    @Override
    public void launch(CompiledKernel kernel, int groups, long[] arguments) {
        ((OpenClKernel) kernel).enqueue(queue, groups, arguments);
        submitted();
    }

    @Override
    public Event mark() {
        try (Scratch scratch = new Scratch()) {
            MemorySegment event = scratch.word();
            OpenClDriver.check(driver.enqueueMarkerWithWaitList.call(queue, 0, 0, event.address()));
            OpenClDriver.check(driver.flush.call(queue));
            return new Marker(driver, Scratch.read(event));
        }
    }

    @Override
    public void after(Event event) {
        try (Scratch scratch = new Scratch()) {
            long awaited = scratch.words(((Marker) event).handle());
            OpenClDriver.check(driver.enqueueBarrierWithWaitList.call(queue, 1, awaited, 0));
        }
        submitted();
    }

    @Override
    public boolean isIdle() {
        if (busy) {
            if (tail == null) {
                tail = mark();
            }
            busy = !tail.hasHappened();
        }
        return !busy;
    }

    @Override
    public void finish() {
        OpenClDriver.check(driver.finish.call(queue));
        busy = false;
    }

    @Override
    public long nativeHandle() {
        return queue;
    }

    private void submitted() {
        OpenClDriver.check(driver.flush.call(queue));
        busy = true;
        if (tail != null) {
            tail.close();
            tail = null;
        }
    }

    private record Marker(OpenClDriver driver, long handle) implements Event {
        @Override
        public boolean hasHappened() {
            int status = (int) OpenClDriver.number(driver.getEventInfo, handle, EVENT_COMMAND_EXECUTION_STATUS);
            OpenClDriver.check(Math.min(status, 0));
            return status == 0;
        }

        @Override
        public double secondsSince(Event earlier) {
            return (nanoseconds() - ((Marker) earlier).nanoseconds()) / 1e9;
        }

        private long nanoseconds() {
            return OpenClDriver.number(driver.getEventProfilingInfo, handle, PROFILING_COMMAND_END);
        }

        @Override
        public void close() {
            driver.releaseEvent.call(handle);
        }
    }
}
