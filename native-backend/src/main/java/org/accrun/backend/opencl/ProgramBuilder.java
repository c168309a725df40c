package org.accrun.backend.opencl;

import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import org.accrun.runtime.device.DeviceInfo;
import org.accrun.runtime.device.DeviceOptions;
import org.accrun.runtime.driver.KernelCache;
import org.accrun.runtime.driver.Scratch;

/** Builds programs for one device, from the cache where it can. */
final class ProgramBuilder {
    private static final int PROGRAM_BINARY_SIZES = 0x1165;
    private static final int PROGRAM_BINARIES = 0x1166;
    private static final int PROGRAM_BUILD_LOG = 0x1183;

    private final OpenClDriver driver;
    private final long device;
    private final long context;
    private final String options;
    private final KernelCache cache;

    ProgramBuilder(Hardware hardware, DeviceInfo info, long context, DeviceOptions deviceOptions) {
        this.driver = hardware.driver();
        this.device = hardware.id();
        this.context = context;
        options = "-w" + mathOptions(hardware, deviceOptions.fastMath())
                + (hardware.isBeforePascal() ? " -DBEFORE_PASCAL" : "");
        cache = new KernelCache(
                deviceOptions.cacheDirectory(), "OpenCL " + info.name() + " " + info.driver() + " " + options);
    }

    /** Fast math still has infinities and NaNs, which reductions and the program's own tests rely on. */
    private static String mathOptions(Hardware hardware, boolean fastMath) {
        if (fastMath) {
            return " -cl-mad-enable -cl-denorms-are-zero";
        }
        return hardware.canRoundDivisionCorrectly() ? " -cl-fp32-correctly-rounded-divide-sqrt" : "";
    }

    String options() {
        return options;
    }

    long build(String text) {
        try (Scratch scratch = new Scratch()) {
            long cached = cache.find(text).map(binary -> load(binary, scratch)).orElse(0L);
            if (cached != 0) {
                return cached;
            }
            long program = OpenClDriver.create(
                    driver.createProgramWithSource, context, 1, scratch.words(scratch.string(text)), 0);
            if (!link(program, scratch)) {
                String log = log(program, scratch);
                driver.releaseProgram.call(program);
                throw new IllegalStateException("the OpenCL compiler refused a kernel:\n" + log + "\n" + text);
            }
            cache.store(text, () -> binary(program, scratch));
            return program;
        }
    }

    /** The program, or 0 if the driver no longer takes this binary. */
    private long load(byte[] binary, Scratch scratch) {
        long program = driver.createProgramWithBinary.call(
                context, 1, scratch.words(device), scratch.words(binary.length), scratch.words(scratch.bytes(binary)));
        if (program != 0 && !link(program, scratch)) {
            driver.releaseProgram.call(program);
            return 0;
        }
        return program;
    }

    private boolean link(long program, Scratch scratch) {
        return (int) driver.buildProgram.call(program, 1, scratch.words(device), scratch.string(options)) == 0;
    }

    private byte[] binary(long program, Scratch scratch) {
        MemorySegment binary =
                scratch.buffer(OpenClDriver.number(driver.getProgramInfo, program, PROGRAM_BINARY_SIZES));
        OpenClDriver.check(
                driver.getProgramInfo.call(program, PROGRAM_BINARIES, Long.BYTES, scratch.words(binary.address())));
        return binary.toArray(ValueLayout.JAVA_BYTE);
    }

    private String log(long program, Scratch scratch) {
        MemorySegment size = scratch.word();
        driver.getProgramBuildInfo.call(program, device, PROGRAM_BUILD_LOG, 0, 0, size.address());
        MemorySegment log = scratch.buffer(Scratch.read(size) + 1);
        driver.getProgramBuildInfo.call(program, device, PROGRAM_BUILD_LOG, log.byteSize(), log.address());
        return log.getString(0);
    }
}
