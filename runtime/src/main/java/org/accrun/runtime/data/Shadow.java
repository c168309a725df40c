package org.accrun.runtime.data;

import java.lang.foreign.MemorySegment;
import java.util.HashMap;
import java.util.Map;
import org.accrun.runtime.memory.HostMemory;
import org.jspecify.annotations.Nullable;

/** The parts of a mapping's device copy that the host has seen, so that a launch can read sizes and pointers without waiting. */
final class Shadow {
    static final int LINE = 256;

    /** Each line holds this much of the next as well, so that no value straddles two. */
    static final int OVERLAP = 16;

    private static final int MOST_LINES = 64;

    private final Map<Long, MemorySegment> lines = new HashMap<>();
    private long version;

    private boolean hasLines;

    /** Forgets all if memory may have changed unseen since the last call. */
    void validate(long currentVersion) {
        if (version != currentVersion) {
            lines.clear();
            changed();
            version = currentVersion;
        }
    }

    @Nullable
    MemorySegment line(long offset) {
        return lines.get(offset / LINE);
    }

    /** Keeps the line that holds {@code offset}, whose bytes lie at a host address. */
    MemorySegment keep(long offset, long source, long bytes) {
        if (lines.size() == MOST_LINES) {
            lines.clear();
        }
        MemorySegment line =
                MemorySegment.ofArray(new byte[(int) bytes + OVERLAP]).copyFrom(HostMemory.at(source, bytes));
        lines.put(offset / LINE, line);
        changed();
        return line;
    }

    /** Follows a small write to the device's copy. */
    void update(long offset, long source, long bytes) {
        for (long index = Math.max(0, offset - OVERLAP) / LINE; index * LINE < offset + bytes; index++) {
            MemorySegment line = lines.get(index);
            if (line != null) {
                long from = Math.max(offset, index * LINE);
                long to = Math.min(offset + bytes, index * LINE + line.byteSize());
                MemorySegment.copy(HostMemory.at(source, bytes), from - offset, line, from - index * LINE, to - from);
            }
        }
    }

    void forget(long from, long to) {
        if (hasLines && lines.keySet().removeIf(index -> index * LINE < to && (index + 1) * LINE + OVERLAP > from)) {
            changed();
        }
    }

    private void changed() {
        hasLines = !lines.isEmpty();
    }
}
