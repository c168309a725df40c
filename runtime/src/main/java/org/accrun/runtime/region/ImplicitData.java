package org.accrun.runtime.region;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.TreeMap;
import org.accrun.compiler.diagnostic.Failure;
import org.accrun.runtime.data.ActivityQueue;
import org.accrun.runtime.data.Mapping;
import org.accrun.runtime.data.PresentTable;
import org.accrun.runtime.data.Section;
import org.accrun.runtime.data.Transfers;
import org.accrun.runtime.memory.Extent;
import org.accrun.runtime.memory.HostMemory;
import org.accrun.runtime.memory.Libc;
import org.accrun.runtime.report.Tally;
import org.accrun.runtime.report.Traffic;
import org.jspecify.annotations.Nullable;

/**
 * The copies that one execution of a region makes of data that is not present. They are its own, outside the present
 * table. The needs of a kernel are gathered first, so that those that overlap get one copy.
 */
final class ImplicitData {
    /** How far a copy can be trusted to hold only what the program lets the region write. */
    enum Care {
        /** What the kernels may have written goes back. */
        PLAIN,
        /** Pointers led to it, or it holds such pointers: it may be constant, and device addresses in it must not reach the host. */
        FOLLOWED,
        /** Its ends are a guess, so it may take in memory that others use: only the bytes that changed go back. */
        GUESSED
    }

    private static final int MANY = 8;

    /** What the allocator keeps between two blocks. */
    private static final int MAX_GAP = 32;

    /** A larger block is worth a transfer of its own. */
    private static final int MAX_JOINED_BLOCK = 1 << 16;

    private static final class Copy {
        Section section;
        Care care;

        @Nullable
        Mapping mapping;

        @Nullable
        MemorySegment original;

        @Nullable
        Extent written;

        Copy(Section section, Care care) {
            this.section = section;
            this.care = care;
        }
    }

    private final NavigableMap<Long, Copy> copies = new TreeMap<>();
    private final List<Copy> unmade = new ArrayList<>();
    private final PresentTable table = new PresentTable();
    private boolean readsHostLater;

    PresentTable table() {
        return table;
    }

    /** Asks for a copy of the section, which {@link #make} will make. A smaller copy from an earlier kernel goes back first. */
    void need(Section section, Care care, RegionContext context) {
        Section merged = section;
        Care most = care;
        for (Copy other; (other = lastOverlapping(section)) != null; ) {
            if (other.section.start() <= section.start()
                    && section.end() <= other.section.end()
                    && (care != Care.GUESSED || other.mapping == null || other.care == care)) {
                other.care = other.care.compareTo(care) > 0 ? other.care : care;
                return;
            }
            copyBack(other, context);
            discard(other, context);
            merged = other.section.from(
                    Math.min(merged.start(), other.section.start()), Math.max(merged.end(), other.section.end()));
            most = other.care.compareTo(most) > 0 ? other.care : most;
        }
        Copy copy = new Copy(merged, most);
        copies.put(merged.start(), copy);
        unmade.add(copy);
    }

    void make(RegionContext context) {
        if (unmade.size() >= MANY) {
            joinNeighbours(context);
        }
        for (int i = 0; i < unmade.size(); i++) {
            Copy copy = unmade.get(i);
            Section section = copy.section;
            if (copies.get(section.start()) == copy) {
                context.memory().queues().settleHost(section.start(), section.end());
                if (copy.care == Care.GUESSED) {
                    copy.original = Arena.ofAuto()
                            .allocate(section.bytes())
                            .copyFrom(HostMemory.at(section.start(), section.bytes()));
                }
                copy.mapping = context.copy(section, true);
                readsHostLater |= !Transfers.takesAtOnce(section.bytes());
                table.add(copy.mapping);
            }
        }
        unmade.clear();
    }

    /** The rows of a matrix or the nodes of a list mostly lie side by side, and one transfer takes them all. */
    private void joinNeighbours(RegionContext context) {
        Copy first = null;
        for (Copy copy : List.copyOf(copies.values())) {
            if (copy.mapping != null || copy.care == Care.PLAIN) {
                first = null;
            } else if (first != null
                    && copy.section.bytes() <= MAX_JOINED_BLOCK
                    && copy.section.start() - first.section.end() <= MAX_GAP
                    && context.memory().present().host().overlapping(first.section.end() - 1, copy.section.start())
                            == null) {
                copies.remove(copy.section.start());
                first.section = first.section.from(first.section.start(), copy.section.end());
                first.care = Care.GUESSED;
            } else {
                first = copy.section.bytes() <= MAX_JOINED_BLOCK ? copy : null;
            }
        }
    }

