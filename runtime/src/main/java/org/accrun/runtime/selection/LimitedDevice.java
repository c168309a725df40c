package org.accrun.runtime.selection;

import java.util.HashMap;
import java.util.Map;
import org.accrun.compiler.Target;
import org.accrun.compiler.ir.Kernel;
import org.accrun.runtime.device.CompiledKernel;
import org.accrun.runtime.device.Device;
import org.accrun.runtime.device.DeviceInfo;
import org.accrun.runtime.device.DeviceQueue;

/** A device of whose memory only so much may be used. */
public final class LimitedDevice implements Device {
    private final Device device;
    private final Map<Long, Long> sizes = new HashMap<>();
    private long left;

    public LimitedDevice(Device device, long bytes) {
        this.device = device;
        this.left = bytes;
    }

    @Override
    public synchronized long allocate(long bytes) {
        long address = bytes > left ? 0 : device.allocate(bytes);
        if (address != 0) {
            sizes.put(address, bytes);
            left -= bytes;
        }
        return address;
    }

    @Override
    public synchronized void free(long address) {
        device.free(address);
        left += sizes.getOrDefault(address, 0L);
        sizes.remove(address);
    }

    @Override
    public synchronized long freeMemoryBytes() {
        return Math.min(left, device.freeMemoryBytes());
    }

    @Override
    public DeviceInfo info() {
        return device.info();
    }

    @Override
    public Target target() {
        return device.target();
    }

    @Override
    public long allocateVisible(long bytes) {
        return device.allocateVisible(bytes);
    }

    @Override
    public boolean pin(long hostAddress, long bytes) {
        return device.pin(hostAddress, bytes);
    }

    @Override
    public void unpin(long hostAddress) {
        device.unpin(hostAddress);
    }

    @Override
    public void makeCurrent() {
        device.makeCurrent();
    }

    @Override
    public long cudaDevice() {
        return device.cudaDevice();
    }

    @Override
    public long cudaContext() {
        return device.cudaContext();
    }

    @Override
    public DeviceQueue newQueue() {
        return device.newQueue();
    }

    @Override
    public CompiledKernel compile(Kernel kernel) {
        return device.compile(kernel);
    }

    @Override
    public double hotWork(Kernel kernel) {
        return device.hotWork(kernel);
    }

    @Override
    public CompiledKernel compileHot(Kernel kernel) {
        return device.compileHot(kernel);
    }

    @Override
    public void close() {
        device.close();
    }
}
