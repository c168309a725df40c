package org.accrun.runtime.region;

import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import org.accrun.runtime.data.Cache;
import org.accrun.runtime.data.Needs;
import org.accrun.runtime.launch.PointerUse;
import org.accrun.runtime.replay.Recording;
import org.jspecify.annotations.Nullable;

/** Puts the data of one kernel on the device, and keeps what it has found of linked data for later launches. It is reused. */
final class KernelData {
    /** Enough for arrays that change roles from step to step. */
    private static final int KEPT_WALKS = 6;

    /** One of the kernel's pointers, as the host's address, with the places that it leads to. */
    record Root(PointerUse use, long pointer, List<Place> places) {}

    private record Kept(List<Object> key, LinkedData data) {}

    /** By the uses of a nest, which last as long as the nest does on one device. */
    private final IdentityHashMap<List<PointerUse>, List<Kept>> walks = new IdentityHashMap<>();

    private @Nullable Needs needs;
    private @Nullable LinkedData linked;
    private @Nullable LinkedData unread;

    /** Afterwards each place has its copy. Returns the places that only pointers in data lead to. */
    List<Place> provide(List<PointerUse> uses, List<Root> roots, RegionContext context) {
        List<Place> own = roots.stream().flatMap(root -> root.places().stream()).toList();
        linked = null;
        cover(own, List.of(), context);
        boolean follows = (!uses.isEmpty() && uses.getFirst().movesPointers)
                || own.stream().anyMatch(place -> place.mapping(context).copy().hasLinks());
        if (!follows) {
            provide(own, false, context);
            return List.of();
        }
        List<Kept> kept = walks.computeIfAbsent(uses, _ -> new ArrayList<>());
        List<Object> key = key(roots);
        kept.removeIf(each -> !each.data().isCurrent());
        for (Kept each : kept) {
            if (each.key().equals(key) && each.data().needs.isIntact()) {
                each.data().needs.provide(context.queue());
                provide(own, true, context);
                linked = each.data().isCurrent() ? each.data() : null;
            }
        }
        LinkedData data = linked;
        if (data == null) {
            data = walk(roots, own, context);
            kept.addFirst(new Kept(key, data));
            kept.subList(Math.min(KEPT_WALKS, kept.size()), kept.size()).clear();
        }
        linked = data;
        data.needs.order(context.queue());
        if (context.recording() instanceof Recording recording) {
            recording.reliance().on(data.needs);
            recording.reliance().onCondition(data::isCurrent);
        }
        if (data.storesPointers()) {
            context.spoilRecording();
        }
        return data.places;
    }

    /** For a device on which the program's pointers hold as they are. */
    List<Place> provideUnlinked(List<Root> roots, RegionContext context) {
        provide(roots.stream().flatMap(root -> root.places().stream()).toList(), false, context);
        return List.of();
    }

    private LinkedData walk(List<Root> roots, List<Place> own, RegionContext context) {
        LinkWalk walk = new LinkWalk(context);
        roots.forEach(root -> walk.start(root.use(), root.pointer(), root.places()));
        walk.run();
        LinkedData data = new LinkedData(walk, context);
        cover(own, data.places, context);
        data.places.forEach(place -> place.addTo(data.needs, true, context));
        data.needs.provide(context.queue());
        provide(own, true, context);
        data.translate(own, context);
        return data;
    }

    /** A copy that moves does so before any is used. Linked data goes into one block. */
    private static void cover(List<Place> own, List<Place> others, RegionContext context) {
        Cache cache = context.memory().cache();
        own.forEach(place -> place.prepare(context));
        others.forEach(place -> place.prepare(context));
        for (Place place : own) {
            if (place.isCached()) {
                cache.cover(List.of(place.request(context)), context.queue());
            }
        }
        if (!others.isEmpty()) {
            cache.cover(
                    others.stream()
                            .filter(Place::isCached)
                            .map(place -> place.request(context))
                            .toList(),
                    context.queue());
        }
    }

    private void provide(List<Place> own, boolean followed, RegionContext context) {
        Needs direct = new Needs(context.memory());
        own.forEach(place -> place.addTo(direct, followed, context));
        direct.order(context.queue());
        direct.provide(context.queue());
        needs = direct;
    }

    private static List<Object> key(List<Root> roots) {
        List<Object> key = new ArrayList<>();
        for (Root root : roots) {
            key.addAll(List.of(root.pointer(), root.use().shape.get()));
            root.places().forEach(place -> key.add(place.section.extent()));
        }
        return key;
    }

    /** Notes that the kernel is about to be queued. */
    void commit(RegionContext context) {
        if (needs != null) {
            needs.commit();
            if (context.recording() instanceof Recording recording) {
                recording.reliance().on(needs);
            }
        }
        if (linked != null) {
            linked.needs.commit();
            unread = linked.storesPointers() ? linked : null;
        }
    }

    /** Takes in the pointers that the last kernel has stored. */
    void settle(RegionContext context) {
        LinkedData data = unread;
        unread = null;
        if (data != null) {
            data.readBack(context);
        }
    }

    /** What {@link Launch#linkage} answers. */
    long linkage(RegionContext context) {
        return linked != null && linked.isCurrent() ? context.memory().linkage() : -1;
    }

    /** The program's pointer for one that a kernel has computed. */
    long toHost(long word, RegionContext context) {
        return linked != null ? linked.toHost(word) : LinkedData.toHost(word, Set.of(), context.memory());
    }

    void forget() {
        needs = null;
        linked = null;
        unread = null;
    }
}
