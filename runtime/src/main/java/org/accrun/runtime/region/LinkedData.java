package org.accrun.runtime.region;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.accrun.compiler.analysis.Shape;
import org.accrun.compiler.analysis.Stride;
import org.accrun.compiler.ir.Type;
import org.accrun.runtime.data.DeviceCopy;
import org.accrun.runtime.data.DeviceMemory;
import org.accrun.runtime.data.Links;
import org.accrun.runtime.data.Mapping;
import org.accrun.runtime.data.Needs;
import org.accrun.runtime.data.Parcels;
import org.accrun.runtime.launch.PointerUse;
import org.accrun.runtime.memory.Extent;
import org.accrun.runtime.memory.HostMemory;

/**
 * The data that one kernel reaches through pointers in data, with those pointers translated on the device. They stay so, and
 * this serves later launches too, until one of them or of their targets changes.
 */
final class LinkedData {
    final Needs needs;
    final List<Place> places;

    private final LinkWalk walk;
    private final DeviceMemory memory;
    private final Map<Long, Long> hostPointers = new HashMap<>();
    private final Set<Mapping> translatedTargets = new HashSet<>();

    /** The stores after which the device may hold other pointers. */
    private final List<LinkWalk.Scan> stores = new ArrayList<>();

    /** Those that matter only if one of the kernel's own pointers is to stay the program's when it is stored. */
    private final List<LinkWalk.Scan> otherStores = new ArrayList<>();

    /** What such pointers lead to in the launch in hand. */
    private Set<Mapping> ownTargets = Set.of();

    private boolean lasting = true;
    private long linkage;
    private long additions = -1;

    LinkedData(LinkWalk walk, RegionContext context) {
        this.walk = walk;
        this.memory = context.memory();
        this.needs = new Needs(memory);
        this.places = List.copyOf(walk.places.values());
    }

    /** Translates the pointers, once all data is on the device. {@code roots} are the places of the kernel's own pointers. */
    void translate(List<Place> roots, RegionContext context) {
        List<Place> all = Stream.concat(roots.stream(), places.stream()).toList();
        Translation idle = new Translation(all, context);
        Links links = new Links(memory);
        walk.slots.forEach((address, slot) -> {
            Mapping holder = slot.holder().mapping(context);
            Mapping target = slot.target() != null
                    ? slot.target().mapping(context)
                    : idle.copyFor(
                            slot.value(),
                            place -> !Collections.disjoint(
                                    slot.shape().compared(), walk.shapes.getOrDefault(place, Set.of())));
            if (target != null) {
                links.lead(holder, address, slot.value(), target);
                hostPointers.put(slot.value() + target.shift(), slot.value());
                translatedTargets.add(target);
            } else {
                links.translate(holder, address, slot.value(), slot.value());
            }
            lasting &= !context.mayChangeUnseen(holder);
        });
        boolean temporary = !hostPointers.isEmpty();
        for (Place place : all) {
            if (walk.shapes.getOrDefault(place, Set.of()).stream().anyMatch(Shape::isKept)) {
                temporary |= place.isCached();
                if (!place.isCached() && !translatedTargets.contains(place.mapping(context))) {
                    place.mapping(context).fix();
                }
            }
            // Another variable may come to lie there.
            lasting &= !place.linked || context.program().allocations().ownBlock(place.storage.start()) != null;
        }
        for (LinkWalk.Scan scan : walk.others) {
            clearWay(scan, temporary, links, context);
        }
        links.flush(context.queue());
        linkage = memory.linkage();
        additions = idle.missed ? memory.present().host().additions() : -1;
    }

    /** Sees to the pointers that the kernel may read as numbers, or write over. */
    private void clearWay(LinkWalk.Scan scan, boolean temporary, Links links, RegionContext context) {
        Mapping holder = scan.place().mapping(context);
        boolean changes = scan.field().storesAddress() && temporary;
        for (long address : List.copyOf(
                holder.copy().links(scan.extent().start(), scan.extent().end()).keySet())) {
            if (!scan.addresses().meets(scan.field().type().bytes(), Stride.of(address), Long.BYTES)) {
                continue;
            }
            if (walk.slots.containsKey(address)) {
                changes |= scan.field().writes();
            } else if (scan.field().writes()
                    || (holder.copy().link(address) instanceof DeviceCopy.Link(long host, long device)
                            && host != device)) {
                links.restore(holder, address);
            }
        }
        if (changes) {
            stores.add(scan);
        } else if (scan.field().storesAddress()) {
            otherStores.add(scan);
        }
    }

