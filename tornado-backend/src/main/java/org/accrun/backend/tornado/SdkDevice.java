package org.accrun.backend.tornado;

import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiFunction;
import org.accrun.backend.cuda.CudaBackend;
import org.accrun.backend.driver.ForeignContext;
import org.accrun.backend.opencl.OpenClBackend;
import org.accrun.compiler.diagnostic.Failure;
import org.accrun.runtime.device.Backend;
import org.accrun.runtime.device.Device;
import org.accrun.runtime.device.DeviceInfo;
import org.accrun.runtime.device.DeviceKind;
import org.accrun.runtime.device.DeviceOptions;
import org.accrun.runtime.memory.HostMemory;
import org.accrun.runtime.selection.LimitedDevice;
import org.jspecify.annotations.Nullable;

/** One of TornadoVM's devices, and the same hardware as {@code cuda} or {@code opencl} knows it. */
final class SdkDevice {
    private final Sdk sdk;
    private final Reflected device;
    private final Reflected deviceContext;
    private final SdkCompiler compiler;
    private final int index;
    private final DeviceInfo hardware;
    private final BiFunction<DeviceOptions, ForeignContext, Device> opener;

    private SdkDevice(
            Sdk sdk,
            Reflected device,
            int index,
            DeviceInfo hardware,
            BiFunction<DeviceOptions, ForeignContext, Device> opener) {
        this.sdk = sdk;
        this.device = device;
        this.deviceContext = device.get("getDeviceContext");
        this.compiler = new SdkCompiler(sdk, device);
        this.index = index;
        this.hardware = hardware;
        this.opener = opener;
    }

    /**
     * Starts TornadoVM, which one JVM can do once, and returns its devices with GPUs first. It is not started without a
     * device, since it would write its complaints to the program's standard output.
     */
    static List<SdkDevice> all(@Nullable String home) {
        Path folder = Sdk.folder(home);
        List<String> lacks = new ArrayList<>();
        for (SdkDriver driver : Sdk.drivers(folder)) {
            Backend own = driver == SdkDriver.CUDA ? new CudaBackend() : new OpenClBackend();
            if (!own.survey().devices().isEmpty()) {
                Sdk sdk = new Sdk(folder, driver);
                return own instanceof CudaBackend cuda ? firstGpu(sdk, cuda) : ofOpenCl(sdk, (OpenClBackend) own);
            }
            lacks.add("TornadoVM's " + driver.word() + " back end has no device: "
                    + own.survey().missing());
        }
        throw Failure.machine(String.join(". ", lacks));
    }

    /** However many GPUs this back end lists, it makes one context, on the first. */
    private static List<SdkDevice> firstGpu(Sdk sdk, CudaBackend cuda) {
        if (!cuda.survey().missing().isEmpty()) {
            throw Failure.machine(cuda.survey().missing());
        }
        return List.of(new SdkDevice(
                sdk,
                sdk.start().getFirst(),
                0,
                cuda.survey().devices().getFirst(),
                (options, context) -> cuda.open(0, options, context)));
    }

    private static List<SdkDevice> ofOpenCl(Sdk sdk, OpenClBackend openCl) {
        List<SdkDevice> devices = new ArrayList<>();
        for (Reflected device : sdk.start()) {
            int own = openCl.indexOf(device.get("getPhysicalDevice").number("getDevicePointer"));
            if (own >= 0) {
                devices.add(new SdkDevice(
                        sdk,
                        device,
                        devices.size(),
                        openCl.survey().devices().get(own),
                        (options, context) -> openCl.open(own, options, context)));
            }
        }
        return List.copyOf(devices);
    }

    DeviceInfo info() {
        return info(hardware.memoryBytes());
    }

    private DeviceInfo info(long memoryBytes) {
        return new DeviceInfo(
                DeviceKind.TORNADO,
                index,
                hardware.name(),
                hardware.vendor(),
                "TornadoVM " + Sdk.RELEASE + ", " + (sdk.driver() == SdkDriver.OPENCL ? "OpenCL driver " : "")
                        + hardware.driver(),
                hardware.gpu(),
                false,
                memoryBytes,
                hardware.doubles());
    }

    /** More than {@link #info} says, if all data must lie in one buffer. */
    long allMemoryBytes() {
        return device.get("getPhysicalDevice").number("getDeviceGlobalMemorySize");
    }

    Device open(DeviceOptions options) {
        return opener.apply(options, new TornadoContext(this, info(), false, options));
    }

    /** Opens it with only so much memory. */
    Device open(long bytes, DeviceOptions options) {
        return new LimitedDevice(opener.apply(options, new TornadoContext(this, info(bytes), true, options)), bytes);
    }

    SdkCompiler compiler() {
        return compiler;
    }

    long context() {
        return driversHandle(deviceContext.get("getPlatformContext").number("getContextId"));
    }

    /** Installs text as TornadoVM does that of a task, be it compiled or prebuilt. Each has an execution plan of its own. */
    synchronized Reflected install(String entry, String text, String options) {
        Reflected task = sdk.newTask(device);
        task.call("setCompilerFlags", device.get("getTornadoVMBackend"), options);
        byte[] source = text.getBytes(StandardCharsets.UTF_8);
        return deviceContext.get("installCode", sdk.newNumber(), task, task.get("getId"), entry, source);
    }

    long kernelOf(Reflected installed) {
        return driversHandle(installed.get("getKernel").number("getOclKernelID"));
    }

    /** A handle of the CUDA back end points at a struct that begins with the driver's. */
    private long driversHandle(long handle) {
        if (handle == 0) {
            throw Failure.machine("TornadoVM could not set up " + hardware.name() + "; try --device="
                    + sdk.driver().word());
        }
        return sdk.driver() == SdkDriver.CUDA ? HostMemory.word(handle) : handle;
    }
}
