package org.accrun.runtime.memory;

import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * The arrays and structs on the program's stacks. Nothing tells of a variable's end, which an exception would skip:
 * it is forgotten when another takes its place, and until then no valid pointer leads to it.
 */
public final class LocalVariables {
    private final NavigableMap<Long, Extent> byStart = new TreeMap<>();

    private @Nullable NativeHost host;

    public void follow(NativeHost truth) {
        host = truth;
    }

    public synchronized void add(long start, long bytes) {
        for (Extent last; (last = lastBelow(start + bytes)) != null && last.end() > start; ) {
            if (last.start() == start && last.bytes() == bytes) {
                return;
            }
            byStart.remove(last.start());
        }
        if (bytes > 0) {
            byStart.put(start, new Extent(start, start + bytes));
        }
    }

    public synchronized @Nullable Extent containing(long address) {
        if (host != null) {
            return host.localAt(address);
        }
        Extent last = lastBelow(address + 1);
        return last != null && address < last.end() ? last : null;
    }

    private @Nullable Extent lastBelow(long address) {
        Map.Entry<Long, Extent> entry = byStart.lowerEntry(address);
        return entry == null ? null : entry.getValue();
    }
}
