package org.accrun.runtime.device;

/**
 * Work that a device does in order. A call may return before its work is done, and host memory that it names must last
 * until then. One thread calls a queue at a time.
 */
public interface DeviceQueue {
    void copyToDevice(long deviceAddress, long hostAddress, long bytes);

    void copyToHost(long hostAddress, long deviceAddress, long bytes);

    void copyWithin(long toAddress, long fromAddress, long bytes);

    void zero(long deviceAddress, long bytes);

    /**
     * Starts a kernel.
     *
     * @param groups at least 1
     * @param arguments the bits of each parameter; the array may be reused once this returns
     */
    void launch(CompiledKernel kernel, int groups, long[] arguments);

    /** Holds later work back until the kernel is compiled. */
    default void await(PendingKernel kernel) {
        kernel.get();
    }

    /** Marks the point that the queue's work has been submitted up to. */
    Event mark();

    /** Holds later work of this queue back until an event of any queue of this device has happened. */
    void after(Event event);

    boolean isIdle();

    /** Waits until all work is done. */
    void finish();

    /** The driver's handle, such as a {@code CUstream}, or 0. */
    long nativeHandle();

    /** Has later work go to a {@code CUstream} of the program's. The queue is empty, and its own handle has been asked for. */
    default void adopt(long handle) {
        throw new UnsupportedOperationException("only a queue of CUDA's has a stream");
    }

    /** A point in a queue. */
    interface Event extends AutoCloseable {
        boolean hasHappened();

        /** The device's time from {@code earlier} to this. Both have happened. */
        double secondsSince(Event earlier);

        @Override
        void close();
    }
}