    /** Notes that the copy of these host addresses, or of those among them that lie in the mapping, may change. */
    void written(Mapping mapping, long from, long to) {
        Copy copy = Objects.requireNonNull(copies.get(mapping.start()));
        Extent part = new Extent(from, to).within(new Extent(mapping.start(), mapping.end()));
        if (!part.isEmpty()) {
            copy.written = copy.written == null ? part : copy.written.with(part);
        }
    }

    /** Notes that a kernel follows pointers, and so may write all that they lead to. */
    void followedAreWritten() {
        for (Copy copy : copies.values()) {
            if (copy.care != Care.PLAIN) {
                copy.written = new Extent(copy.section.start(), copy.section.end());
            }
        }
    }

    /** The host address for a device address in a copy, or just past one; any other value as it is. */
    long toHost(long value) {
        Mapping mapping = table.device().containing(value);
        mapping = mapping == null ? table.device().containing(value - 1) : mapping;
        return mapping == null ? value : value - mapping.shift();
    }

    /** Copies back what was written. The program never asked for these copies, so none is left running. */
    void copyBack(RegionContext context) {
        if (!copies.isEmpty()) {
            for (Copy copy : copies.values()) {
                copyBack(copy, context);
            }
            if (readsHostLater) {
                context.queue().finish();
            }
        }
    }

    void free(RegionContext context) {
        while (!copies.isEmpty()) {
            discard(copies.firstEntry().getValue(), context);
        }
        unmade.clear();
        readsHostLater = false;
    }

    private @Nullable Copy lastOverlapping(Section section) {
        Map.Entry<Long, Copy> below = copies.lowerEntry(section.end());
        return below != null && below.getValue().section.end() > section.start() ? below.getValue() : null;
    }

    private void discard(Copy copy, RegionContext context) {
        copies.remove(copy.section.start());
        if (copy.mapping != null) {
            table.remove(copy.mapping);
            context.memory().free(copy.mapping, context.queue());
        }
    }

    private void copyBack(Copy copy, RegionContext context) {
        Mapping mapping = copy.mapping;
        Extent part = copy.written;
        if (mapping == null || part == null) {
            return;
        }
        ActivityQueue queue = context.queue();
        Traffic traffic = context.region().traffic(copy.section.name());
        queue.finish();
        if (copy.care == Care.PLAIN) {
            context.memory().transfers().toHost(mapping, part.start(), part.end(), queue, traffic);
            queue.finish();
            return;
        }
        Tally outer = queue.charge(traffic.toHost());
        traffic.toHost().count(part.bytes());
        long address = Libc.malloc(part.bytes());
        if (address == 0) {
            throw Failure.machine("out of host memory while copying back " + copy.section);
        }
        try {
            queue.submit().copyToHost(address, part.start() + mapping.shift(), part.bytes());
            queue.finish();
            merge(copy, part, HostMemory.at(address, part.bytes()));
        } finally {
            Libc.free(address);
            queue.charge(outer);
        }
    }

    /** Writes the bytes that the device changed. */
    private void merge(Copy copy, Extent part, MemorySegment now) {
        MemorySegment host = HostMemory.at(part.start(), part.bytes());
        MemorySegment before =
                copy.original == null ? host : copy.original.asSlice(part.start() - copy.section.start(), part.bytes());
        long first = now.mismatch(before);
        if (first < 0) {
            return;
        }
        for (long offset = -part.start() & 7; offset + 8 <= part.bytes(); offset += 8) {
            long word = now.get(ValueLayout.JAVA_LONG_UNALIGNED, offset);
            if (PointerGraph.isPlausible(word) && word != before.get(ValueLayout.JAVA_LONG_UNALIGNED, offset)) {
                now.set(ValueLayout.JAVA_LONG_UNALIGNED, offset, toHost(word));
            }
        }
        if (copy.original == null) {
            host.copyFrom(now);
            return;
        }
        for (long offset = Math.max(0, first - 7); offset < part.bytes(); offset++) {
            byte value = now.get(ValueLayout.JAVA_BYTE, offset);
            if (value != before.get(ValueLayout.JAVA_BYTE, offset)) {
                host.set(ValueLayout.JAVA_BYTE, offset, value);
            }
        }
    }
}
