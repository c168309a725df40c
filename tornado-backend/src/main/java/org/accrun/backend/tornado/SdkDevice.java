package org.accrun.backend.tornado;

import java.lang.reflect.Method;
import java.nio.charset.StandardCharsets;
import java.util.Optional;
import org.accrun.compiler.Target;
import org.accrun.runtime.device.DeviceInfo;
import org.accrun.runtime.device.DeviceKind;

/** TornadoVM's calls for one device: what it is, its buffers, and its two ways to a kernel. */
final class SdkDevice {
    private static final int ACC_DEVICE_TORNADO = 8;
    private static final long READ_WRITE = 1;
    private static final long ON_THE_HOST = 1 << 4;
    private static final long CORRECTLY_ROUNDED_DIVIDE_SQRT = 1 << 7;
    private static final int LARGEST_GROUP = 1024;

    /** A GPU's 48 KiB, of which NVIDIA's compiler takes a little for itself. */
    private static final int MOST_GROUP_MEMORY = 48 << 10;

    private static final int RESERVED_GROUP_MEMORY = 64;

    private final Sdk sdk;
    private final SdkCompiler compiler;
    private final SdkCalls calls;
    private final int index;
    private final Reflected device;
    private final Reflected hardware;
    private final Reflected deviceContext;
    private final Reflected context;

    /** Names tasks. Each is installed under an execution plan of its own number. */
    private long tasks;

    SdkDevice(Sdk sdk, Reflected runtime, Reflected backend, int index) {
        this.sdk = sdk;
        this.index = index;
        calls = new SdkCalls(sdk);
        device = backend.get("getDevice", index);
        hardware = device.get("getPhysicalDevice");
        deviceContext = device.get("getDeviceContext");
        context = deviceContext.get("getPlatformContext");
        compiler = new SdkCompiler(sdk, runtime, device, index);
    }

    DeviceInfo info() {
        return new DeviceInfo(
                DeviceKind.TORNADO,
                index,
                hardware.value(String.class, "getDeviceName").strip(),
                hardware.value(String.class, "getDeviceVendor").strip(),
                "TornadoVM " + Sdk.RELEASE + ", OpenCL driver "
                        + hardware.value(String.class, "getDriverVersion").strip(),
                device.value(Enum.class, "getDeviceType").name().equals("GPU"),
                false,
                hardware.number("getDeviceGlobalMemorySize"),
                hasDoubles());
    }

    Target target() {
        return new Target(
                ACC_DEVICE_TORNADO,
                (int) hardware.number("getDeviceMaxComputeUnits"),
                (int) Math.min(hardware.value(long[].class, "getDeviceMaxWorkGroupSize")[0], LARGEST_GROUP),
                (int) Math.min(hardware.number("getDeviceLocalMemorySize"), MOST_GROUP_MEMORY) - RESERVED_GROUP_MEMORY,
                0,
                false);
    }

    boolean hasDoubles() {
        return deviceContext.value(Boolean.class, "isFP64Supported");
    }

    long largestBufferBytes() {
        return hardware.number("getDeviceMaxAllocationSize");
    }

    /** Returns 0 if the driver refuses. */
    long createBuffer(long bytes) {
        return context.get("createBuffer", READ_WRITE, bytes).number("getBuffer");
    }

    long createHostBuffer(long bytes) {
        return context.get("createBuffer", READ_WRITE | ON_THE_HOST, bytes).number("getBuffer");
    }

    void releaseBuffer(long buffer) {
        context.call("releaseBuffer", buffer);
    }

    /** TornadoVM's usual queues each belong to one thread. This one is anybody's. */
    SdkQueue newQueue() {
        Reflected queue =
                sdk.type("drivers.opencl.OCLCommandQueueTable").create().get("get", hardware, context);
        return new SdkQueue(queue, sdk.type("drivers.opencl.OCLEvent"), calls);
    }

    /** What generated classes are loaded under, so that they see TornadoVM's API. */
    ClassLoader classes() {
        return sdk;
    }

    /** The OpenCL C that TornadoVM's compiler makes of a static method, if it can. */
    synchronized Optional<String> translate(Method method) {
        return compiler.translate(method, newTask(method.getParameterCount()));
    }

    /** Installs text as TornadoVM does that of a task, be it compiled or prebuilt. */
    synchronized SdkKernel install(String entry, String text, boolean fastMath) {
        Reflected task = newTask(0);
        task.call("setCompilerFlags", device.get("getTornadoVMBackend"), flags(fastMath));
        byte[] source = text.getBytes(StandardCharsets.UTF_8);
        return new SdkKernel(deviceContext.get("installCode", tasks, task, task.get("getId"), entry, source), calls);
    }

    private Reflected newTask(int parameters) {
        Reflected schedule = sdk.type("runtime.tasks.meta.ScheduleContext").create("accrun");
        Reflected task = sdk.type("runtime.tasks.meta.TaskDataContext").create(schedule, "t" + ++tasks, parameters);
        task.call("setDevice", device);
        return task;
    }

    /** TornadoVM's own flags let the driver assume that there is no NaN and no infinity. */
    private String flags(boolean fastMath) {
        boolean canRound = (hardware.number("getDeviceSingleFPConfig") & CORRECTLY_ROUNDED_DIVIDE_SQRT) != 0;
        return fastMath ? "-w -cl-mad-enable" : canRound ? "-w -cl-fp32-correctly-rounded-divide-sqrt" : "-w";
    }
}
