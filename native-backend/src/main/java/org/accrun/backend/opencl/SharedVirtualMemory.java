package org.accrun.backend.opencl;

import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.TreeMap;
import org.accrun.backend.driver.ForeignContext;
import org.accrun.compiler.ir.Kernel;

/** The allocations of one context. A kernel must be told of each that it touches, so they can be found by address. */
final class SharedVirtualMemory implements Addressing {
    private static final int MEM_READ_WRITE = 1;

    /** More than {@code clSVMAlloc} can be asked for, so each allocation has this much slack. */
    private static final long ALIGNMENT = 256;

    private final OpenClDriver driver;
    private final long context;
    private final NavigableMap<Long, Long> sizeByStart = new TreeMap<>();
    private final long anchor;
    private long freeBytes;
    private volatile long version;

    SharedVirtualMemory(OpenClDriver driver, long context, long totalBytes) {
        this.driver = driver;
        this.context = context;
        this.freeBytes = totalBytes;
        this.anchor = startOf(allocate(0));
    }

    /** The start of an allocation that is always there, and holds nothing. */
    long anchor() {
        return anchor;
    }

    @Override
    public synchronized long allocate(long bytes) {
        if (bytes < 0 || bytes > freeBytes - ALIGNMENT) {
            return 0;
        }
        long size = bytes + ALIGNMENT;
        long start = driver.svm().alloc().call(context, MEM_READ_WRITE, size, 0);
        if (start == 0) {
            return 0;
        }
        sizeByStart.put(start, size);
        freeBytes -= size;
        version = version() + 1;
        return (start + ALIGNMENT - 1) & -ALIGNMENT;
    }

    @Override
    public synchronized void free(long address) {
        long start = startOf(address);
        freeBytes += Objects.requireNonNull(sizeByStart.remove(start), "no such allocation");
        version = version() + 1;
        driver.svm().free().call(context, start);
    }

    @Override
    public synchronized void freeAll() {
        sizeByStart.keySet().forEach(start -> driver.svm().free().call(context, start));
        sizeByStart.clear();
    }

    @Override
    public synchronized long freeBytes() {
        return freeBytes;
    }

    @Override
    public void copyToDevice(long queue, long deviceAddress, long hostAddress, long bytes) {
        copyWithin(queue, deviceAddress, hostAddress, bytes);
    }

    @Override
    public void copyToHost(long queue, long hostAddress, long deviceAddress, long bytes) {
        copyWithin(queue, hostAddress, deviceAddress, bytes);
    }

    @Override
    public void copyWithin(long queue, long toAddress, long fromAddress, long bytes) {
        OpenClDriver.check(driver.svm().enqueueMemcpy().call(queue, 0, toAddress, fromAddress, bytes));
    }

    @Override
    public void fill(long queue, long deviceAddress, long pattern, long patternBytes, long bytes) {
        OpenClDriver.check(driver.svm().enqueueMemFill().call(queue, deviceAddress, pattern, patternBytes, bytes));
    }

    @Override
    public Kernel adapt(Kernel kernel) {
        return BasedPointers.split(kernel);
    }

    @Override
    public OpenClKernel bind(KernelSlots slots, Kernel kernel, int threadsTogether, ForeignContext.Installed code) {
        return new OpenClKernel(driver, this, slots, kernel, threadsTogether, code);
    }

    /** Changes whenever the set of allocations does. */
    long version() {
        return version;
    }

    /** The start of the allocation that holds {@code address}, or 0. */
    synchronized long startOf(long address) {
        Map.Entry<Long, Long> below = sizeByStart.floorEntry(address);
        return below != null && address - below.getKey() < below.getValue() ? below.getKey() : 0;
    }

    synchronized long[] starts() {
        return sizeByStart.keySet().stream().mapToLong(Long::longValue).toArray();
    }
}
