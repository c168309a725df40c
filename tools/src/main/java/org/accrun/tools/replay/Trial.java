package org.accrun.tools.replay;

import org.accrun.compiler.diagnostic.Position;
import org.accrun.compiler.plan.Parallelism;
import org.accrun.compiler.schedule.Preference;
import org.accrun.compiler.schedule.Schedule;
import org.accrun.runtime.data.DeviceMemory;
import org.accrun.runtime.device.DeviceInfo;
import org.accrun.runtime.launch.RegionCode;

/**
 * A captured launch as it ran on one device, with one of its nests scheduled as the user prefers.
 *
 * @param rivals how many schedules the compiler has for that nest
 * @param seconds the device's time for the whole region, the least of several runs
 */
public record Trial(
        DeviceInfo device,
        Preference preference,
        Parallelism parallelism,
        Schedule schedule,
        int rivals,
        double seconds,
        Agreement agreement) {
    private static final long GPU_NANOSECONDS = 100_000_000;

    /** The JVM compiles a kernel for the cores only after it has run for a while. */
    private static final long CPU_NANOSECONDS = 600_000_000;

    /** {@code proceed} is called before each run, and may throw to end the trial. */
    public static Trial of(
            Capture capture, DeviceMemory memory, Position nest, Preference preference, Runnable proceed) {
        DeviceInfo device = memory.device().info();
        RegionCode code = new RegionCode(capture.program, capture.region);
        try (CapturedLaunch launch = new CapturedLaunch(capture, memory, nest, preference)) {
            launch.reset();
            double seconds = launch.time(code);
            Agreement agreement = launch.agreement();
            long deadline = System.nanoTime() + (device.sharedMemory() ? CPU_NANOSECONDS : GPU_NANOSECONDS);
            for (int round = 0; round < 2 || System.nanoTime() - deadline < 0; round++) {
                proceed.run();
                launch.reset();
                seconds = Math.min(seconds, launch.time(code));
            }
            return new Trial(
                    device, preference, launch.parallelism(), launch.schedule(), launch.rivals(), seconds, agreement);
        }
    }

    public Position nest() {
        return parallelism.nest().position();
    }

    public String deviceName() {
        return device.kind().word() + (device.index() > 0 ? ":" + device.index() : "");
    }

    public String settings() {
        return preference.equals(Preference.NONE) ? "accrun's choice" : preference.toString();
    }
}
