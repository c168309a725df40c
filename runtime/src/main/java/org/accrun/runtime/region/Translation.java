package org.accrun.runtime.region;

import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.Predicate;
import org.accrun.runtime.data.Mapping;
import org.accrun.runtime.data.MappingIndex;
import org.accrun.runtime.memory.Extent;
import org.accrun.runtime.memory.ReadablePages;
import org.jspecify.annotations.Nullable;

/** Gives device addresses to pointers that a kernel only compares or passes on, in step with those that it follows. */
final class Translation {
    private final NavigableMap<Long, List<Place>> byStorage = new TreeMap<>();
    private final RegionContext context;

    /** Some pointer has stayed the host's, which a new mapping would change. */
    boolean missed;

    Translation(Collection<Place> places, RegionContext context) {
        this.context = context;
        places.forEach(place -> byStorage
                .computeIfAbsent(place.storage.start(), _ -> new ArrayList<>(1))
                .add(place));
    }

    /**
     * The copy that the pointer belongs with, if the device has any of its allocation. It may lie just past that.
     *
     * @param compared tells the places whose pointers it is compared with
     */
    @Nullable
    Mapping copyFor(long pointer, Predicate<Place> compared) {
        Place best = null;
        int bestRank = 0;
        for (long address : new long[] {pointer, pointer - 1}) {
            Map.Entry<Long, List<Place>> below = byStorage.floorEntry(address);
            for (Place place : below == null ? List.<Place>of() : below.getValue()) {
                int rank = address >= place.storage.end()
                        ? 0
                        : (compared.test(place) ? 4 : 0)
                                + (place.section.extent().contains(address, address + 1) ? 3 : 1);
                best = rank > bestRank ? place : best;
                bestRank = Math.max(rank, bestRank);
            }
        }
        MappingIndex present = context.memory().present().host();
        Mapping mapping = bestRank >= 3 ? null : present.through(pointer);
        if (mapping == null && best != null) {
            return best.mapping(context);
        }
        mapping = mapping == null ? present.containing(pointer - 1) : mapping;
        if (mapping == null && !present.isEmpty() && pointer >= ReadablePages.PAGE) {
            Extent storage = context.variables().storageOf(pointer);
            storage = storage == null ? context.variables().storageOf(pointer - 1) : storage;
            mapping = storage == null ? null : present.overlapping(storage.start(), storage.end());
        }
        missed |= mapping == null
                && pointer >= ReadablePages.PAGE
                && context.memory().atDeviceAddress(pointer) == null;
        return mapping;
    }
}
