package org.accrun.runtime.device;

import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * How a device is opened.
 *
 * @param cacheDirectory where compiled kernels may be kept, or null for nowhere
 * @param cores how many threads a CPU device uses, or 0 for all
 * @param fastMath results may be looser than IEEE 754 and libm give
 */
public record DeviceOptions(@Nullable Path cacheDirectory, int cores, boolean fastMath) {
    public static final DeviceOptions DEFAULT = new DeviceOptions(null, 0, false);
}
