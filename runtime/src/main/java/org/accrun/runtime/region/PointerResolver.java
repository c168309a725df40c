package org.accrun.runtime.region;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.accrun.runtime.data.Mapping;
import org.accrun.runtime.device.DeviceKind;
import org.accrun.runtime.directive.Clause;
import org.accrun.runtime.launch.PointerUse;
import org.accrun.runtime.memory.Extent;
import org.accrun.runtime.memory.HostAccess;
import org.accrun.runtime.memory.HostWatch;
import org.accrun.runtime.replay.Recording;
import org.jspecify.annotations.Nullable;

/** Finds the device memory for the pointers of each kernel of one execution of a region. It is reused. */
final class PointerResolver {
    private final PrivateCopies privates = new PrivateCopies();
    private final Aliases aliases = new Aliases();
    private final KernelData data = new KernelData();

    /** A kernel of the region has been queued. */
    private boolean started;

    /** The last kernel follows pointers in memory that only a library knows. */
    private boolean roams;

    PrivateCopies privates() {
        return privates;
    }

    Aliases aliases() {
        return aliases;
    }

    void resolve(List<PointerUse> uses, RegionContext context) {
        data.settle(context);
        List<KernelData.Root> roots = new ArrayList<>(uses.size());
        roams = false;
        for (int i = 0; i < uses.size(); i++) {
            PointerUse use = uses.get(i);
            if (!privates.covers(Reach.anchor(use))) {
                LoanCheck.check(use, context);
            }
            KernelData.Root root =
                    Reach.isEmpty(use) ? null : context.isShared() ? locateShared(use, context) : locate(use, context);
            if (root != null) {
                roots.add(root);
                checkAliases(root.places(), context);
            }
        }
        List<Place> linked =
                context.isShared() ? data.provideUnlinked(roots, context) : data.provide(uses, roots, context);
        checkAliases(linked, context);
        roots.forEach(root -> answer(root, context));
        answerUntouched(uses, roots, linked, context);
    }

    private void checkAliases(List<Place> places, RegionContext context) {
        for (int i = 0; aliases.hasCandidates() && i < places.size(); i++) {
            Place place = places.get(i);
            checkAliases(place.section.start(), place.section.end(), place.written, context);
        }
    }

    void checkAliases(long from, long to, boolean written, RegionContext context) {
        aliases.check(from, to, written, started, context);
    }

    void starting(RegionContext context) {
        started = true;
        data.commit(context);
        if (roams) {
            context.spoilRecording();
            context.memory().transfers().writtenAnywhere();
            context.memory().queues().useAll(context.queue());
        }
    }

    long linkage(RegionContext context) {
        return roams ? -1 : data.linkage(context);
    }

    /** The mapping that a kernel would reach at a host address. */
    @Nullable
    Mapping copyAt(long address, RegionContext context) {
        data.settle(context);
        return privates.covers(address) || context.isShared()
                ? privates.existing(address)
                : context.memory().present().host().containing(address);
    }

    /** The mapping at a device address. */
    @Nullable
    Mapping atDeviceAddress(long address, RegionContext context) {
        Mapping mapping = context.memory().atDeviceAddress(address);
        return mapping == null ? privates.onDevice(address) : mapping;
    }

    /** The host's address for a device address that will not outlast the region; any other value as it is. */
    long hostAddress(long address, RegionContext context) {
        if (context.isShared()) {
            return address;
        }
        long moved = context.memory().spans().hostAddress(address);
        return moved != 0 ? moved : started ? data.toHost(address, context) : address;
    }

    /** One copy may hold several of the host's allocations, and one allocation may be on the device only in part. */
    @Nullable
    Extent storageAt(long deviceAddress, RegionContext context) {
        if (context.isShared()) {
            return context.variables().storageOf(deviceAddress);
        }
        Mapping mapping = atDeviceAddress(deviceAddress, context);
        mapping = mapping == null ? context.memory().cache().atDeviceAddress(deviceAddress) : mapping;
        if (mapping == null) {
            return null;
        }
        Extent storage = context.variables().storageOf(deviceAddress - mapping.shift());
        return (storage == null
                        ? mapping.section().extent()
                        : mapping.section().extent().within(storage))
                .moved(mapping.shift());
    }

    /** Ends the region, after it has run. */
    void copyBack(RegionContext context) {
        data.settle(context);
    }

    void free(RegionContext context) {
        started = false;
        data.forget();
        privates.free(context);
        context.memory().spans().returnHome(context.queue());
        context.memory().residency().settle(context.queue());
    }

