package org.accrun.backend.driver;

import org.accrun.compiler.emit.c.KernelText;
import org.accrun.compiler.ir.Kernel;
import org.accrun.runtime.device.DeviceInfo;

/**
 * A context that another runtime has made on a device. That runtime keeps the context and installs the kernels, while the
 * memory, queues and launches in it are those of the driver's own back end.
 */
public interface ForeignContext {
    DeviceInfo info();

    /** Whether the user has asked for the memory in {@link #info}, all of which one array may then take. */
    boolean hasChosenSize();

    /** Its {@code acc_device_t}. */
    int deviceType();

    /** The {@code cl_context} or {@code CUcontext}. */
    long handle();

    /**
     * Installs a kernel with the parameters of {@code text}, which is the kernel as accrun writes it.
     *
     * @param options those that accrun would give the driver's compiler
     */
    Installed install(Kernel kernel, KernelText text, String options);

    /** Releases the kernels, which no queue uses any more. */
    void uninstallAll();

    /** A kernel that the driver can launch. Its {@code handle} is a {@code cl_kernel} or a {@code CUfunction}. */
    record Installed(long handle, String route, String source) {}
}
