package org.accrun.runtime.device;

import java.util.concurrent.Executor;
import org.accrun.compiler.Target;
import org.accrun.compiler.ir.Kernel;
import org.jspecify.annotations.Nullable;

/**
 * An open device, which any thread may call. A fault of the machine or of a kernel is thrown as a {@link
 * org.accrun.compiler.diagnostic.Failure} without a position, which the caller adds.
 *
 * <p>A device address is a number that no host object has, unless the memory is shared. Kernels may do arithmetic on
 * it, store it and load it.
 */
public interface Device extends AutoCloseable {
    DeviceInfo info();

    Target target();

    /** Returns an address that is a multiple of 256, or 0 when memory is exhausted. */
    long allocate(long bytes);

    /** Memory that kernels and the host both use at this address, until the device is closed; 0 if there is no such. */
    default long allocateVisible(long bytes) {
        return 0;
    }

    /** Host memory that the device copies to by itself, at full speed, until it is closed; 0 if there is no such. */
    default long allocatePinned(long bytes) {
        return 0;
    }

    /** Makes copies from and to this host memory faster, until {@link #unpin} or {@link #close}. Returns whether it could. */
    default boolean pin(long hostAddress, long bytes) {
        return false;
    }

    /** Undoes a {@link #pin}. No queued work uses the memory. */
    default void unpin(long hostAddress) {}

    /** Frees an allocation that no queued work still uses. */
    void free(long address);

    long freeMemoryBytes();

    /** Makes it the device that other libraries, such as cuBLAS, use on the calling thread. */
    default void makeCurrent() {}

    /** The address of its {@code CUdevice}, or 0. */
    default long cudaDevice() {
        return 0;
    }

    /** Its {@code CUcontext}, or 0. */
    default long cudaContext() {
        return 0;
    }

    DeviceQueue newQueue();

    CompiledKernel compile(Kernel kernel);

    /** After how many operations a kernel is worth {@link #compileHot}; infinite if there is no such compiler for it. */
    default double hotWork(Kernel kernel) {
        return Double.POSITIVE_INFINITY;
    }

    /** Takes longer than {@link #compile}, and makes a faster kernel. */
    default CompiledKernel compileHot(Kernel kernel) {
        return compile(kernel);
    }

    /** Does now what makes a first kernel or copy slow. */
    default void warmUp() {}

    /** Where {@link #compile} may run beside the program and beside itself, if the queues take a {@link PendingKernel}. */
    default @Nullable Executor compilers() {
        return null;
    }

    /** Frees all that the device holds. */
    @Override
    void close();
}
