package org.accrun.runtime.data;

import java.util.function.IntSupplier;
import org.accrun.runtime.device.CompiledKernel;
import org.accrun.runtime.device.DeviceQueue;

/** A device's queue that tells an observer of the kernels that it starts, and of the waits for it. */
public final class ObservedQueue implements DeviceQueue {
    private final DeviceQueue queue;
    private final DeviceMemory memory;
    private final IntSupplier number;
    private final Listener observer;

    public ObservedQueue(DeviceQueue queue, DeviceMemory memory, IntSupplier number, Listener observer) {
        this.queue = queue;
        this.memory = memory;
        this.number = number;
        this.observer = observer;
    }

    public DeviceMemory memory() {
        return memory;
    }

    /** Its async argument. */
    public int number() {
        return number.getAsInt();
    }

    @Override
    public void launch(CompiledKernel kernel, int groups, long[] arguments) {
        observer.on(new org.accrun.runtime.data.Event.Start(this, kernel, groups, false));
        queue.launch(kernel, groups, arguments);
        observer.on(new org.accrun.runtime.data.Event.Start(this, kernel, groups, true));
    }

    @Override
    public void finish() {
        observer.on(new org.accrun.runtime.data.Event.Finish(false));
        queue.finish();
        observer.on(new org.accrun.runtime.data.Event.Finish(true));
    }

    @Override
    public void copyToDevice(long deviceAddress, long hostAddress, long bytes) {
        queue.copyToDevice(deviceAddress, hostAddress, bytes);
    }

    @Override
    public void copyToHost(long hostAddress, long deviceAddress, long bytes) {
        queue.copyToHost(hostAddress, deviceAddress, bytes);
    }

    @Override
    public void copyWithin(long toAddress, long fromAddress, long bytes) {
        queue.copyWithin(toAddress, fromAddress, bytes);
    }

    @Override
    public void zero(long deviceAddress, long bytes) {
        queue.zero(deviceAddress, bytes);
    }

    @Override
    public Event mark() {
        return queue.mark();
    }

    @Override
    public void after(Event event) {
        queue.after(event);
    }

    @Override
    public boolean isIdle() {
        return queue.isIdle();
    }

    @Override
    public long nativeHandle() {
        return queue.nativeHandle();
    }

    @Override
    public void adopt(long handle) {
        queue.adopt(handle);
    }
}
