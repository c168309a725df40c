package org.accrun.backend.opencl;

import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.lang.foreign.ValueLayout;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import org.accrun.backend.driver.ForeignContext;
import org.accrun.backend.driver.OperatingSystem;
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
    private static final String REMEDY = OperatingSystem.pick(
            "install the OpenCL driver of your GPU and its loader (ocl-icd-libopencl1), or PoCL (pocl-opencl-icd) to run on the CPU",
            "install the graphics driver from the maker of your GPU, which brings OpenCL.dll");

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
            for (Hardware hardware : all()) {
                devices.add(hardware.info(devices.size()));
            }
            return new Survey(List.copyOf(devices), devices.isEmpty() ? "no OpenCL device; " + REMEDY : "");
        } catch (Failure lack) {
            return new Survey(List.of(), lack.diagnostics().getFirst().message());
        }
    }

    @Override
    public Device open(int index, DeviceOptions options) {
        return new StagedDevice(new OpenClDevice(all().get(index), index, options, null));
    }

    /** The number in the survey of the device with this {@code cl_device_id}, or -1. */
    public int indexOf(long deviceId) {
        return all().stream().map(Hardware::id).toList().indexOf(deviceId);
    }

    /** Opens the device in another runtime's context. */
    public Device open(int index, DeviceOptions options, ForeignContext foreign) {
        return new StagedDevice(new OpenClDevice(all().get(index), index, options, foreign));
    }

    private synchronized List<Hardware> all() {
        if (found == null) {
            found = JvmSignals.keptDuring(() -> {
                List<Hardware> all = new ArrayList<>();
                NativeFunction.library(OperatingSystem.pick("libOpenCL.so.1", "OpenCL.dll"))
                        .ifPresent(loader -> all.addAll(enumerate(loader)));
                if (all.stream().noneMatch(Hardware::isNvidia)) {
                    VendorLibrary.open("libnvidia-opencl.so.1").ifPresent(own -> all.addAll(enumerate(own)));
                }
                all.sort(Comparator.comparing(hardware -> !hardware.isGpu()));
                return all;
            });
        }
        return found;
    }

    /** Where there is nothing to list, both functions fail and leave the list as it is: all zeros. */
    private static List<Hardware> enumerate(SymbolLookup library) {
        OpenClDriver driver = new OpenClDriver(library);
        List<Hardware> all = new ArrayList<>();
        try (Scratch scratch = new Scratch()) {
            MemorySegment platforms = scratch.buffer(MOST_LISTED * Long.BYTES);
            driver.getPlatformIds.call(MOST_LISTED, platforms.address());
            for (long platform : listed(platforms)) {
                MemorySegment devices = scratch.buffer(MOST_LISTED * Long.BYTES);
                driver.getDeviceIds.call(platform, EVERY_TYPE, MOST_LISTED, devices.address());
                for (long device : listed(devices)) {
                    all.add(new Hardware(driver, device));
                }
            }
        }
        return all;
    }

    private static long[] listed(MemorySegment handles) {
        return Arrays.stream(handles.toArray(ValueLayout.JAVA_LONG))
                .filter(handle -> handle != 0)
                .toArray();
    }
}
