package org.accrun.backend.opencl;

import java.lang.foreign.MemorySegment;
import org.accrun.compiler.Target;
import org.accrun.runtime.device.DeviceInfo;
import org.accrun.runtime.device.DeviceKind;
import org.accrun.runtime.driver.Scratch;

/** What a {@code cl_device_id} says about itself. */
record Hardware(OpenClDriver driver, long id) {
    private static final int TYPE = 0x1000;
    private static final int MAX_COMPUTE_UNITS = 0x1002;
    private static final int MAX_WORK_GROUP_SIZE = 0x1004;
    private static final int MAX_MEM_ALLOC_SIZE = 0x1010;
    private static final int MAX_PARAMETER_SIZE = 0x1017;
    private static final int SINGLE_FP_CONFIG = 0x101B;
    private static final int GLOBAL_MEM_SIZE = 0x101F;
    private static final int LOCAL_MEM_SIZE = 0x1023;
    private static final int NAME = 0x102B;
    private static final int VENDOR = 0x102C;
    private static final int DRIVER_VERSION = 0x102D;
    private static final int DOUBLE_FP_CONFIG = 0x1032;
    private static final int SVM_CAPABILITIES = 0x1053;
    private static final int KERNEL_WORK_GROUP_SIZE = 0x11B0;
    private static final int COMPUTE_CAPABILITY_MAJOR_NV = 0x4000;
    private static final int TYPE_GPU = 1 << 2;
    private static final int FP_CORRECTLY_ROUNDED_DIVIDE_SQRT = 1 << 7;
    private static final int SVM_COARSE_GRAIN_BUFFER = 1;

    /** A CPU offers far more of both than a GPU. It gets a GPU's schedules, so that it can test them. */
    private static final int LARGEST_GROUP = 1024;

    private static final int MOST_GROUP_MEMORY = 48 << 10;

    /** NVIDIA's compiler takes a few bytes of group memory for itself. */
    private static final int RESERVED_GROUP_MEMORY = 64;

    DeviceInfo info(int index) {
        return new DeviceInfo(
                DeviceKind.OPENCL,
                index,
                name(),
                text(VENDOR),
                text(DRIVER_VERSION),
                isGpu(),
                false,
                hasRawAddresses()
                        ? number(GLOBAL_MEM_SIZE)
                        : Math.min(largestAllocation(), number(GLOBAL_MEM_SIZE) / 4 * 3),
                hasDoubles());
    }

    Target target(int deviceType) {
        return new Target(
                deviceType,
                (int) number(MAX_COMPUTE_UNITS),
                (int) Math.min(number(MAX_WORK_GROUP_SIZE), LARGEST_GROUP),
                (int) Math.min(number(LOCAL_MEM_SIZE), MOST_GROUP_MEMORY) - RESERVED_GROUP_MEMORY,
                0,
                false);
    }

    String name() {
        return text(NAME);
    }

    boolean isGpu() {
        return (number(TYPE) & TYPE_GPU) != 0;
    }

    boolean hasRawAddresses() {
        return driver.hasSvm() && (number(SVM_CAPABILITIES) & SVM_COARSE_GRAIN_BUFFER) != 0;
    }

    long largestAllocation() {
        return number(MAX_MEM_ALLOC_SIZE);
    }

    /** Each counts as a word, which covers its padding. */
    int mostParameters() {
        return (int) (number(MAX_PARAMETER_SIZE) / Long.BYTES);
    }

    /** The largest group that a {@code cl_kernel} can have. NVIDIA's driver says 256 of any, and runs the size that the kernel requires. */
    int largestGroup(long kernel) {
        if (isNvidia()) {
            return LARGEST_GROUP;
        }
        try (Scratch scratch = new Scratch()) {
            MemorySegment size = scratch.word();
            OpenClDriver.check(driver.getKernelWorkGroupInfo.call(
                    kernel, id, KERNEL_WORK_GROUP_SIZE, size.byteSize(), size.address()));
            return (int) Scratch.read(size);
        }
    }

    boolean isNvidia() {
        return number(COMPUTE_CAPABILITY_MAJOR_NV) > 0;
    }

    boolean isBeforePascal() {
        return isNvidia() && number(COMPUTE_CAPABILITY_MAJOR_NV) < 6;
    }

    private boolean hasDoubles() {
        return number(DOUBLE_FP_CONFIG) != 0;
    }

    boolean canRoundDivisionCorrectly() {
        return (number(SINGLE_FP_CONFIG) & FP_CORRECTLY_ROUNDED_DIVIDE_SQRT) != 0;
    }

    private long number(int property) {
        return OpenClDriver.number(driver.getDeviceInfo, id, property);
    }

    private String text(int property) {
        try (Scratch scratch = new Scratch()) {
            MemorySegment value = scratch.buffer(1024);
            OpenClDriver.check(driver.getDeviceInfo.call(id, property, value.byteSize(), value.address()));
            return value.getString(0).strip();
        }
    }
}