    /** Whether the pointers are still as it left them. */
    boolean isCurrent() {
        return lasting
                && linkage == memory.linkage()
                && (additions < 0 || additions == memory.present().host().additions());
    }

    /** Whether the kernel that is about to start, with these pointers, may store some that are not the program's. */
    boolean storesPointers(List<PointerUse> uses, RegionContext context) {
        if (stores.isEmpty() && otherStores.isEmpty()) {
            return false;
        }
        // What a pointer without a clause leads to is the host's own data, in which a device address is of no use.
        boolean forHost = Stream.concat(stores.stream(), otherStores.stream())
                .anyMatch(scan -> scan.place().isCached()
                        && context.variables().containing(scan.extent().start()) < 0);
        ownTargets = new HashSet<>();
        for (PointerUse use : uses) {
            if (memory.present().host().through(use.pointer) instanceof Mapping target
                    && (forHost || !context.variables().leadsInto(target.section()))) {
                ownTargets.add(target);
            }
        }
        return !stores.isEmpty() || !ownTargets.isEmpty();
    }

    /** After the kernel: finds what the words that it may have stored are to the program. */
    void readBack(RegionContext context) {
        Parcels reads = new Parcels(memory);
        Map<List<Object>, List<LinkWalk.Scan>> scans = new HashMap<>();
        for (LinkWalk.Scan scan :
                Stream.concat(stores.stream(), otherStores.stream()).toList()) {
            Mapping holder = scan.place().mapping(context);
            // A store of bytes may change part of a word.
            Extent words = scan.field().type() == Type.I8
                    ? new Extent(scan.extent().start() & -8, (scan.extent().end() + 7) & -8)
                            .within(scan.place().section.extent())
                    : scan.extent();
            scans.computeIfAbsent(List.of(holder, words), _ -> {
                        reads.add(holder, words, Parcels.ELSEWHERE, null);
                        return new ArrayList<>();
                    })
                    .add(
                            scan.field().type() == Type.I8
                                    ? new LinkWalk.Scan(scan.place(), scan.field(), words, new Stride(0, Long.BYTES))
                                    : scan);
        }
        Links links = new Links(memory);
        reads.inspect(
                context.queue(),
                (parcel, image) ->
                        scans
                                .getOrDefault(
                                        List.of(parcel.mapping(), new Extent(parcel.start(), parcel.end())), List.of())
                                .stream()
                                .flatMapToLong(LinkWalk::words)
                                .forEach(address -> {
                                    long word = HostMemory.word(image + address - parcel.start());
                                    if (!(parcel.mapping().copy().link(address) instanceof DeviceCopy.Link old
                                            && old.device() == word)) {
                                        long host = toHost(word);
                                        links.note(
                                                parcel.mapping(),
                                                address,
                                                host == word ? null : new DeviceCopy.Link(host, word));
                                    }
                                }));
    }

    /** The program's pointer for one that the kernel has computed. The address of present data stays the device's. */
    long toHost(long word) {
        return hostPointers.get(word) instanceof Long host
                ? host
                : toHost(word, target -> translatedTargets.contains(target) || ownTargets.contains(target), memory);
    }

    static long toHost(long word, Predicate<Mapping> isTranslated, DeviceMemory memory) {
        for (long address : new long[] {word, word - 1}) {
            if (memory.present().device().containing(address) instanceof Mapping mapping) {
                return isTranslated.test(mapping) ? word - mapping.shift() : word;
            } else if (memory.cache().atDeviceAddress(address) instanceof Mapping copy) {
                return word - copy.shift();
            }
        }
        return word;
    }
}
