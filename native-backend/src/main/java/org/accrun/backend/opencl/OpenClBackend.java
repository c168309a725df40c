package org.accrun.backend.opencl;

import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.StringJoiner;
import org.accrun.backend.driver.StagedDevice;
import org.accrun.compiler.diagnostic.Failure;
import org.accrun.runtime.device.Backend;
import org.accrun.runtime.device.Device;
import org.accrun.runtime.device.DeviceInfo;
import org.accrun.runtime.device.DeviceKind;
import org.accrun.runtime.device.DeviceOptions;
import org.accrun.runtime.driver.JvmSignals;
import org.accrun.runtime.driver.NativeFunction;
import org.accrun.runtime.driver.Scratch;
import org.jspecify.annotations.Nullable;

/** Finds the devices of every OpenCL platform. */
public final class OpenClBackend implements Backend {
    private static final long EVERY_TYPE = 0xffffffffL;
    private static final int MOST_LISTED = 64;
    private static final String REMEDY =
            "install the OpenCL driver of your GPU, or PoCL (pocl-opencl-icd) to run on the CPU";

    private @Nullable List<Hardware> found;

    /** For {@link java.util.ServiceLoader}. */
    public OpenClBackend() {}

    @Override
    public DeviceKind kind() {
        return DeviceKind.OPENCL;
    }

    @Override
    public Survey survey() {
        try {
            List<DeviceInfo> devices = new ArrayList<>();
            for (Hardware hardware : usable()) {
                devices.add(hardware.info(devices.size()));
            }
            return new Survey(List.copyOf(devices), missing());
        } catch (Failure lack) {
            return new Survey(List.of(), lack.diagnostics().getFirst().message());
        }
    }

    @Override
    public Device open(int index, DeviceOptions options) {
        return new StagedDevice(new OpenClDevice(usable().get(index), index, options));
    }

    private List<Hardware> usable() {
        return all().stream().filter(Hardware::hasRawAddresses).toList();
    }

    private String missing() {
        if (all().isEmpty()) {
            return "no OpenCL device; " + REMEDY;
        }
        StringJoiner unusable = new StringJoiner(
                        ", ", "no shared virtual memory (OpenCL 2.0) on ", "; update its driver")
                .setEmptyValue("");
        for (Hardware hardware : all()) {
            if (!hardware.hasRawAddresses()) {
                unusable.add(hardware.name());
            }
        }
        return unusable.toString();
    }

    private synchronized List<Hardware> all() {
        if (found == null) {
            OpenClDriver driver = new OpenClDriver(NativeFunction.library("libOpenCL.so.1")
                    .orElseThrow(() -> Failure.machine("no OpenCL library (libOpenCL.so.1); " + REMEDY)));
            found = JvmSignals.keptDuring(() -> enumerate(driver));
        }
        return found;
    }

    /** Where there is nothing to list, both functions fail and leave the list as it is: all zeros. */
    private static List<Hardware> enumerate(OpenClDriver driver) {
        List<Hardware> gpus = new ArrayList<>();
        List<Hardware> others = new ArrayList<>();
        try (Scratch scratch = new Scratch()) {
            MemorySegment platforms = scratch.buffer(MOST_LISTED * Long.BYTES);
            driver.getPlatformIds.call(MOST_LISTED, platforms.address());
            for (long platform : listed(platforms)) {
                MemorySegment devices = scratch.buffer(MOST_LISTED * Long.BYTES);
                driver.getDeviceIds.call(platform, EVERY_TYPE, MOST_LISTED, devices.address());
                for (long device : listed(devices)) {
                    Hardware hardware = new Hardware(driver, device);
                    (hardware.isGpu() ? gpus : others).add(hardware);
                }
            }
        }
        gpus.addAll(others);
        return gpus;
    }

    private static long[] listed(MemorySegment handles) {
        return Arrays.stream(handles.toArray(ValueLayout.JAVA_LONG))
                .filter(handle -> handle != 0)
                .toArray();
    }
}
