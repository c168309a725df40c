package org.accrun.multicore;

import java.lang.foreign.MemorySegment;

/** All memory as one segment whose offsets are addresses. Public for generated code. */
public final class AddressSpace {
    @SuppressWarnings("restricted")
    public static final MemorySegment ALL = MemorySegment.NULL.reinterpret(Long.MAX_VALUE);

    private AddressSpace() {}
}
