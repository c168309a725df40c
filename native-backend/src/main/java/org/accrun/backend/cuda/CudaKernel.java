package org.accrun.backend.cuda;

import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import org.accrun.backend.driver.SpilledParameters;
import org.accrun.backend.driver.SplitGroups;
import org.accrun.runtime.device.CompiledKernel;

/**
 * A {@code CUfunction} that is loaded on one device.
 *
 * @param parts how many of its groups do the work of one that the launch asks for; see {@link SplitGroups}
 * @param spills some of its arguments travel in memory; see {@link SpilledParameters}
 * @param brief it is started early where the device can do that
 */
record CudaKernel(long function, int groupSize, int parts, boolean spills, boolean brief, String route, String source)
        implements CompiledKernel {
    /** Every GPU takes 4 KiB of parameters. Each counts as a word, which covers its padding. */
    static final int MOST_PARAMETERS = 4096 / Long.BYTES;

    /** Writes the three sizes of the grid and then those of a group, as the driver's structs have them. */
    void shape(int groups, MemorySegment struct, long offset) {
        struct.set(ValueLayout.JAVA_LONG, offset, ((long) groups * parts) | (1L << 32));
        struct.set(ValueLayout.JAVA_LONG, offset + 8, 1 | (long) groupSize << 32);
        struct.set(ValueLayout.JAVA_LONG, offset + 16, 1 | 1L << 32);
    }
}
