package org.accrun.backend.opencl;

import org.accrun.backend.driver.ForeignContext;
import org.accrun.compiler.ir.Kernel;

/** How one context gives out device addresses, and how copies and kernels reach them. A {@code queue} is a {@code cl_command_queue}. */
sealed interface Addressing permits SharedVirtualMemory, OneBuffer {
    /** Gives 0 if there is no room. */
    long allocate(long bytes);

    void free(long address);

    void freeAll();

    long freeBytes();

    void copyToDevice(long queue, long deviceAddress, long hostAddress, long bytes);

    void copyToHost(long queue, long hostAddress, long deviceAddress, long bytes);

    void copyWithin(long queue, long toAddress, long fromAddress, long bytes);

    /** {@code pattern} is the address of {@code patternBytes} zeros. */
    void fill(long queue, long deviceAddress, long pattern, long patternBytes, long bytes);

    /** The kernel that is to be compiled in place of this one. */
    Kernel adapt(Kernel kernel);

    /** {@code slots} are those of what {@link #adapt} made of {@code kernel}. */
    OpenClKernel bind(KernelSlots slots, Kernel kernel, int threadsTogether, ForeignContext.Installed code);
}
