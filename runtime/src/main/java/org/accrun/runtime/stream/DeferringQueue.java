package org.accrun.runtime.stream;

import org.accrun.runtime.device.DeviceQueue;

/** A queue that may hold launches back, and starts them before it passes on any other command. */
public abstract class DeferringQueue implements DeviceQueue {
    protected DeferringQueue() {}

    /** Starts what is held, and returns the queue below. */
    protected abstract DeviceQueue flush();

    @Override
    public final void copyToDevice(long deviceAddress, long hostAddress, long bytes) {
        flush().copyToDevice(deviceAddress, hostAddress, bytes);
    }

    @Override
    public final void copyToHost(long hostAddress, long deviceAddress, long bytes) {
        flush().copyToHost(hostAddress, deviceAddress, bytes);
    }

    @Override
    public final void copyWithin(long toAddress, long fromAddress, long bytes) {
        flush().copyWithin(toAddress, fromAddress, bytes);
    }

    @Override
    public final void zero(long deviceAddress, long bytes) {
        flush().zero(deviceAddress, bytes);
    }

    @Override
    public final Event mark() {
        return flush().mark();
    }

    @Override
    public final void after(Event event) {
        flush().after(event);
    }

    @Override
    public final boolean isIdle() {
        return flush().isIdle();
    }

    @Override
    public final void finish() {
        flush().finish();
    }
}
