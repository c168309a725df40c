package org.accrun.runtime.region;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.accrun.runtime.data.Mapping;
import org.accrun.runtime.device.DeviceKind;
import org.accrun.runtime.directive.Clause;
import org.accrun.runtime.launch.PointerUse;
import org.accrun.runtime.memory.Extent;
import org.jspecify.annotations.Nullable;

/** Finds what a pointer leads to that has not led there before: private storage, device memory, present or absent data. */
final class PointerSearch {
    private final PrivateCopies privates;

    PointerSearch(PrivateCopies privates) {
        this.privates = privates;
    }

    /** Returns null if it leads to memory that the runtime does not know. {@code pointer} is the use's as the program has it. */
    KernelData.@Nullable Root locate(PointerUse use, long pointer, RegionContext context) {
        long given = use.pointer;
        use.pointer = pointer;
        try {
            return locate(use, context);
        } finally {
            use.pointer = given;
        }
    }

    private KernelData.@Nullable Root locate(PointerUse use, RegionContext context) {
        if (privates.copyFor(use, context) instanceof Mapping own) {
            return root(use, use.pointer, List.of(own), context);
        }
        if (onDevice(use, context) instanceof Mapping mapping) {
            return root(use, use.pointer - mapping.shift(), List.of(mapping), context);
        }
        List<Mapping> parts = Sections.of(use, context);
        if (!parts.isEmpty()) {
            if (use.movesPointers && !use.bounded) {
                ScatteredObjects.requireMembers(
                        use.pointer, use.shape.get(), parts, storageOf(parts.getFirst(), context), context);
            }
            return root(use, use.pointer, parts, context);
        }
        Place place = context.variables().hasClause(Clause.DEVICEPTR, use.pointer)
                        && context.memory().device().info().kind() == DeviceKind.CUDA
                        && !context.program().allocations().isManaged(use.pointer)
                ? null
                : AbsentData.locate(use, context);
        if (place == null) {
            return null;
        }
        place.written = use.written;
        return new KernelData.Root(use, use.pointer, List.of(place));
    }

    /** The memory that a device address leads into. */
    private @Nullable Mapping onDevice(PointerUse use, RegionContext context) {
        Mapping mapping = context.memory().atDeviceAddress(Reach.anchor(use));
        mapping = mapping == null ? context.memory().atDeviceAddress(use.pointer) : mapping;
        mapping = mapping == null ? context.memory().present().device().through(use.pointer) : mapping;
        return mapping == null ? privates.onDevice(use.pointer) : mapping;
    }

    private static KernelData.Root root(PointerUse use, long pointer, List<Mapping> parts, RegionContext context) {
        long shift = use.pointer - pointer;
        Sections.requireInside(use, parts, shift, context);
        Extent reach = new Extent(Reach.low(use), Reach.high(use)).moved(-shift);
        List<Place> places = new ArrayList<>(parts.size());
        for (Mapping part : parts) {
            Extent extent = reach.within(part.section().extent());
            places.add(new Place(
                    part.section().from(extent.start(), Math.max(extent.start(), extent.end())),
                    storageOf(part, context),
                    part));
            places.getLast().written = use.written;
        }
        return new KernelData.Root(use, pointer, places);
    }

    private static Extent storageOf(Mapping mapping, RegionContext context) {
        return Objects.requireNonNullElse(
                context.variables().storageOf(mapping.start()),
                mapping.section().extent());
    }

    /** Fills in the answers of a use whose places have their copies. */
    static void answer(KernelData.Root root, RegionContext context) {
        Place first = root.places().getFirst();
        Mapping mapping = first.mapping(context);
        root.use().deviceAddress = root.pointer() + mapping.shift();
        root.use().blockStart = (first.isCached() ? first.section.start() : mapping.start()) + mapping.shift();
        root.use().blockEnd = (first.isCached()
                        ? first.section.end()
                        : root.places().getLast().mapping(context).end())
                + mapping.shift();
    }
}
