package org.accrun.runtime.device;

import java.util.Locale;

/** The kinds of device, as {@code --device} and the report name them. */
public enum DeviceKind {
    TORNADO,
    CUDA,
    OPENCL,
    MULTICORE,
    /** The region's own bitcode, on Sulong. No back end supplies it. */
    HOST;

    public String word() {
        return name().toLowerCase(Locale.ROOT);
    }
}
