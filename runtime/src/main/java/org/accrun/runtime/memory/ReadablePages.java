package org.accrun.runtime.memory;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.OptionalLong;
import org.accrun.compiler.diagnostic.Failure;
import org.accrun.compiler.ir.Type;

/** Finds out whether memory can be read without touching it: the kernel refuses to write a bad address into a pipe. */
public final class ReadablePages implements AutoCloseable {
    public static final long PAGE = 4096;

    private final MemorySegment descriptors = Arena.ofAuto().allocate(ValueLayout.JAVA_INT, 6);
    private boolean open;

    public boolean isReadable(long address) {
        return take(address, 1);
    }

    /** The value at an address, which the program may be changing or freeing meanwhile. */
    public synchronized OptionalLong peek(long address, Type type) {
        return take(address, type.bytes())
                ? OptionalLong.of(HostMemory.load(descriptors.address() + 8, type))
                : OptionalLong.empty();
    }

    /** Passes up to 16 bytes through the pipe, to behind the descriptors. */
    private synchronized boolean take(long address, int bytes) {
        if (address < PAGE) {
            return false;
        }
        if (!open && Libc.pipe(descriptors.address()) != 0) {
            throw Failure.machine("no file descriptor is left; raise the limit with ulimit -n");
        }
        open = true;
        long written = Libc.write(descriptor(1), address, bytes);
        return written > 0 && Libc.read(descriptor(0), descriptors.address() + 8, written) == bytes;
    }

    /** The part of {@code extent} around {@code anchor} that can be read, which is empty if the anchor cannot. */
    public Extent around(long anchor, Extent extent) {
        long end = anchor & -PAGE;
        while (end < extent.end() && isReadable(end)) {
            end += PAGE;
        }
        if (end <= anchor) {
            return new Extent(anchor, anchor);
        }
        long start = anchor & -PAGE;
        while (start > extent.start() && isReadable(start - PAGE)) {
            start -= PAGE;
        }
        return extent.within(new Extent(start, end));
    }

    private int descriptor(int end) {
        return descriptors.getAtIndex(ValueLayout.JAVA_INT, end);
    }

    @Override
    public synchronized void close() {
        if (open) {
            Libc.close(descriptor(0));
            Libc.close(descriptor(1));
            open = false;
        }
    }
}