    /** A device that shares the host's memory counts as the host. */
    private KernelData.@Nullable Root locateShared(PointerUse use, RegionContext context) {
        if (privates.copyFor(use, context) instanceof Mapping own) {
            return root(use, use.pointer, List.of(own), context);
        }
        Extent storage = use.bounded ? null : context.variables().storageOf(use.pointer);
        Reach.answerUnchanged(use, storage);
        Extent reach = use.bounded ? new Extent(Reach.low(use), Reach.high(use)) : storage;
        HostWatch watch = context.program().allocations().watch();
        HostAccess access = use.written ? HostAccess.WRITE : HostAccess.READ;
        Runnable reclaim = reach == null || use.movesPointers
                ? watch::surrender
                : () -> watch.before(access, reach.start(), reach.end());
        reclaim.run();
        if (reach != null) {
            checkAliases(reach.start(), reach.end(), use.written, context);
        }
        if (context.recording() instanceof Recording recording) {
            recording.reliance().onCondition(() -> {
                reclaim.run();
                return true;
            });
            if (!use.bounded) {
                recording.reliance().onAllocations();
            }
        }
        return null;
    }

    /** Returns null, with the use answered, if it leads to memory that the runtime does not know. */
    private KernelData.@Nullable Root locate(PointerUse use, RegionContext context) {
        long given = use.pointer;
        use.pointer = hostAddress(given, context);
        try {
            KernelData.Root root = locateOnHost(use, context);
            if (root == null) {
                Reach.answerUnchanged(use, null);
                roams |= use.movesPointers && use.pointer != 0;
            }
            return root;
        } finally {
            use.pointer = given;
        }
    }

    private KernelData.@Nullable Root locateOnHost(PointerUse use, RegionContext context) {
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
            context.spoilRecording();
            return null;
        }
        place.written = use.written;
        if (context.recording() instanceof Recording recording) {
            relyOnExtent(use, place, recording, context);
        }
        return new KernelData.Root(use, use.pointer, List.of(place));
    }

    /** The extent of absent data may have come from its allocation, and from the sections beside it. */
    private static void relyOnExtent(PointerUse use, Place place, Recording recording, RegionContext context) {
        HostProgram program = context.program();
        long anchor = place.section.start();
        Extent storage = program.storageOf(anchor);
        recording.reliance().onAbsence(place.storage.start(), place.storage.end());
        if (place.guessed
                || context.memory().present().host().overlapping(place.storage.start(), place.storage.end()) != null) {
            recording.spoil();
        } else if (use.variable < 0 && program.allocations().ownBlock(anchor) == null) {
            recording.reliance().onCondition(() -> Objects.equals(storage, program.storageOf(anchor)));
        }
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

    private static void answer(KernelData.Root root, RegionContext context) {
        Place first = root.places().getFirst();
        Mapping mapping = first.mapping(context);
        root.use().deviceAddress = root.pointer() + mapping.shift();
        root.use().blockStart = (first.isCached() ? first.section.start() : mapping.start()) + mapping.shift();
        root.use().blockEnd = (first.isCached()
                        ? first.section.end()
                        : root.places().getLast().mapping(context).end())
                + mapping.shift();
    }

    /** A pointer that is only compared needs no data, but is translated if it has some. */
    private void answerUntouched(
            List<PointerUse> uses, List<KernelData.Root> roots, List<Place> linked, RegionContext context) {
        Translation translation = null;
        for (int i = 0; i < uses.size(); i++) {
            PointerUse use = uses.get(i);
            if (!Reach.isEmpty(use)) {
                continue;
            }
            Reach.answerUnchanged(use, null);
            long pointer = hostAddress(use.pointer, context);
            Mapping copy = privates.copyFor(use, context);
            if (copy == null && !context.isShared()) {
                translation = translation != null
                        ? translation
                        : new Translation(
                                Stream.concat(roots.stream().flatMap(root -> root.places().stream()), linked.stream())
                                        .toList(),
                                context);
                copy = translation.copyFor(pointer, _ -> false);
            }
            use.deviceAddress = copy == null ? pointer : pointer + copy.shift();
            if (context.recording() instanceof Recording recording) {
                Mapping found = copy;
                if (found == null) {
                    recording.reliance().onAbsence(pointer - 1, pointer + 1);
                } else {
                    recording.reliance().onCondition(found::isInUse);
                }
            }
        }
    }
}
