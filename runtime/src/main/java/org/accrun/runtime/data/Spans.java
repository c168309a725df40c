package org.accrun.runtime.data;

import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Moves mappings of one allocation into one block, as far apart as on the host, so that one pointer reaches them all. */
public final class Spans {
    private final DeviceMemory memory;

    /** The memory of mappings whose addresses the program has, to which they return after the region. */
    private final Map<Mapping, DeviceCopy> homes = new LinkedHashMap<>();

    Spans(DeviceMemory memory) {
        this.memory = memory;
    }

    /** Joins mappings, which are in ascending order. Returns false if the device has no room for that. */
    public boolean join(List<Mapping> parts, ActivityQueue queue) {
        DeviceCopy first = parts.getFirst().copy;
        if (parts.stream().allMatch(part -> part.shift() == first.shift && part.copy.share == first.share)) {
            return true;
        }
        Section span = parts.getFirst()
                .section()
                .from(parts.getFirst().start(), parts.getLast().end());
        memory.queues().finishAll();
        Optional<DeviceCopy> room = parts.stream()
                .map(part -> part.copy)
                .filter(copy -> copy.cached == null && copy.extent.contains(span.start(), span.end()))
                .findFirst()
                .or(() -> memory.place(List.of(span), queue).stream().findFirst());
        room.ifPresent(copy -> {
            Map<Mapping, DeviceCopy> moves = new LinkedHashMap<>();
            for (Mapping part :
                    parts.stream().filter(each -> !each.copy.equals(copy)).toList()) {
                if ((part.exposed || part.fixed) && homes.putIfAbsent(part, part.copy) == null) {
                    part.copy.holders++;
                }
                moves.put(part, copy);
            }
            move(moves, queue);
        });
        return room.isPresent();
    }

    /** The host address for a device address that a mapping has left for the current region, or else 0. */
    public long hostAddress(long address) {
        for (Map.Entry<Mapping, DeviceCopy> home : homes.entrySet()) {
            long host = address - home.getValue().shift;
            if (home.getKey().contains(host, host + 1)) {
                return host;
            }
        }
        return 0;
    }

    /** Ends a region. */
    public void returnHome(ActivityQueue queue) {
        if (!homes.isEmpty()) {
            Map<Mapping, DeviceCopy> moves = new LinkedHashMap<>(homes);
            homes.clear();
            move(moves, queue);
            moves.values().forEach(home -> home.holders--);
        }
    }

    private void move(Map<Mapping, DeviceCopy> moves, ActivityQueue queue) {
        Map<Mapping, Long> distances = new HashMap<>();
        moves.forEach((mapping, target) -> {
            DeviceCopy old = mapping.copy;
            distances.put(mapping, target.shift - old.shift);
            memory.transfers().within(old, target, mapping.start(), mapping.end(), queue);
            memory.present().remove(mapping);
            mapping.copy = target;
            mapping.passing = mapping.writesThrough = false;
            target.holders++;
            memory.present().add(mapping);
            memory.release(old, queue);
        });
        new Attachments().follow(memory, distances, queue);
        memory.rearrange();
        queue.finish(); // any queue may use them next
    }
}
