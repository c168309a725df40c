package org.accrun.backend.cuda;

import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import org.accrun.runtime.device.CompiledKernel;

/**
 * A {@code CUfunction} that is loaded on one device.
 *
 * @param brief it is started early where the device can do that
 */
record CudaKernel(long function, int groupSize, boolean brief, String route, String source) implements CompiledKernel {
    /** Writes the three sizes of the grid and then those of a group, as the driver's structs have them. */
    void shape(int groups, MemorySegment struct, long offset) {
        struct.set(ValueLayout.JAVA_LONG, offset, groups | 1L << 32);
        struct.set(ValueLayout.JAVA_LONG, offset + 8, 1 | (long) groupSize << 32);
        struct.set(ValueLayout.JAVA_LONG, offset + 16, 1 | 1L << 32);
    }
}
