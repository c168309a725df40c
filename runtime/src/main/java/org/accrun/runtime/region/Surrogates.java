package org.accrun.runtime.region;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import org.accrun.compiler.diagnostic.Failure;
import org.accrun.runtime.data.Sizes;
import org.accrun.runtime.memory.Extent;
import org.accrun.runtime.memory.HostAccess;
import org.accrun.runtime.memory.HostMemory;
import org.accrun.runtime.memory.HostWatch;
import org.accrun.runtime.memory.Libc;
import org.jspecify.annotations.Nullable;

/**
 * Host memory that stands in for private variables, so that no pointer to the original leads to the region's own. It lasts
 * for one execution of a region.
 */
final class Surrogates {
    private static final long ALIGNMENT = 64;
    private static final long SMALL_BYTES = 4 << 10;

    private final List<Long> blocks = new ArrayList<>();
    private @Nullable MemorySegment small;
    private long used;

    /** Makes one, and returns how far it lies from the original. */
    long make(Extent original, boolean initialised, String name, HostWatch watch) {
        long room = original.bytes() + ALIGNMENT;
        long start;
        if (used + room <= SMALL_BYTES) {
            small = small == null ? Arena.ofAuto().allocate(SMALL_BYTES) : small;
            start = small.address() + used;
            used += room;
        } else {
            start = Libc.malloc(room);
            if (start == 0) {
                throw Failure.machine(
                        "out of memory: the region's own " + name + " needs " + Sizes.inWords(original.bytes()));
            }
            blocks.add(start);
        }
        start += (original.start() - start) & (ALIGNMENT - 1);
        if (initialised) {
            watch.before(HostAccess.READ, original.start(), original.end());
            HostMemory.copy(start, original.start(), original.bytes());
        }
        return start - original.start();
    }

    void free() {
        used = 0;
        while (!blocks.isEmpty()) {
            Libc.free(blocks.removeLast());
        }
    }
}
