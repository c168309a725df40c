package org.accrun.runtime.region;

import java.util.ArrayList;
import java.util.List;
import org.accrun.runtime.data.Cache;
import org.accrun.runtime.data.Needs;
import org.accrun.runtime.launch.PointerUse;
import org.jspecify.annotations.Nullable;

/** Puts the data of one kernel on the device. It is reused. */
final class KernelData {
    /** One of the kernel's pointers, as the host's address, with the places that it leads to. */
    record Root(PointerUse use, long pointer, List<Place> places) {}

    private @Nullable Needs needs;
    private @Nullable LinkedData linked;
    private @Nullable LinkedData unread;

    /** The places that only pointers in data lead to. */
    List<Place> linkedPlaces() {
        return linked == null ? List.of() : linked.places;
    }

    /** For a kernel whose own pointers are all known: returns whether what they lead on to is on the device too. */
    boolean recall(KernelPointers pointers, RegionContext context) {
        needs = null;
        pointers.beginWalk();
        for (int i = 0; i < pointers.known.length; i++) {
            PointerUse use = pointers.uses.get(i);
            if (pointers.known[i] instanceof KnownPointer known && KernelPointers.isLinked(use, known.grant.copy())) {
                pointers.walkFrom(use, known.hostPointer(use), known.from, known.to);
            }
        }
        linked = pointers.walksFromAny() ? pointers.walk() : null;
        if (linked == null || !linked.needs.hold(context.queue())) {
            return !pointers.walksFromAny();
        }
        linked.needs.order(context.queue());
        return true;
    }

    /** Afterwards each place has its copy. The roots are all that are linked, and may be more. */
    void provide(KernelPointers pointers, List<Root> roots, RegionContext context) {
        List<Place> own = placesOf(roots);
        linked = null;
        cover(own, List.of(), context);
        List<Root> followed = new ArrayList<>();
        pointers.beginWalk();
        for (Root root : roots) {
            if (root.places().stream()
                    .anyMatch(place -> KernelPointers.isLinked(
                            root.use(), place.mapping(context).copy()))) {
                followed.add(root);
                pointers.walkFrom(
                        root.use(),
                        root.pointer(),
                        root.places().getFirst().section.start(),
                        root.places().getLast().section.end());
            }
        }
        if (followed.isEmpty()) {
            provide(own, List.of(), context);
            return;
        }
        LinkedData data = pointers.walk();
        if (data != null && data.needs.isIntact()) {
            data.needs.provide(context.queue());
            provide(own, placesOf(followed), context);
        }
        if (data == null || !data.needs.isIntact() || !data.isCurrent()) {
            data = walk(followed, own, context);
            pointers.rememberWalk(data);
        }
        linked = data;
        data.needs.order(context.queue());
    }

    private static List<Place> placesOf(List<Root> roots) {
        List<Place> places = new ArrayList<>();
        roots.forEach(root -> places.addAll(root.places()));
        return places;
    }

    /** For a device on which the program's pointers hold as they are. */
    void provideUnlinked(List<Root> roots, RegionContext context) {
        needs = null;
        if (!roots.isEmpty()) {
            provide(placesOf(roots), List.of(), context);
        }
    }

    private LinkedData walk(List<Root> roots, List<Place> own, RegionContext context) {
        LinkWalk walk = new LinkWalk(context);
        roots.forEach(root -> walk.start(root.use(), root.pointer(), root.places()));
        walk.run();
        LinkedData data = new LinkedData(walk, context);
        cover(own, data.places, context);
        data.places.forEach(place -> place.addTo(data.needs, true, context));
        data.needs.provide(context.queue());
        provide(own, placesOf(roots), context);
        data.translate(placesOf(roots), context);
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

    private void provide(List<Place> own, List<Place> followed, RegionContext context) {
        Needs direct = new Needs(context.memory());
        own.forEach(place -> place.addTo(direct, followed.contains(place), context));
        direct.order(context.queue());
        direct.provide(context.queue());
        needs = direct;
    }

    /** Notes that the kernel is about to be queued. */
    void commit(List<PointerUse> uses, RegionContext context) {
        if (needs != null) {
            needs.commit();
        }
        if (linked != null) {
            linked.needs.commit();
            unread = linked.storesPointers(uses, context) ? linked : null;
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
        return linked != null ? linked.toHost(word) : LinkedData.toHost(word, _ -> false, context.memory());
    }

    void forget() {
        needs = null;
        linked = null;
        unread = null;
    }
}
