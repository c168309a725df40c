package org.accrun.runtime.data;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The attach and detach actions of one directive. Neighbouring pointers, such as the rows of a matrix, go to the device in one copy. */
final class Attachments {
    private final List<Long> values = new ArrayList<>();
    private @Nullable Mapping owner;
    private long first;

    /** It has changed a pointer on the device since this was cleared. */
    boolean stored;

    /** Returns whether the pointer at the host address {@code holder} is present, and so was attached. The rest of its {@code bytes} are a Fortran array's bounds, which go with it. */
    boolean attach(DeviceMemory memory, long holder, long bytes, Mapping target, ActivityQueue queue) {
        Mapping mapping = memory.present().host().containing(holder);
        if (mapping == null || !mapping.contains(holder, holder + bytes)) {
            return false;
        }
        long deviceValue = memory.watch().word(holder) + target.shift();
        Mapping.Attachment attachment = mapping.attachments.get(holder);
        if (attachment == null || attachment.target != target || attachment.deviceValue != deviceValue) {
            attachment = new Mapping.Attachment(target, deviceValue);
            mapping.attachments.put(holder, attachment);
            store(memory, mapping, holder, deviceValue, queue);
        }
        for (int word = 1; word < bytes / Long.BYTES; word++) {
            long value = memory.watch().word(holder + (long) word * Long.BYTES);
            if (!Objects.equals(attachment.bounds.put(word, value), value)) {
                store(memory, mapping, holder + (long) word * Long.BYTES, value, queue);
            }
        }
        attachment.count++;
        return true;
    }

    /** A Fortran array that is empty or not allocated has nothing to be attached to, but the device must learn its bounds. */
    void describeEmpty(DeviceMemory memory, long holder, long bytes, ActivityQueue queue) {
        if (memory.present().host().containing(holder) instanceof Mapping mapping
                && mapping.contains(holder, holder + bytes)) {
            mapping.attachments.remove(holder);
            for (long word = holder; word < holder + bytes; word += Long.BYTES) {
                store(memory, mapping, word, memory.watch().word(word), queue);
            }
        }
    }

    void detach(DeviceMemory memory, long holder, boolean finalize, ActivityQueue queue) {
        Mapping mapping = memory.present().host().containing(holder);
        Mapping.Attachment attachment = mapping == null ? null : mapping.attachments.get(holder);
        if (mapping != null && attachment != null && (--attachment.count == 0 || finalize)) {
            mapping.attachments.remove(holder);

            store(memory, mapping, holder, memory.watch().word(holder), queue);
        }
    }

    /** Makes the pointers that are attached to mappings which have moved lead there again. */
    void follow(DeviceMemory memory, Map<Mapping, Long> distances, ActivityQueue queue) {
        for (Mapping mapping : memory.present().host().all()) {
            mapping.attachments.forEach((holder, attachment) -> {
                if (distances.get(attachment.target) instanceof Long distance) {
                    attachment.deviceValue += distance;
                    store(memory, mapping, holder, attachment.deviceValue, queue);
                }
            });
        }
        flush(memory, queue);
    }

    void flush(DeviceMemory memory, ActivityQueue queue) {
        if (owner != null) {
            memory.transfers().storePointers(owner, first, values, queue);
            owner = null;
            values.clear();
        }
    }

    private void store(DeviceMemory memory, Mapping mapping, long holder, long value, ActivityQueue queue) {
        if (mapping != owner || holder != first + 8L * values.size()) {
            flush(memory, queue);
            owner = mapping;
            first = holder;
        }
        values.add(value);
        stored = true;
    }
}
