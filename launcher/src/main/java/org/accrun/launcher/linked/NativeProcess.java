package org.accrun.launcher.linked;

import java.util.List;
import org.accrun.runtime.memory.Allocation;
import org.accrun.runtime.memory.Extent;
import org.accrun.runtime.memory.NativeHost;
import org.jspecify.annotations.Nullable;

/** What {@code libaccrun.so} knows and does. It registers these methods itself. */
final class NativeProcess implements NativeHost {
    private static final List<Allocation.Kind> KINDS =
            List.of(Allocation.Kind.HEAP, Allocation.Kind.GLOBAL, Allocation.Kind.CONSTANT);

    /** Gives 0, or 1 and more for the kinds, with the start, the end and whether it has escaped. */
    private static native int blockAt(long address, long[] into);

    private static native int localAt(long address, long[] into);

    private static native boolean busy();

    private static native boolean threaded();

    /** The address of the first access of Java's that failed, or -1. */
    static native long fault();

    /** Empties the buffer of the program's standard output. */
    static native void flush();

    /** Ends the process, with its streams flushed and without its exit handlers. */
    static native void stop(int status);

    @Override
    public @Nullable Block blockAt(long address) {
        long[] found = new long[3];
        int kind = blockAt(address, found);
        return kind == 0 ? null : new Block(new Extent(found[0], found[1]), KINDS.get(kind - 1), found[2] != 0);
    }

    @Override
    public @Nullable Extent localAt(long address) {
        long[] found = new long[3];
        return localAt(address, found) == 0 ? null : new Extent(found[0], found[1]);
    }

    @Override
    public boolean isBusy() {
        return busy();
    }

    @Override
    public boolean isThreaded() {
        return threaded();
    }
}
