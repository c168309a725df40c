package org.accrun.runtime.data;

import org.accrun.runtime.memory.Extent;
import org.accrun.runtime.report.Traffic;
import org.jspecify.annotations.Nullable;

/**
 * The device memory that one pointer of a kernel was found to lead to. It is the guard for that pointer's data: while it
 * holds, a launch neither searches nor copies.
 */
public final class Grant {
    private final DeviceMemory memory;
    private final DeviceCopy copy;
    private final Extent storage;
    private final boolean written;

    /** Where the bytes are, unless a mapping that lasts has them. */
    private final @Nullable CachedCopy cached;

    /** Set for absent data, whose spared copies it counts. */
    private final @Nullable Traffic traffic;

    /** Null for absent data. Each launch that carries out its clauses makes a passing one anew. */
    private @Nullable Mapping mapping;

    /** The present table's additions when nothing else of the storage was last seen to be in it. */
    private long aloneAt = -1;

    private long from;
    private long to;

    private Grant(
            DeviceMemory memory,
            DeviceCopy copy,
            @Nullable Mapping mapping,
            Extent storage,
            boolean written,
            @Nullable Traffic traffic) {
        this.memory = memory;
        this.copy = copy;
        this.mapping = mapping;
        this.cached = mapping == null || mapping.passing ? copy.cached : null;
        this.storage = storage;
        this.written = written;
        this.traffic = traffic;
    }

    /** {@code storage} is the allocation that the mapping lies in. */
    public static Grant ofPresent(DeviceMemory memory, Mapping mapping, Extent storage, boolean written) {
        return new Grant(memory, mapping.copy, mapping, storage, written, null);
    }

    /** {@code copy} is the mapping of a cached copy. */
    public static Grant ofAbsent(DeviceMemory memory, Mapping copy, Extent storage, boolean written, Traffic traffic) {
        return new Grant(memory, copy.copy, null, storage, written, traffic);
    }

    public DeviceCopy copy() {
        return copy;
    }

    /**
     * Whether a kernel could use these host addresses with no more sent first than a few bytes. They are then the ones that it is for.
     *
     * @param alone the kernel may stray from them, so no other mapping may lie in their allocation
     * @param standing the passing mappings that the construct's clauses would have made
     */
    public boolean holds(long start, long end, boolean alone, MappingIndex standing, ActivityQueue queue) {
        from = start;
        to = end;
        if (mapping != null && !(cached == null ? isIntact(mapping) : isMadeAgain(mapping, standing))) {
            return false;
        }
        return (!(alone || mapping == null) || isAlone(standing)) && (cached == null || isValid(cached, queue));
    }

    /** A mapping that shares its memory with a cached copy must part from it before it is written. */
    private boolean isIntact(Mapping lasting) {
        return !lasting.removed
                && !lasting.passing
                && lasting.copy == copy
                && !(written && copy.cached != null && copy.cached.validity.hasAny(from, to));
    }

    private boolean isMadeAgain(Mapping earlier, MappingIndex standing) {
        Mapping now = memory.present().host().containing(earlier.start());
        now = now == null ? standing.containing(earlier.start()) : now;
        if (now == null
                || !now.passing
                || now.copy != copy
                || now.start() != earlier.start()
                || now.end() != earlier.end()) {
            return false;
        }
        mapping = now;
        return now.writesThrough || !written;
    }

    private boolean isValid(CachedCopy bytes, ActivityQueue queue) {
        if (bytes.mapping.removed) {
            return false;
        }
        bytes.lastUse = memory.cache().epoch();
        return bytes.validity.isKept(from, to)
                || bytes.validity.missing(from, to).isEmpty()
                || (written
                        ? mapping == null && memory.residency().lendAgain(bytes, from, to, queue)
                        : bytes.refresh(from, to, memory, queue));
    }

    private boolean isAlone(MappingIndex standing) {
        MappingIndex present = memory.present().host();
        if (aloneAt != present.additions() && hasOthers(present)) {
            return false;
        }
        aloneAt = present.additions();
        return standing.isEmpty() || !hasOthers(standing);
    }

    private boolean hasOthers(MappingIndex index) {
        return (mapping == null ? index.overlapping(storage.start(), storage.end()) : index.beside(mapping, storage))
                != null;
    }

    /** Has the queue wait for other queues' work on the data. */
    public void order(ActivityQueue queue) {
        if (cached != null) {
            memory.queues().order(cached, written, queue);
        } else if (mapping != null) {
            memory.queues().use(mapping, queue);
        }
    }

    /** Notes that the kernel is about to start. */
    public void commit() {
        if (traffic != null) {
            traffic.spared().count((written ? 2 : 1) * (to - from));
        }
        if (written && mapping != null) {
            mapping.written(from, to);
        }
        if (written && cached != null && !cached.validity.isNewer(from, to)) {
            cached.validity.written(from, to);
            cached.traffic = traffic == null ? cached.traffic : traffic;
        }
    }
}
