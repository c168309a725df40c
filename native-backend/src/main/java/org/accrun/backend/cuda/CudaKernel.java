package org.accrun.backend.cuda;

import org.accrun.runtime.device.CompiledKernel;

/** A {@code CUfunction} that is loaded on one device. */
record CudaKernel(long function, int groupSize, int parameterCount, String source) implements CompiledKernel {
    @Override
    public String route() {
        return "nvrtc";
    }
}
