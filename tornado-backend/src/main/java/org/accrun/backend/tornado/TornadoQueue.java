package org.accrun.backend.tornado;

import org.accrun.runtime.device.CompiledKernel;
import org.accrun.runtime.device.DeviceQueue;
import org.accrun.runtime.driver.BufferHeap;

/** A view of the device's one queue. OpenCL does not let two queues write one buffer at once, so none overlap. */
record TornadoQueue(SdkQueue queue, BufferHeap heap, long buffer, BlockKernels blocks) implements DeviceQueue {
    @Override
    public void copyToDevice(long deviceAddress, long hostAddress, long bytes) {
        if (bytes > 0) {
            queue.write(buffer, heap.offsetOf(deviceAddress, bytes), hostAddress, bytes);
        }
    }

    @Override
    public void copyToHost(long hostAddress, long deviceAddress, long bytes) {
        if (bytes > 0) {
            queue.read(buffer, heap.offsetOf(deviceAddress, bytes), hostAddress, bytes);
        }
    }

    @Override
    public void copyWithin(long toAddress, long fromAddress, long bytes) {
        if (bytes > 0) {
            heap.offsetOf(toAddress, bytes);
            heap.offsetOf(fromAddress, bytes);
            blocks.copy(this, toAddress, fromAddress, bytes);
        }
    }

    @Override
    public void zero(long deviceAddress, long bytes) {
        if (bytes > 0) {
            heap.offsetOf(deviceAddress, bytes);
            blocks.zero(this, deviceAddress, bytes);
        }
    }

    @Override
    public void launch(CompiledKernel kernel, int groups, long[] arguments) {
        ((TornadoKernel) kernel).launch(queue, groups, arguments);
    }

    @Override
    public Event mark() {
        return new Marker(queue, queue.mark());
    }

    @Override
    public void after(Event event) {
        // The event is earlier in the same queue.
    }

    @Override
    public boolean isIdle() {
        return queue.isIdle();
    }

    @Override
    public void finish() {
        queue.finish();
    }

    @Override
    public long nativeHandle() {
        return 0;
    }

    private record Marker(SdkQueue queue, long event) implements Event {
        @Override
        public boolean hasHappened() {
            return queue.hasHappened(event);
        }

        @Override
        public double secondsSince(Event earlier) {
            return (queue.nanoseconds(event) - queue.nanoseconds(((Marker) earlier).event())) / 1e9;
        }

        @Override
        public void close() {
            queue.release(event);
        }
    }
}
