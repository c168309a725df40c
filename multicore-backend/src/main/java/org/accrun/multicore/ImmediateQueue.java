package org.accrun.multicore;

import java.lang.foreign.MemorySegment;
import org.accrun.runtime.device.CompiledKernel;
import org.accrun.runtime.device.DeviceQueue;

/** A queue whose work is done when each call returns. The caller's core is one of the device's, so deferring gains nothing. */
final class ImmediateQueue implements DeviceQueue {
    private final Pool pool;

    ImmediateQueue(Pool pool) {
        this.pool = pool;
    }

    @Override
    public void copyToDevice(long deviceAddress, long hostAddress, long bytes) {
        copyWithin(deviceAddress, hostAddress, bytes);
    }

    @Override
    public void copyToHost(long hostAddress, long deviceAddress, long bytes) {
        copyWithin(hostAddress, deviceAddress, bytes);
    }

    @Override
    public void copyWithin(long toAddress, long fromAddress, long bytes) {
        MemorySegment.copy(AddressSpace.ALL, fromAddress, AddressSpace.ALL, toAddress, bytes);
    }

    @Override
    public void zero(long deviceAddress, long bytes) {
        AddressSpace.ALL.asSlice(deviceAddress, bytes).fill((byte) 0);
    }

    @Override
    public void launch(CompiledKernel kernel, int groups, long[] arguments) {
        ((CpuKernel) kernel).launch(pool, groups, arguments);
    }

    @Override
    public Event mark() {
        return new Moment(System.nanoTime());
    }

    @Override
    public void after(Event event) {}

    @Override
    public boolean isIdle() {
        return true;
    }

    @Override
    public void finish() {}

    @Override
    public long nativeHandle() {
        return 0;
    }

    private record Moment(long nanos) implements Event {
        @Override
        public boolean hasHappened() {
            return true;
        }

        @Override
        public double secondsSince(Event earlier) {
            return (nanos - ((Moment) earlier).nanos) * 1e-9;
        }

        @Override
        public void close() {}
    }
}
