package org.accrun.runtime.driver;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;

/** Native memory for the arguments and results of a few calls into a driver. */
public final class Scratch implements AutoCloseable {
    private final Arena arena = Arena.ofConfined();

    /** A zeroed word for a function to write its result to. */
    public MemorySegment word() {
        return arena.allocate(ValueLayout.JAVA_LONG);
    }

    public static long read(MemorySegment word) {
        return word.get(ValueLayout.JAVA_LONG, 0);
    }

    public MemorySegment buffer(long bytes) {
        return arena.allocate(bytes, 8);
    }

    /** The address of an array with these elements. */
    public long words(long... elements) {
        return arena.allocateFrom(ValueLayout.JAVA_LONG, elements).address();
    }

    public long bytes(byte[] elements) {
        MemorySegment copy = buffer(elements.length);
        return copy.copyFrom(MemorySegment.ofArray(elements)).address();
    }

    public long string(String text) {
        return arena.allocateFrom(text).address();
    }

    @Override
    public void close() {
        arena.close();
    }
}
