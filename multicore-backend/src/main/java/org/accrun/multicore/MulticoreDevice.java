package org.accrun.multicore;

import com.sun.management.OperatingSystemMXBean;
import java.lang.management.ManagementFactory;
import org.accrun.compiler.Target;
import org.accrun.compiler.ir.Kernel;
import org.accrun.runtime.device.CompiledKernel;
import org.accrun.runtime.device.Device;
import org.accrun.runtime.device.DeviceInfo;
import org.accrun.runtime.device.DeviceKind;
import org.accrun.runtime.device.DeviceQueue;

/** Some of the CPU's cores, and the host's memory. */
final class MulticoreDevice implements Device {
    private static final int ACC_DEVICE_MULTICORE = 7;

    /** What a core's first cache holds. */
    private static final int OWN_MEMORY_BYTES = 32 << 10;

    private final int cores;
    private final Abilities abilities;
    private final DeviceInfo info;
    private final Pool pool;
    private final Heap heap = new Heap();

    MulticoreDevice(int cores, Abilities abilities) {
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
    public void close() {
        pool.close();
        heap.freeAll();
    }
}
