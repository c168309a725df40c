package org.accrun.runtime.rehearsal;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.List;
import org.accrun.compiler.Target;
import org.accrun.compiler.emit.c.Dialect;
import org.accrun.compiler.emit.c.KernelText;
import org.accrun.compiler.ir.Kernel;
import org.accrun.runtime.device.Backend;
import org.accrun.runtime.device.CompiledKernel;
import org.accrun.runtime.device.Device;
import org.accrun.runtime.device.DeviceInfo;
import org.accrun.runtime.device.DeviceKind;
import org.accrun.runtime.device.DeviceOptions;
import org.accrun.runtime.device.DeviceQueue;
import org.accrun.runtime.memory.HostMemory;

/** A GPU that copies, and whose kernels give 0 without running. It is its own back end and its own queue. */
final class IdleDevice implements Backend, Device, DeviceQueue, CompiledKernel {
    private static final DeviceInfo INFO = new DeviceInfo(DeviceKind.CUDA, 0, "idle", "", "", true, false, 1L << 30);
    private static final Target TARGET = new Target(4, 1, 1024, 48 << 10, 32, true);

    private final Arena arena;
    private MemorySegment results = MemorySegment.NULL;

    IdleDevice(Arena arena) {
        this.arena = arena;
    }

    @Override
    public DeviceKind kind() {
        return INFO.kind();
    }

    @Override
    public Survey survey() {
        return new Survey(List.of(INFO), "");
    }

    @Override
    public Device open(int index, DeviceOptions options) {
        return this;
    }

    @Override
    public DeviceInfo info() {
        return INFO;
    }

    @Override
    public Target target() {
        return TARGET;
    }

    @Override
    public long allocate(long bytes) {
        return arena.allocate(bytes, 256).address();
    }

    @Override
    public long allocateVisible(long bytes) {
        results = arena.allocate(bytes, 256);
        return results.address();
    }

    @Override
    public void free(long address) {}

    @Override
    public long freeMemoryBytes() {
        return INFO.memoryBytes();
    }

    @Override
    public DeviceQueue newQueue() {
        return this;
    }

    @Override
    public CompiledKernel compile(Kernel kernel) {
        KernelText _ = KernelText.of(kernel, Dialect.CUDA);
        return this;
    }

    @Override
    public String route() {
        return "";
    }

    @Override
    public String source() {
        return "";
    }

    @Override
    public void copyToDevice(long deviceAddress, long hostAddress, long bytes) {
        HostMemory.copy(deviceAddress, hostAddress, bytes);
    }

    @Override
    public void copyToHost(long hostAddress, long deviceAddress, long bytes) {
        HostMemory.copy(hostAddress, deviceAddress, bytes);
    }

    @Override
    public void copyWithin(long toAddress, long fromAddress, long bytes) {
        HostMemory.copy(toAddress, fromAddress, bytes);
    }

    @Override
    public void zero(long deviceAddress, long bytes) {
        HostMemory.at(deviceAddress, bytes).fill((byte) 0);
    }

    @Override
    public void launch(CompiledKernel kernel, int groups, long[] arguments) {
        results.fill((byte) 0);
    }

    @Override
    public Event mark() {
        throw new UnsupportedOperationException("a rehearsal is not timed, and has no queue wait for another");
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

    @Override
    public void close() {}
}
