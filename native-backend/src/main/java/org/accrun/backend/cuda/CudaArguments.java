package org.accrun.backend.cuda;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;

/** The arguments of a kernel as the driver takes them. One launch at a time uses it, and its memory only grows. */
final class CudaArguments {
    private MemorySegment values = MemorySegment.NULL;
    private MemorySegment pointers = MemorySegment.NULL;

    /** The address of an array with the address of each word. The driver reads as many of a word's low bytes as the parameter has. */
    long of(long[] arguments) {
        if (values.byteSize() < (long) arguments.length * Long.BYTES) {
            makeRoom(2 * arguments.length);
        }
        MemorySegment.copy(arguments, 0, values, ValueLayout.JAVA_LONG, 0, arguments.length);
        return pointers.address();
    }

    private void makeRoom(int count) {
        Arena arena = Arena.ofAuto();
        values = arena.allocate(ValueLayout.JAVA_LONG, count);
        pointers = arena.allocate(ValueLayout.JAVA_LONG, count);
        for (long i = 0; i < count; i++) {
            pointers.setAtIndex(ValueLayout.JAVA_LONG, i, values.address() + i * Long.BYTES);
        }
    }
}
