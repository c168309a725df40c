package org.accrun.multicore;

import org.accrun.compiler.diagnostic.Failure;
import org.accrun.compiler.diagnostic.Position;
import org.accrun.runtime.device.CompiledKernel;

/** A kernel that the cores can run. */
sealed interface CpuKernel extends CompiledKernel permits JvmKernel, NativeKernel {
    void launch(Pool pool, int groups, long[] arguments);

    /** The signal handler has the address. */
    static Failure badPointer() {
        return Failure.program(Position.UNKNOWN, "segmentation fault: a bad pointer was used");
    }
}
