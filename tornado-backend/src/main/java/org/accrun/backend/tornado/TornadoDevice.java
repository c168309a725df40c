package org.accrun.backend.tornado;

import org.accrun.compiler.Target;
import org.accrun.compiler.diagnostic.Failure;
import org.accrun.compiler.emit.c.PoclLoops;
import org.accrun.compiler.ir.Kernel;
import org.accrun.runtime.device.CompiledKernel;
import org.accrun.runtime.device.Device;
import org.accrun.runtime.device.DeviceInfo;
import org.accrun.runtime.device.DeviceOptions;
import org.accrun.runtime.device.DeviceQueue;
import org.accrun.runtime.driver.BufferHeap;
import org.jspecify.annotations.Nullable;

/** An open device: one buffer, and one of TornadoVM's queues that carries the work of all of accrun's. */
final class TornadoDevice implements Device {
    static final String MEMORY_VARIABLE = "ACCRUN_TORNADO_MIB";

    private final SdkDevice sdk;
    private final DeviceInfo info;
    private final Target target;
    private final BufferHeap heap;
    private final SdkQueue queue;
    private final KernelInstaller installer;
    private final PinnedBuffers pinned;
    private final BlockKernels blocks = new BlockKernels(this);
    private final long buffer;
    private boolean closed;

    TornadoDevice(SdkDevice sdk, DeviceOptions options) {
        this.sdk = sdk;
        info = sdk.info();
        target = sdk.target();
        long capacity = capacity(System.getenv(MEMORY_VARIABLE));
        buffer = sdk.createBuffer(capacity);
        if (buffer == 0) {
            throw Failure.machine(info.name() + " cannot give TornadoVM a buffer of " + (capacity >> 20) + " MiB; set "
                    + MEMORY_VARIABLE + " to less");
        }
        heap = new BufferHeap(capacity);
        queue = sdk.newQueue();
        pinned = new PinnedBuffers(sdk, queue);
        installer = new KernelInstaller(sdk, buffer, options);
    }

    private long capacity(@Nullable String mebibytes) {
        if (mebibytes == null) {
            return Math.min(sdk.largestBufferBytes(), info.memoryBytes() / 4 * 3);
        }
        long most = info.memoryBytes() >> 20;
        if (!mebibytes.matches("[1-9][0-9]{0,9}") || Long.parseLong(mebibytes) > most) {
            throw Failure.machine(MEMORY_VARIABLE + " is '" + mebibytes + "'; give a number from 1 to " + most);
        }
        return Long.parseLong(mebibytes) << 20;
    }

    @Override
    public DeviceInfo info() {
        return info;
    }

    @Override
    public Target target() {
        return target;
    }

    @Override
    public long allocate(long bytes) {
        return heap.allocate(bytes);
    }

    @Override
    public long allocatePinned(long bytes) {
        return pinned.allocate(bytes);
    }

    @Override
    public void free(long address) {
        heap.free(address);
    }

    @Override
    public long freeMemoryBytes() {
        return heap.freeBytes();
    }

    @Override
    public DeviceQueue newQueue() {
        return new TornadoQueue(queue, heap, buffer, blocks);
    }

    @Override
    public CompiledKernel compile(Kernel kernel) {
        return new TornadoKernel(info.gpu() ? kernel : PoclLoops.keepApart(kernel), installer, heap);
    }

    @Override
    public synchronized void close() {
        if (!closed) {
            closed = true;
            pinned.close();
            queue.close();
            installer.close();
            sdk.releaseBuffer(buffer);
        }
    }
}
