package org.accrun.tools.check;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import org.accrun.runtime.device.DeviceQueue;
import org.accrun.runtime.memory.HostMemory;
import org.jspecify.annotations.Nullable;

/** Memory that a launch reaches. The run in order works on copies of its pages, and so changes nothing. */
final class Block {
    /** Where the contents come from. */
    enum Kind {
        /** A device's copy, known by its host addresses. */
        MAPPED,
        /** The host's memory, which the launch copies in and out, or shares. */
        HOST,
        /** The host's memory, of which each gang has its own copy. */
        PRIVATE,
        /** An array that the region declares. */
        LOCAL
    }

    /** A device delivers this many bytes about as fast as one page. */
    private static final int FETCHED_BYTES = 16 * Page.BYTES;

    final Kind kind;
    final String name;
    final long start;
    final long end;
    final @Nullable MappedData data;
    final Map<Long, Page> pages = new HashMap<>(2);

    /** Whether iterations that meet in it are at fault. */
    final boolean shared;

    Block(Kind kind, String name, long start, long end, @Nullable MappedData data, boolean shared) {
        this.kind = kind;
        this.name = name;
        this.start = start;
        this.end = end;
        this.data = data;
        this.shared = shared;
    }

    Page page(long address, DeviceQueue queue) {
        Page page = pages.get(address / Page.BYTES);
        if (page == null) {
            long step = kind == Kind.MAPPED ? FETCHED_BYTES : Page.BYTES;
            long from = Math.max(start, address & -step);
            long to = Math.min(end, (address & -step) + step);
            byte[] contents = kind == Kind.LOCAL ? null : contents(from, to, queue);
            for (long at = from; at < to; at = (at & -Page.BYTES) + Page.BYTES) {
                long until = Math.min(to, (at & -Page.BYTES) + Page.BYTES);
                Page fresh = new Page(at & -8, (int) (until - (at & -8)));
                if (contents != null) {
                    System.arraycopy(contents, (int) (at - from), fresh.data, (int) (at & 7), (int) (until - at));
                }
                pages.put(at / Page.BYTES, fresh);
            }
            page = Objects.requireNonNull(pages.get(address / Page.BYTES));
        }
        return page;
    }

    /** What the real memory holds now. */
    byte[] contents(long from, long to, DeviceQueue queue) {
        if (data == null) {
            return HostMemory.at(from, to - from).toArray(ValueLayout.JAVA_BYTE);
        }
        try (Arena arena = Arena.ofShared()) {
            MemorySegment copy = arena.allocate(to - from);
            queue.copyToHost(copy.address(), from + data.mapping.shift(), to - from);
            queue.finish();
            return copy.toArray(ValueLayout.JAVA_BYTE);
        }
    }
}
