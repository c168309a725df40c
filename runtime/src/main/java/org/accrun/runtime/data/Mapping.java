package org.accrun.runtime.data;

import java.util.ArrayList;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** A section of host memory and its copy on a device. */
public final class Mapping {
    /** A pointer in the device's copy that leads to the device's copy of its target. */
    static final class Attachment {
        final Mapping target;
        final long deviceValue;
        int count;

        Attachment(Mapping target, long deviceValue) {
            this.target = target;
            this.deviceValue = deviceValue;
        }
    }

    private final Section section;
    private final long deviceStart;

    /** Null where the program owns the device memory, as after {@code acc_map_data}. */
    final MemoryPool.@Nullable Block block;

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

    /** It holds no host pointer. A copy to the device clears this. */
    public boolean pointerFree;

    /** The {@link Transfers#layoutVersion} at which no host pointer could be reached from it. */
    public long closedAtVersion = -1;

    Mapping(Section section, long deviceStart, MemoryPool.@Nullable Block block) {
        this.section = section;
        this.deviceStart = deviceStart;
        this.block = block;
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
        return deviceStart;
    }

    /** What to add to a host address to get the device's. */
    public long shift() {
        return deviceStart - section.start();
    }

    public boolean contains(long from, long to) {
        return start() <= from && to <= end();
    }

    /** Whether the device's copy of this address lies in a pointer that is attached. */
    public boolean isAttached(long address) {
        return attachments.containsKey(address & -8);
    }

    public boolean isExposed() {
        return exposed;
    }

    public boolean hasAttachments() {
        return !attachments.isEmpty();
    }

    public List<Mapping> attachedTargets() {
        List<Mapping> targets = new ArrayList<>();
        for (Attachment attachment : attachments.values()) {
            if (!attachment.target.removed) {
                targets.add(attachment.target);
            }
        }
        return targets;
    }

    /** Notes that a kernel may write the device's copy of these host addresses. */
    public void written(long from, long to) {
        shadow.forget(Math.max(from, start()) - start(), Math.min(to, end()) - start());
    }

    public boolean isReferenced() {
        return structuredCount > 0 || dynamicCount > 0 || block == null;
    }
}
