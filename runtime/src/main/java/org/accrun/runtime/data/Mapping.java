package org.accrun.runtime.data;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.accrun.runtime.memory.Extent;
import org.jspecify.annotations.Nullable;

/** A section of host memory and its copy on a device. */
public final class Mapping {
    /** A pointer in the device's copy that leads to the device's copy of its target. */
    static final class Attachment {
        final Mapping target;

        /** The words after the pointer that have been sent with it, by their distance. */
        final Map<Integer, Long> bounds = new HashMap<>();

        long deviceValue;
        int count;

        Attachment(Mapping target, long deviceValue) {
            this.target = target;
            this.deviceValue = deviceValue;
        }
    }

    private final Section section;
    /** It changes when the mapping is moved beside others. */
    DeviceCopy copy;

    final Shadow shadow = new Shadow();

    /** By the host address of the pointer. */
    final NavigableMap<Long, Attachment> attachments = new TreeMap<>();

    long structuredCount;
    long dynamicCount;

    /** The directive execution that made it, all of whose clauses may fill it. */
    long birth;

    boolean removed;

    /** The program has its device address, so code that the runtime does not see may write it. */
    boolean exposed;

    /** A bit for each activity queue that may hold work on it. */
    long queues;

    /** A kernel has stored its device address, so it cannot move for good. */
    boolean fixed;

    /** How its bytes may stay on the device when it ends. */
    @Nullable
    Terms terms;

    /** It lies in a cached copy for the length of one region, which no host code sees. */
    boolean passing;

    /** It is passing and will be copied out, so what a kernel writes in it is the host's new value. */
    boolean writesThrough;

    Mapping(Section section, DeviceCopy copy) {
        this.section = section;
        this.copy = copy;
        copy.holders++;
    }

    public DeviceCopy copy() {
        return copy;
    }

    public Section section() {
        return section;
    }

    public long start() {
        return section.start();
    }

    public long end() {
        return section.end();
    }

    public long deviceStart() {
        return start() + copy.shift;
    }

    /** What to add to a host address to get the device's. */
    public long shift() {
        return copy.shift;
    }

    public boolean contains(long from, long to) {
        return start() <= from && to <= end();
    }

    /** The runs of these host addresses between the pointers that are attached. */
    List<Extent> unattached(long from, long to) {
        List<Extent> runs = new ArrayList<>(1);
        long start = from;
        for (long pointer :
                attachments.subMap(from - Long.BYTES, false, to, false).keySet()) {
            runs.add(new Extent(start, pointer));
            start = pointer + Long.BYTES;
        }
        runs.add(new Extent(start, to));
        runs.removeIf(Extent::isEmpty);
        return runs;
    }

    /** Whether the device's copy of this address lies in a pointer that is attached. */
    public boolean isAttached(long address) {
        return attachments.containsKey(address & -8);
    }

    /** Notes that a kernel stores its device address. */
    public void fix() {
        fixed = true;
    }

    /** Whether the host's memory has the same bytes there, and will for the rest of the region. */
    public boolean mirrorsHost(long from, long to) {
        return passing
                && copy.cached instanceof CachedCopy cached
                && cached.validity.missing(from, to).isEmpty()
                && !cached.validity.hasNewer(from, to);
    }

    public boolean isExposed() {
        return exposed;
    }

    public boolean hasAttachments() {
        return !attachments.isEmpty();
    }

    /** Notes that a kernel may write the device's copy of these host addresses. */
    public void written(long from, long to) {
        shadow.forget(Math.max(from, start()) - start(), Math.min(to, end()) - start());
    }

    public boolean isReferenced() {
        return structuredCount > 0 || dynamicCount > 0 || copy.share == null;
    }
}
