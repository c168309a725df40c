package org.accrun.backend.cuda;

import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import org.accrun.backend.driver.StagedDevice;
import org.accrun.compiler.diagnostic.Failure;
import org.accrun.runtime.device.Backend;
import org.accrun.runtime.device.Device;
import org.accrun.runtime.device.DeviceInfo;
import org.accrun.runtime.device.DeviceKind;
import org.accrun.runtime.device.DeviceOptions;
import org.accrun.runtime.driver.NativeFunction;
import org.accrun.runtime.driver.Scratch;
import org.jspecify.annotations.Nullable;

/** Finds NVIDIA's driver, its GPUs, and an NVRTC that suits them. */
public final class CudaBackend implements Backend {
    private static final int NO_DEVICE = 100;

    private @Nullable Installation installation;

    private record Installation(CudaDriver driver, Nvrtc nvrtc, List<DeviceInfo> devices) {}

    /** For {@link java.util.ServiceLoader}. */
    public CudaBackend() {}

    @Override
    public DeviceKind kind() {
        return DeviceKind.CUDA;
    }

    @Override
    public Survey survey() {
        try {
            return new Survey(installation().devices(), "");
        } catch (Failure lack) {
            return new Survey(List.of(), lack.diagnostics().getFirst().message());
        }
    }

    @Override
    public Device open(int index, DeviceOptions options) {
        Installation found = installation();
        return new StagedDevice(
                new CudaDevice(found.driver(), found.nvrtc(), found.devices().get(index), options));
    }

    private synchronized Installation installation() {
        if (installation == null) {
            CudaDriver driver = startDriver();
            int version = (int) driver.result(driver.driverGetVersion);
            int major = version / 1000;
            String release = "CUDA " + major + "." + version % 1000 / 10;
            Nvrtc nvrtc = Nvrtc.find(major)
                    .orElseThrow(() -> Failure.machine("there is an NVIDIA driver for " + release
                            + " but no NVRTC (libnvrtc) for it; install the CUDA " + major
                            + " toolkit, and set CUDA_HOME if it is not in /usr/local/cuda"));
            List<DeviceInfo> devices = new ArrayList<>();
            long count = driver.result(driver.deviceGetCount);
            for (int index = 0; index < count; index++) {
                devices.add(describe(driver, index, release));
            }
            installation = new Installation(driver, nvrtc, List.copyOf(devices));
        }
        return installation;
    }

    private static CudaDriver startDriver() {
        CudaDriver driver = new CudaDriver(NativeFunction.library("libcuda.so.1")
                .orElseThrow(() ->
                        Failure.machine("no NVIDIA driver (libcuda.so.1); it needs an NVIDIA GPU and its driver")));
        int status = (int) driver.init.call(0);
        if (status == NO_DEVICE) {
            throw Failure.machine("the NVIDIA driver sees no GPU; check nvidia-smi and CUDA_VISIBLE_DEVICES");
        }
        if (status != 0) {
            throw Failure.machine(
                    "the NVIDIA driver does not start: " + driver.describe(status) + "; check nvidia-smi");
        }
        return driver;
    }

    private static DeviceInfo describe(CudaDriver driver, int index, String release) {
        long device = driver.result(driver.deviceGet, index, 0);
        try (Scratch scratch = new Scratch()) {
            MemorySegment name = scratch.buffer(256);
            driver.check(driver.deviceGetName.call(name.address(), name.byteSize(), device));
            long memory = driver.result(driver.deviceTotalMem, device, 0);
            return new DeviceInfo(DeviceKind.CUDA, index, name.getString(0), "NVIDIA", release, true, false, memory);
        }
    }
}
