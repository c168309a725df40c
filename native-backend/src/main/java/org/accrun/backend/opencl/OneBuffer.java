package org.accrun.backend.opencl;

import org.accrun.backend.driver.ForeignContext;
import org.accrun.compiler.ir.Kernel;
import org.accrun.runtime.driver.BufferHeap;
import org.accrun.runtime.driver.HeapAddresses;

/** The memory of a device without shared virtual memory. Its buffers have no addresses, so all data lies in one. */
final class OneBuffer implements Addressing {
    private static final int MEM_READ_WRITE = 1;

    private final OpenClDriver driver;
    private final long buffer;
    private final BufferHeap heap;

    OneBuffer(OpenClDriver driver, long context, long bytes) {
        this.driver = driver;
        this.buffer = OpenClDriver.create(driver.createBuffer, context, MEM_READ_WRITE, bytes, 0);
        this.heap = new BufferHeap(bytes);
    }

    @Override
    public long allocate(long bytes) {
        return heap.allocate(bytes);
    }

    @Override
    public void free(long address) {
        heap.free(address);
    }

    @Override
    public void freeAll() {
        driver.releaseMemObject.call(buffer);
    }

    @Override
    public long freeBytes() {
        return heap.freeBytes();
    }

    @Override
    public void copyToDevice(long queue, long deviceAddress, long hostAddress, long bytes) {
        OpenClDriver.check(driver.enqueueWriteBuffer.call(
                queue, buffer, 0, heap.offsetOf(deviceAddress, bytes), bytes, hostAddress));
    }

    @Override
    public void copyToHost(long queue, long hostAddress, long deviceAddress, long bytes) {
        OpenClDriver.check(driver.enqueueReadBuffer.call(
                queue, buffer, 0, heap.offsetOf(deviceAddress, bytes), bytes, hostAddress));
    }

    @Override
    public void copyWithin(long queue, long toAddress, long fromAddress, long bytes) {
        OpenClDriver.check(driver.enqueueCopyBuffer.call(
                queue, buffer, buffer, heap.offsetOf(fromAddress, bytes), heap.offsetOf(toAddress, bytes), bytes));
    }

    @Override
    public void fill(long queue, long deviceAddress, long pattern, long patternBytes, long bytes) {
        OpenClDriver.check(driver.enqueueFillBuffer.call(
                queue, buffer, pattern, patternBytes, heap.offsetOf(deviceAddress, bytes), bytes));
    }

    @Override
    public Kernel adapt(Kernel kernel) {
        return HeapAddresses.lower(kernel);
    }

    @Override
    public OpenClKernel bind(KernelSlots slots, Kernel kernel, int threadsTogether, ForeignContext.Installed code) {
        slots.setValue(0, Long.BYTES, buffer);
        return new OpenClKernel(driver, null, slots, kernel, threadsTogether, code);
    }
}
