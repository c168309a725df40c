package org.accrun.backend.cuda;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import org.accrun.backend.driver.DriverDevice;
import org.accrun.backend.driver.ForeignContext;
import org.accrun.backend.driver.Handles;
import org.accrun.backend.driver.SpilledParameters;
import org.accrun.backend.driver.SplitGroups;
import org.accrun.compiler.Target;
import org.accrun.compiler.emit.c.Dialect;
import org.accrun.compiler.emit.c.KernelText;
import org.accrun.compiler.ir.Kernel;
import org.accrun.runtime.device.CompiledKernel;
import org.accrun.runtime.device.DeviceInfo;
import org.accrun.runtime.device.DeviceOptions;
import org.accrun.runtime.device.DeviceQueue;
import org.accrun.runtime.driver.KernelCache;
import org.accrun.runtime.driver.NativeFunction;
import org.accrun.runtime.driver.Scratch;
import org.jspecify.annotations.Nullable;

/** One GPU in a foreign context, or in its primary one, whose addresses and streams libraries such as cuBLAS share. */
final class CudaDevice implements DriverDevice {
    private static final int ACC_DEVICE_NVIDIA = 4;
    private static final int MAX_THREADS_PER_BLOCK = 1;
    private static final int MAX_SHARED_MEMORY_PER_BLOCK = 8;
    private static final int WARP_SIZE = 10;
    private static final int MULTIPROCESSOR_COUNT = 16;
    private static final int MAX_THREADS_PER_MULTIPROCESSOR = 39;

    private static final int FUNCTION_MAX_THREADS_PER_BLOCK = 0;
    private static final int LIMIT_STACK_SIZE = 0;
    private static final int STREAM_DEFAULT = 0;
    private static final int HOPPER = 90;
    private static final int SC_PAGESIZE = 30;
    private static final int SC_PHYS_PAGES = 85;
    private static final long DEEPEST_STACK_BYTES = 64 << 10;

    private final CudaDriver driver;
    private final Card card;
    private final DeviceInfo info;
    private final long device;
    private final long context;
    private final MemorySegment identity;
    private final Target target;
    private final List<String> compileOptions;
    private final KernelCache cache;
    private final Set<Long> allocations = ConcurrentHashMap.newKeySet();
    private final Handles handles = new Handles();
    private final Map<Long, Long> pinnedBytes = new ConcurrentHashMap<>();
    private final Deque<Long> idleEvents = new ArrayDeque<>();
    private final CudaDriver.@Nullable Overlapping overlapping;
    private final @Nullable ForeignContext foreign;
    private boolean deepStack;

    CudaDevice(CudaDriver driver, Card card, DeviceOptions options, @Nullable ForeignContext foreign) {
        this.foreign = foreign;
        this.driver = driver;
        this.card = card;
        this.info = foreign == null ? card.info() : foreign.info();
        device = card.device();
        context = foreign == null ? driver.result(driver.primaryCtxRetain, device, 0) : foreign.handle();
        identity = Arena.ofAuto().allocateFrom(ValueLayout.JAVA_INT, (int) device);
        target = new Target(
                foreign == null ? ACC_DEVICE_NVIDIA : foreign.deviceType(),
                attribute(MULTIPROCESSOR_COUNT),
                attribute(MAX_THREADS_PER_BLOCK),
                attribute(MAX_SHARED_MEMORY_PER_BLOCK),
                attribute(WARP_SIZE),
                true);
        // Only a kernel that was compiled for Hopper or later waits for the one before it.
        overlapping = card.output().architecture() >= HOPPER ? driver.overlapping : null;
        compileOptions = Nvrtc.options(card.output(), options.fastMath());
        cache = new KernelCache(
                options.cacheDirectory(),
                "NVRTC " + card.nvrtc().version() + " " + info.driver() + " " + compileOptions);
    }

    private int attribute(int attribute) {
        return (int) driver.result(driver.deviceGetAttribute, attribute, device);
    }

    @Override
    public long cudaDevice() {
        return identity.address();
    }

    @Override
    public long cudaContext() {
        return context;
    }

    /** The driver, with this device's context current on the calling thread. The program may have changed that. */
    CudaDriver enter() {
        driver.check(driver.ctxSetCurrent.call(context));
        return driver;
    }

    /** Frees something, without a look at any status. */
    void leave(Consumer<CudaDriver> calls) {
        driver.ctxSetCurrent.call(context);
        calls.accept(driver);
    }

    /** Null unless this GPU and its driver can start a kernel early. */
    CudaDriver.@Nullable Overlapping overlapping() {
        return overlapping;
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
        if (bytes < 0 || bytes > info.memoryBytes()) {
            return 0;
        }
        try (Scratch scratch = new Scratch()) {
            MemorySegment address = scratch.word();
            long status = enter().memAlloc.call(address.address(), Math.max(1, Math.ceilDiv(bytes, 16)) * 16);
            if ((int) status == CudaDriver.OUT_OF_MEMORY) {
                return 0;
            }
            driver.check(status);
            allocations.add(Scratch.read(address));
            return Scratch.read(address);
        }
    }

    @Override
    public void free(long address) {
        allocations.remove(address);
        driver.check(enter().memFree.call(address));
    }

