package org.accrun.backend.driver;

import org.accrun.runtime.device.CompiledKernel;
import org.accrun.runtime.device.PendingKernel;

/** One launch of a kernel, which may still be compiling. The arguments are its own. */
@SuppressWarnings("ArrayRecordComponent") // Never compared.
public record Start(CompiledKernel kernel, int groups, long[] arguments) {
    public CompiledKernel compiled() {
        return compiled(kernel);
    }

    static CompiledKernel compiled(CompiledKernel kernel) {
        return kernel instanceof PendingKernel pending ? pending.get() : kernel;
    }
}
