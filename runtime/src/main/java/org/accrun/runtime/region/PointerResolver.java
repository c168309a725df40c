package org.accrun.runtime.region;

import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Objects;
import org.accrun.runtime.data.Mapping;
import org.accrun.runtime.launch.PointerUse;
import org.accrun.runtime.memory.Extent;
import org.accrun.runtime.memory.HostAccess;
import org.accrun.runtime.memory.HostWatch;
import org.jspecify.annotations.Nullable;

/** Finds the device memory for the pointers of each kernel of one execution of a region. It is reused. */
final class PointerResolver {
    private final PrivateCopies privates = new PrivateCopies();
    private final PointerSearch search = new PointerSearch(privates);

    /** By the uses of a nest, which last as long as the nest does on one device. */
    private final IdentityHashMap<List<PointerUse>, KernelPointers> kernels = new IdentityHashMap<>();

    private final List<KernelData.Root> roots = new ArrayList<>();
    private @Nullable KernelPointers current;
    private final KernelData data = new KernelData();

    /** A kernel of the region has been queued. */
    private boolean started;

    /** The last kernel follows pointers in memory that only a library knows. */
    private boolean roams;

    PrivateCopies privates() {
        return privates;
    }

    /** Whether the use leads where it has led before, to data that is ready. */
    boolean isKnown(List<PointerUse> uses, int which, RegionContext context) {
        return pointersOf(uses).recall(which, context) != null;
    }

    private KernelPointers pointersOf(List<PointerUse> uses) {
        KernelPointers pointers = kernels.get(uses);
        if (pointers == null) {
            pointers = new KernelPointers(uses);
            kernels.put(uses, pointers);
        }
        return pointers;
    }

    void resolve(List<PointerUse> uses, RegionContext context) {
        data.settle(context);
        KernelPointers pointers = pointersOf(uses);
        current = pointers;
        roams = false;
        if (!recall(pointers, context) || !data.recall(pointers, context)) {
            do {
                search(pointers, context);
            } while (dropDisturbed(pointers, context));
        }
        answer(pointers, context);
    }

    /** Returns whether all pointers are known. */
    private boolean recall(KernelPointers pointers, RegionContext context) {
        boolean all = true;
        for (int i = 0; i < pointers.known.length; i++) {
            PointerUse use = pointers.uses.get(i);
            pointers.known[i] = null;
            pointers.located[i] = null;
            if (Reach.isEmpty(use)) {
                continue;
            }
            if (!privates.covers(Reach.anchor(use))) {
                LoanCheck.check(use, context);
            }
            if (privates.copyFor(use, context) != null) {
                all = false;
            } else if (context.isShared()) {
                reclaim(use, context);
            } else {
                pointers.known[i] = pointers.recall(i, context);
                all &= pointers.known[i] != null;
            }
        }
        return all;
    }

    /** Finds the data of the other pointers, and of those that lead on to more, and puts it on the device. */
    private void search(KernelPointers pointers, RegionContext context) {
        roots.clear();
        for (int i = 0; i < pointers.known.length; i++) {
            PointerUse use = pointers.uses.get(i);
            if (pointers.known[i] instanceof KnownPointer known
                    && (KernelPointers.isLinked(use, known.grant.copy()) || !known.holds(use, context))) {
                pointers.known[i] = null;
            }
            if (pointers.known[i] != null
                    || Reach.isEmpty(use)
                    || (context.isShared() && privates.copyFor(use, context) == null)) {
                continue;
            }
            if (use.movesPointers || privates.copyFor(use, context) == null) {
                context.clauses().require(context);
            }
            KernelData.Root root = search.locate(use, hostAddress(use.pointer, context), context);
            pointers.located[i] = root;
            if (root == null) {
                Reach.answerUnchanged(use, null);
                roams |= use.movesPointers && use.pointer != 0;
            } else {
                roots.add(root);
                checkAliases(root.places(), context);
            }
        }
        if (context.isShared()) {
            data.provideUnlinked(roots, context);
        } else {
            data.provide(pointers, roots, context);
        }
    }

