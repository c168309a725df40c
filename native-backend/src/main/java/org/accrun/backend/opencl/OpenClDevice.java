package org.accrun.backend.opencl;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.accrun.backend.driver.DriverDevice;
import org.accrun.backend.driver.ForeignContext;
import org.accrun.backend.driver.Handles;
import org.accrun.backend.driver.SpilledParameters;
import org.accrun.backend.driver.SplitGroups;
import org.accrun.compiler.Target;
import org.accrun.compiler.diagnostic.Failure;
import org.accrun.compiler.emit.c.Dialect;
import org.accrun.compiler.emit.c.KernelText;
import org.accrun.compiler.emit.c.PoclFaults;
import org.accrun.compiler.ir.Kernel;
import org.accrun.runtime.device.CompiledKernel;
import org.accrun.runtime.device.DeviceInfo;
import org.accrun.runtime.device.DeviceOptions;
import org.accrun.runtime.device.DeviceQueue;
import org.accrun.runtime.driver.JvmSignals;
import org.accrun.runtime.driver.Scratch;
import org.jspecify.annotations.Nullable;

/** One device in a context of its own, or in a foreign one. */
final class OpenClDevice implements DriverDevice {
    private static final int ACC_DEVICE_OPENCL = 6;
    private static final int QUEUE_PROFILING_ENABLE = 1 << 1;
    private static final int MEM_READ_WRITE = 1;
    private static final int MEM_ALLOC_HOST_PTR = 1 << 4;
    private static final int MAP_READ_AND_WRITE = 3;
    private static final int BLOCKING = 1;

    private final Hardware hardware;
    private final OpenClDriver driver;
    private final DeviceInfo info;
    private final Target target;
    private final long context;
    private final Handles handles = new Handles();
    private final Addressing memory;
    private final ProgramBuilder builder;
    private final @Nullable ForeignContext foreign;
    private final List<Long> queues = new ArrayList<>();
    private final Map<Long, Long> pinnedBuffers = new HashMap<>();

    /** The queue on which pinned buffers are mapped. */
    private final long mappingQueue;

    OpenClDevice(Hardware hardware, int index, DeviceOptions options, @Nullable ForeignContext foreign) {
        this.foreign = foreign;
        this.hardware = hardware;
        driver = hardware.driver();
        info = foreign == null ? hardware.info(index) : foreign.info();
        target = hardware.target(foreign == null ? ACC_DEVICE_OPENCL : foreign.deviceType());
        context = foreign == null ? handles.own(createContext(), driver.releaseContext) : foreign.handle();
        // NVIDIA's driver holds shared virtual memory to its limit on one allocation, but not a buffer.
        boolean oneLarge = foreign != null
                && foreign.hasChosenSize()
                && hardware.isNvidia()
                && info.memoryBytes() > hardware.largestAllocation();
        memory = hardware.hasRawAddresses() && !oneLarge
                ? new SharedVirtualMemory(driver, context, info.memoryBytes())
                : new OneBuffer(driver, context, info.memoryBytes());
        builder = new ProgramBuilder(hardware, info, context, options);
        mappingQueue = createQueue();
    }

    private long createContext() {
        try (Scratch scratch = new Scratch()) {
            // Intel's driver installs its handlers here.
            return JvmSignals.keptDuring(
                    () -> OpenClDriver.create(driver.createContext, 0, 1, scratch.words(hardware.id()), 0, 0));
        }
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
        return memory.allocate(bytes);
    }

    @Override
    public void free(long address) {
        memory.free(address);
    }

    @Override
    public long freeMemoryBytes() {
        return memory.freeBytes();
    }

    /** OpenCL has no call for this, but drivers pin a buffer that they are asked to allocate on the host. */
    @Override
    public synchronized long allocatePinned(long bytes) {
        long buffer = OpenClDriver.create(driver.createBuffer, context, MEM_READ_WRITE | MEM_ALLOC_HOST_PTR, bytes, 0);
        handles.own(buffer, driver.releaseMemObject);
        long address = OpenClDriver.create(
                driver.enqueueMapBuffer, mappingQueue, buffer, BLOCKING, MAP_READ_AND_WRITE, 0, bytes, 0, 0, 0);
        pinnedBuffers.put(buffer, address);
        return address;
    }

    /** OpenCL lets only one queue at a time change a buffer. */
    @Override
    public DeviceQueue newQueue() {
        return new OpenClQueue(driver, memory, memory instanceof OneBuffer ? mappingQueue : createQueue());
    }

    private synchronized long createQueue() {
        long queue = OpenClDriver.create(driver.createCommandQueue, context, hardware.id(), QUEUE_PROFILING_ENABLE);
        queues.add(queue);
        return handles.own(queue, driver.releaseCommandQueue);
    }

    @Override
    public CompiledKernel compile(Kernel kernel) {
        return compile(kernel, kernel.groupSize());
    }

    private CompiledKernel compile(Kernel kernel, int threadsTogether) {
        Kernel split = SplitGroups.into(threadsTogether, kernel);
        Kernel adapted = memory.adapt(info.gpu() ? split : PoclFaults.avoid(split));
        int most = hardware.mostParameters();
        Kernel fitted = SpilledParameters.fit(adapted, most);
        KernelText text = KernelText.of(fitted, Dialect.OPENCL);
        if (text.usesDoubles() && !info.doubles()) {
            throw Failure.machine("this region computes with double, which " + info.name()
                    + " lacks (cl_khr_fp64); use float, or another device");
        }
        ForeignContext.Installed code =
                foreign == null ? install(text) : foreign.install(fitted, text, builder.options());
        int largest = hardware.largestGroup(code.handle());
        if (largest < threadsTogether) {
            return compile(kernel, SplitGroups.sizeWithin(largest, kernel));
        }
        KernelSlots slots = new KernelSlots(
                driver, context, code.handle(), adapted.parameters().size(), most);
        return memory.bind(slots, kernel, threadsTogether, code);
    }

    private ForeignContext.Installed install(KernelText text) {
        long program = handles.own(builder.build(text.text()), driver.releaseProgram);
        try (Scratch scratch = new Scratch()) {
            long handle = OpenClDriver.create(driver.createKernel, program, scratch.string(text.entry()));
            return new ForeignContext.Installed(handles.own(handle, driver.releaseKernel), "opencl-c", text.text());
        }
    }

    /** A fault has been reported by now, and later calls may repeat it, so no status is checked here. */
    @Override
    public synchronized void close() {
        queues.forEach(driver.finish::call);
        pinnedBuffers.forEach((buffer, address) -> driver.enqueueUnmapMemObject.call(mappingQueue, buffer, address));
        driver.finish.call(mappingQueue);
        memory.freeAll();
        handles.release();
        if (foreign != null) {
            foreign.uninstallAll();
        }
    }
}