    @Override
    public long allocatePinned(long bytes) {
        return handles.own(driver.result(enter().memHostAlloc, bytes, 0), driver.memFreeHost);
    }

    /** Pinned memory cannot be swapped out, so at most a quarter of the machine's is taken. */
    @Override
    public boolean pin(long hostAddress, long bytes) {
        NativeFunction sysconf = NativeFunction.inLibc("sysconf");
        long most = sysconf.call(SC_PHYS_PAGES) * sysconf.call(SC_PAGESIZE) / 4;
        boolean done = pinnedBytes.values().stream().reduce(bytes, Long::sum) <= most
                && (int) enter().memHostRegister.call(hostAddress, bytes, 0, 0) == 0;
        if (done) {
            pinnedBytes.put(hostAddress, bytes);
        }
        return done;
    }

    @Override
    public void unpin(long hostAddress) {
        pinnedBytes.remove(hostAddress);
        driver.check(enter().memHostUnregister.call(hostAddress));
    }

    /** With unified addressing, which every 64-bit system has, pinned memory has one address on both sides. */
    @Override
    public long allocateVisible(long bytes) {
        return allocatePinned(bytes);
    }

    @Override
    public long freeMemoryBytes() {
        try (Scratch scratch = new Scratch()) {
            return driver.result(enter().memGetInfo, scratch.word().address(), 0);
        }
    }

    @Override
    public void makeCurrent() {
        enter();
    }

    /** The stream keeps its order with CUDA's default stream, where libraries work unless they are given another. */
    @Override
    public DeviceQueue newQueue() {
        long stream = driver.result(enter().streamCreate, STREAM_DEFAULT, 0);
        return new CudaQueue(this, handles.own(stream, driver.streamDestroy));
    }

    /** An event that is free to be recorded. Work that waits for an earlier recording of it is not affected. */
    long takeEvent() {
        synchronized (idleEvents) {
            return idleEvents.isEmpty()
                    ? handles.own(driver.result(driver.eventCreate), driver.eventDestroy)
                    : idleEvents.pop();
        }
    }

    void giveBack(long event) {
        synchronized (idleEvents) {
            idleEvents.push(event);
        }
    }

    @Override
    public CompiledKernel compile(Kernel kernel) {
        if (Recursion.occursIn(kernel)) {
            deepenStack();
        }
        return compile(kernel, kernel.groupSize());
    }

    private CompiledKernel compile(Kernel kernel, int threadsTogether) {
        Kernel fitted = SpilledParameters.fit(SplitGroups.into(threadsTogether, kernel), CudaKernel.MOST_PARAMETERS);
        KernelText text = KernelText.of(fitted, Dialect.CUDA);
        ForeignContext.Installed code =
                foreign == null ? install(text) : foreign.install(fitted, text, String.join(" ", compileOptions));
        int largest = (int) driver.result(enter().funcGetAttribute, FUNCTION_MAX_THREADS_PER_BLOCK, code.handle());
        if (largest < threadsTogether) {
            return compile(kernel, SplitGroups.sizeWithin(largest, kernel));
        }
        boolean spills = kernel.parameters().size() > CudaKernel.MOST_PARAMETERS;
        return new CudaKernel(
                code.handle(),
                threadsTogether,
                kernel.groupSize() / threadsTogether,
                spills,
                text.brief() && !spills,
                code.route(),
                code.source());
    }

    private ForeignContext.Installed install(KernelText text) {
        byte[] cubin = cache.find(text.text()).orElseGet(() -> compileAndStore(text.text()));
        try (Scratch scratch = new Scratch()) {
            long module = driver.result(enter().moduleLoadData, scratch.bytes(cubin), 0);
            handles.own(module, driver.moduleUnload);
            long function = driver.result(driver.moduleGetFunction, module, scratch.string(text.entry()));
            return new ForeignContext.Installed(function, "nvrtc", text.text());
        }
    }

    @Override
    public void warmUp() {
        card.nvrtc()
                .compile(
                        "extern \"C\" __global__ void first(double *x) { *x = exp(*x); }",
                        card.output(),
                        compileOptions);
    }

    private byte[] compileAndStore(String text) {
        byte[] cubin = card.nvrtc().compile(text, card.output(), compileOptions);
        cache.store(text, () -> cubin);
        return cubin;
    }

    /** The driver cannot tell how deep a recursion goes, and gives it 1 KiB. This spends an eighth of free memory. */
    private synchronized void deepenStack() {
        if (!deepStack) {
            long threads = (long) target.units() * attribute(MAX_THREADS_PER_MULTIPROCESSOR);
            long bytes = Math.clamp(freeMemoryBytes() / 8 / threads, 1024, DEEPEST_STACK_BYTES);
            driver.check(enter().ctxSetLimit.call(LIMIT_STACK_SIZE, bytes / 16 * 16));
            deepStack = true;
        }
    }

    /** After a kernel's fault every call repeats it. It has been reported by then, so no status is checked here. */
    @Override
    public void close() {
        driver.ctxSetCurrent.call(context);
        driver.ctxSynchronize.call();
        allocations.forEach(driver.memFree::call);
        allocations.clear();
        pinnedBytes.keySet().forEach(driver.memHostUnregister::call);
        handles.release();
        if (foreign == null) {
            driver.primaryCtxRelease.call(device);
        } else {
            foreign.uninstallAll();
        }
    }
}
