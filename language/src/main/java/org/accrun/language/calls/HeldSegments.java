package org.accrun.language.calls;

import java.lang.foreign.MemorySegment;
import java.util.HashMap;
import java.util.Iterator;
import java.util.Map;
import org.accrun.runtime.execution.OutsideCalls;
import org.accrun.runtime.memory.Extent;

/**
 * The segments whose data a call has left on a device. New memory may come to lie where a freed one was, and would pass
 * for present. So they are kept from the collector, and the device's copy goes when an arena has been closed.
 */
final class HeldSegments {
    private final OutsideCalls runtime;
    private final Map<Extent, MemorySegment> held = new HashMap<>();
    private int pruneAt;

    HeldSegments(OutsideCalls runtime) {
        this.runtime = runtime;
    }

    /** Called after each call that was given the segment. */
    synchronized void review(Pointee.Native argument) {
        Extent extent = argument.extent();
        if (!runtime.isInUse(extent)) {
            held.remove(extent);
        } else if (held.putIfAbsent(extent, argument.segment()) == null && held.size() > pruneAt) {
            // C may have removed data through a pointer that it kept.
            held.keySet().removeIf(earlier -> !runtime.isInUse(earlier));
            pruneAt = 2 * held.size();
        }
    }

    /** Called before each call. */
    synchronized void sweep() {
        for (Iterator<Map.Entry<Extent, MemorySegment>> all = held.entrySet().iterator(); all.hasNext(); ) {
            Map.Entry<Extent, MemorySegment> entry = all.next();
            if (!entry.getValue().scope().isAlive()) {
                runtime.forget(entry.getKey());
                all.remove();
            }
        }
    }

    synchronized void close() {
        held.clear();
    }
}
