package org.accrun.backend.driver;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ThreadPoolExecutor;
import org.accrun.compiler.Target;
import org.accrun.compiler.ir.Kernel;
import org.accrun.runtime.device.CompiledKernel;
import org.accrun.runtime.device.Device;
import org.accrun.runtime.device.DeviceInfo;
import org.accrun.runtime.device.DeviceQueue;

/** A driver's device whose copies pass through pinned memory, which is several times as fast as the program's own. */
public final class StagedDevice implements Device {
    /** The drivers' compilers recurse over a kernel's expressions. */
    private static final long COMPILER_STACK_BYTES = 64 << 20;

    private final DriverDevice driver;
    private final CopyLanes lanes;
    private final List<StagedQueue> queues = new ArrayList<>();
    private boolean closed;
    private final ThreadPoolExecutor compilers = (ThreadPoolExecutor) Executors.newFixedThreadPool(
            Runtime.getRuntime().availableProcessors(),
            Thread.ofPlatform()
                    .daemon()
                    .name("accrun-compile")
                    .stackSize(COMPILER_STACK_BYTES)
                    .factory());
    private final PinnedRanges pinned = new PinnedRanges();

    public StagedDevice(DriverDevice driver) {
        this.driver = driver;
        this.lanes = new CopyLanes(driver);
    }

    @Override
    public DeviceInfo info() {
        return driver.info();
    }

    @Override
    public Target target() {
        return driver.target();
    }

    @Override
    public long allocate(long bytes) {
        return driver.allocate(bytes);
    }

    @Override
    public long allocateVisible(long bytes) {
        return driver.allocateVisible(bytes);
    }

    @Override
    public long allocatePinned(long bytes) {
        long address = driver.allocatePinned(bytes);
        pinned.add(address, bytes);
        return address;
    }

    @Override
    public void free(long address) {
        driver.free(address);
    }

    @Override
    public boolean pin(long hostAddress, long bytes) {
        boolean done = !pinned.touches(hostAddress, bytes) && driver.pin(hostAddress, bytes);
        if (done) {
            pinned.add(hostAddress, bytes);
        }
        return done;
    }

    @Override
    public void unpin(long hostAddress) {
        pinned.remove(hostAddress);
        driver.unpin(hostAddress);
    }

    @Override
    public void makeCurrent() {
        driver.makeCurrent();
    }

    @Override
    public long cudaDevice() {
        return driver.cudaDevice();
    }

    @Override
    public long cudaContext() {
        return driver.cudaContext();
    }

    @Override
    public long freeMemoryBytes() {
        return driver.freeMemoryBytes();
    }

    @Override
    public synchronized DeviceQueue newQueue() {
        StagedQueue queue = new StagedQueue(driver, lanes, pinned);
        queues.add(queue);
        return queue;
    }

    @Override
    public CompiledKernel compile(Kernel kernel) {
        return driver.compile(kernel);
    }

    @Override
    public void warmUp() {
        if (driver.info().gpu()) {
            compilers.execute(lanes::prepare);
            compilers.prestartAllCoreThreads();
            driver.warmUp();
        }
    }

    @Override
    public ExecutorService compilers() {
        return compilers;
    }

    @Override
    public synchronized void close() {
        if (!closed) {
            closed = true;
            compilers.close();
            queues.forEach(StagedQueue::close);
            lanes.close();
            driver.close();
        }
    }
}
