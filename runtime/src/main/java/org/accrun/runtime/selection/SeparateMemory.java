package org.accrun.runtime.selection;

import org.accrun.compiler.Target;
import org.accrun.compiler.ir.Kernel;
import org.accrun.runtime.device.CompiledKernel;
import org.accrun.runtime.device.Device;
import org.accrun.runtime.device.DeviceInfo;
import org.accrun.runtime.device.DeviceQueue;

/** A device that could use the host's memory, made to keep to its own allocations. Data clauses then act as on a GPU. */
public record SeparateMemory(Device cores, DeviceInfo info) implements Device {
    public SeparateMemory(Device cores) {
        this(cores, describe(cores.info()));
    }

    public static DeviceInfo describe(DeviceInfo info) {
        return new DeviceInfo(
                info.kind(),
                info.index(),
                info.name(),
                info.vendor(),
                info.driver(),
                info.gpu(),
                false,
                info.memoryBytes());
    }

    @Override
    public Target target() {
        return cores.target();
    }

    @Override
    public long allocate(long bytes) {
        return cores.allocate(bytes);
    }

    @Override
    public void free(long address) {
        cores.free(address);
    }

    @Override
    public long freeMemoryBytes() {
        return cores.freeMemoryBytes();
    }

    @Override
    public DeviceQueue newQueue() {
        return cores.newQueue();
    }

    @Override
    public CompiledKernel compile(Kernel kernel) {
        return cores.compile(kernel);
    }

    @Override
    public void close() {
        cores.close();
    }
}