    /** Providing one pointer's data may have moved another's. Returns whether it has. */
    private static boolean dropDisturbed(KernelPointers pointers, RegionContext context) {
        boolean any = false;
        for (int i = 0; i < pointers.known.length; i++) {
            if (pointers.known[i] instanceof KnownPointer known && !known.holds(pointers.uses.get(i), context)) {
                pointers.known[i] = null;
                any = true;
            }
        }
        return any;
    }

    private void answer(KernelPointers pointers, RegionContext context) {
        checkAliases(data.linkedPlaces(), context);
        Translation translation = null;
        for (int i = 0; i < pointers.known.length; i++) {
            PointerUse use = pointers.uses.get(i);
            if (pointers.known[i] instanceof KnownPointer known) {
                checkAliases(known.from, known.to, use.written, context);
                known.answer(use);
                known.grant.order(context.queue());
            } else if (pointers.located[i] instanceof KernelData.Root root) {
                PointerSearch.answer(root, context);
                if (privates.existing(root.places().getFirst().section.start()) == null
                        && hostAddress(use.pointer, context) == use.pointer) {
                    pointers.remember(i, root, context);
                }
            } else if (Reach.isEmpty(use)) {
                Reach.answerUnchanged(use, null);
                translation = use.addressMatters ? translate(use, translation, pointers, context) : translation;
            }
        }
    }

    /** A pointer that is only compared needs no data, but is translated if it has some. Returns what has done that. */
    private @Nullable Translation translate(
            PointerUse use, @Nullable Translation earlier, KernelPointers pointers, RegionContext context) {
        long pointer = hostAddress(use.pointer, context);
        Mapping copy = privates.copyFor(use, context);
        Translation translation = earlier;
        if (copy == null && !context.isShared() && pointer != 0) {
            translation = translation == null ? new Translation(places(pointers), context) : translation;
            copy = translation.copyFor(pointer, _ -> false);
        }
        use.deviceAddress = copy == null ? pointer : pointer + copy.shift();
        return translation;
    }

    private List<Place> places(KernelPointers pointers) {
        List<Place> places = new ArrayList<>();
        for (int i = 0; i < pointers.known.length; i++) {
            KernelData.Root root = pointers.known[i] instanceof KnownPointer known ? known.root : pointers.located[i];
            places.addAll(root == null ? List.of() : root.places());
        }
        places.addAll(data.linkedPlaces());
        return places;
    }

    private void checkAliases(List<Place> places, RegionContext context) {
        for (int i = 0; context.variables().aliases().hasCandidates() && i < places.size(); i++) {
            Place place = places.get(i);
            checkAliases(place.section.start(), place.section.end(), place.written, context);
        }
    }

    void checkAliases(long from, long to, boolean written, RegionContext context) {
        context.variables().aliases().check(from, to, written, started, context);
    }

    void starting(RegionContext context) {
        started = true;
        for (int i = 0; current != null && i < current.known.length; i++) {
            if (current.known[i] instanceof KnownPointer known) {
                known.grant.commit();
            }
        }
        data.commit(current == null ? List.of() : current.uses, context);
        if (roams) {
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
        current = null;
        data.forget();
        privates.free(context);
        context.memory().spans().returnHome(context.queue());
        context.memory().residency().settle(context.queue());
    }

    /** A device that shares the host's memory counts as the host. */
    private void reclaim(PointerUse use, RegionContext context) {
        Extent storage = use.bounded ? null : context.variables().storageOf(use.pointer);
        Reach.answerUnchanged(use, storage);
        Extent reach = use.bounded ? new Extent(Reach.low(use), Reach.high(use)) : storage;
        HostWatch watch = context.program().allocations().watch();
        if (reach == null || use.movesPointers) {
            watch.surrender();
        } else {
            watch.before(use.written ? HostAccess.WRITE : HostAccess.READ, reach.start(), reach.end());
        }
        if (reach != null && context.variables().aliases().hasCandidates()) {
            // A bound may lie outside the array, as that of a[i % 8] does.
            reach = Objects.requireNonNullElse(Reach.possible(use, context.variables()), reach);
            checkAliases(reach.start(), reach.end(), use.written, context);
            if (use.movesPointers) {
                SharedLinks.check(use, reach, this, context);
            }
        }
    }
}
