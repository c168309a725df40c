package org.accrun.multicore;

import com.sun.management.OperatingSystemMXBean;
import java.lang.management.ManagementFactory;
import java.util.Objects;
import org.accrun.compiler.Target;
import org.accrun.compiler.ir.Kernel;
import org.accrun.runtime.device.CompiledKernel;
import org.accrun.runtime.device.Device;
import org.accrun.runtime.device.DeviceInfo;
import org.accrun.runtime.device.DeviceKind;
import org.accrun.runtime.device.DeviceQueue;
import org.jspecify.annotations.Nullable;

/** Some of the CPU's cores, and the host's memory. */
final class MulticoreDevice implements Device {
    private static final int ACC_DEVICE_MULTICORE = 7;

    /** What a core's first cache holds. */
    private static final int OWN_MEMORY_BYTES = 32 << 10;

    /** Bytecode takes about as long for so many operations, in a JVM that has not compiled it yet, as a C compiler takes for a kernel. */
    private static final long HOT_WORK = Long.getLong("accrun.nativeAfter", 1 << 21);

    private final int cores;
    private final @Nullable NativeCompiler compiler;
    private final Abilities abilities;
    private final DeviceInfo info;
    private final Pool pool;
    private final Heap heap = new Heap();

    MulticoreDevice(int cores, Abilities abilities, @Nullable NativeCompiler compiler) {
        this.compiler = compiler;
        this.cores = cores;
        this.abilities = abilities;
        this.info = describe(cores);
        this.pool = new Pool(cores);
    }

    static DeviceInfo describe(int cores) {
        String name = cores + (cores == 1 ? " core" : " cores") + " (" + System.getProperty("os.arch") + ")";
        return new DeviceInfo(
                DeviceKind.MULTICORE,
                0,
                name,
                "accrun",
                "Java " + Runtime.version().feature(),
                false,
                true,
                system().getTotalMemorySize());
    }

    private static OperatingSystemMXBean system() {
        return (OperatingSystemMXBean) ManagementFactory.getOperatingSystemMXBean();
    }

    @Override
    public DeviceInfo info() {
        return info;
    }

    @Override
    public Target target() {
        return new Target(ACC_DEVICE_MULTICORE, cores, 1, OWN_MEMORY_BYTES, 0, true);
    }

    @Override
    public long allocate(long bytes) {
        return heap.allocate(bytes);
    }

    @Override
    public void free(long address) {
        heap.free(address);
    }

    @Override
    public long freeMemoryBytes() {
        return system().getFreeMemorySize();
    }

    @Override
    public DeviceQueue newQueue() {
        return new ImmediateQueue(pool);
    }

    @Override
    public CompiledKernel compile(Kernel kernel) {
        return new JvmKernel(kernel, abilities);
    }

    @Override
    public double hotWork(Kernel kernel) {
        return compiler != null && NativeCompiler.suits(kernel) ? HOT_WORK : Double.POSITIVE_INFINITY;
    }

    @Override
    public CompiledKernel compileHot(Kernel kernel) {
        return Objects.requireNonNull(compiler).compile(kernel);
    }

    @Override
    public void close() {
        pool.close();
        heap.freeAll();
    }
}
