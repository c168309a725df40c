package org.accrun.runtime.region;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.accrun.compiler.analysis.RowTable;
import org.accrun.compiler.analysis.Shape;
import org.accrun.compiler.analysis.Stride;
import org.accrun.compiler.diagnostic.Notation;
import org.accrun.compiler.ir.Type;
import org.accrun.runtime.data.DeviceCopy;
import org.accrun.runtime.data.Links;
import org.accrun.runtime.data.Mapping;
import org.accrun.runtime.data.MappingIndex;
import org.accrun.runtime.data.Parcels;
import org.accrun.runtime.launch.PointerUse;
import org.accrun.runtime.memory.Extent;
import org.accrun.runtime.memory.HostAccess;
import org.accrun.runtime.memory.HostMemory;
import org.accrun.runtime.memory.ReadablePages;
import org.accrun.runtime.report.Messages;
import org.jspecify.annotations.Nullable;

/**
 * Follows the pointers that a kernel loads, from those that it is given, and finds the places that they lead to. A word is a
 * pointer because the kernel uses it as one. It reads what the device's copies hold for the program, and changes nothing.
 */
final class LinkWalk {
    /** A pointer in data. {@code target} is null if the kernel does not follow it, or it leads to nothing that is known. */
    record Slot(Place holder, long value, @Nullable Place target, Shape shape) {}

    /** The addresses at which one load or store may touch a place. */
    record Scan(Place place, Shape.Field field, Extent extent, Stride addresses) {}

    private record Visit(
            long pointer,
            Shape shape,
            @Nullable List<RowTable> tables,
            List<Place> places,
            Extent reach,
            String name) {}

    private record Seen(long pointer, Shape shape, Extent reach) {}

    /** By their addresses. */
    final Map<Long, Slot> slots = new LinkedHashMap<>();

    /** Those of the accesses that do not load a pointer. */
    final Set<Scan> others = new LinkedHashSet<>();

    /** The places that only loaded pointers lead to. */
    final Map<Object, Place> places = new LinkedHashMap<>();

    /** The shapes by which each place is reached. */
    final Map<Place, Set<Shape>> shapes = new HashMap<>();

    private final RegionContext context;
    private final Set<Seen> seen = new HashSet<>();
    private final Set<Scan> scanned = new HashSet<>();
    private final Map<Extent, List<Mapping>> joined = new HashMap<>();
    private final List<Visit> pending = new ArrayList<>();
    private final Set<String> warned = new HashSet<>();

    LinkWalk(RegionContext context) {
        this.context = context;
    }

    /** {@code pointer} is the host's address for the use's. */
    void start(PointerUse use, long pointer, List<Place> located) {
        Extent reach = new Extent(Reach.low(use), Reach.high(use)).moved(pointer - use.pointer);
        add(new Visit(
                pointer, use.shape.get(), use.tables, located, reach, AbsentData.arrayName(use, context.variables())));
    }

    /** Goes level by level, so that each level's pointers come from the device in few transfers. */
    void run() {
        while (!pending.isEmpty()) {
            List<Visit> level = List.copyOf(pending);
            pending.clear();
            Map<Scan, Visit> scans = new LinkedHashMap<>();
            level.forEach(visit -> addScans(visit, scans));
            Map<Long, Long> onDevice = readMapped(scans.keySet());
            scans.forEach((scan, visit) -> follow(scan, visit, onDevice));
        }
    }

    private void add(Visit visit) {
        visit.places()
                .forEach(place ->
                        shapes.computeIfAbsent(place, _ -> new HashSet<>(2)).add(visit.shape()));
        if (seen.add(new Seen(visit.pointer(), visit.shape(), visit.reach()))) {
            pending.add(visit);
        }
    }

    private void addScans(Visit visit, Map<Scan, Visit> scans) {
        for (Shape.Field field : visit.shape().fields()) {
            long first = visit.pointer() + field.offset().phase();
            long period = field.offset().period();
            for (Place place : field.mayHoldPointer() ? visit.places() : List.<Place>of()) {
                Extent extent = visit.reach().within(place.section.extent());
                extent = period == 0
                        ? extent.within(new Extent(first, first + field.type().bytes()))
                        : extent;
                Scan scan = new Scan(
                        place, field, extent, new Stride(period == 0 ? first : Math.floorMod(first, period), period));
                if (extent.isEmpty()) {
                    continue;
                }
                if (field.target() == null) {
                    others.add(scan);
                } else if (scanned.add(scan)) {
                    scans.put(scan, visit);
                }
            }
        }
    }

    /** The addresses of the whole words that a scan may touch. */
    static LongStream words(Scan scan) {
        Extent extent = scan.extent();
        Stride addresses = scan.addresses();
        if (addresses.period() == 0) {
            return extent.bytes() == Long.BYTES ? LongStream.of(extent.start()) : LongStream.empty();
        }
        boolean even = scan.field().isEven();
        long step = even ? addresses.period() : Long.BYTES;
        long first = extent.start() + Math.floorMod((even ? addresses.phase() : 0) - extent.start(), step);
        return LongStream.iterate(first, address -> address + Long.BYTES <= extent.end(), address -> address + step)
                .filter(address -> even || Math.floorMod(address - addresses.phase(), addresses.period()) == 0);
    }

    /** The words of mappings that no link tells. A cached copy's are the host's. */
    private Map<Long, Long> readMapped(Set<Scan> scans) {
        Parcels reads = new Parcels(context.memory());
        Map<Mapping, List<Scan>> unknown = new HashMap<>();
        for (Scan scan : scans) {
            if (isOnHost(scan)) {
                context.memory()
                        .residency()
                        .beforeHost(
                                HostAccess.READ,
                                scan.extent().start(),
                                scan.extent().end());
                context.memory()
                        .queues()
                        .settleHost(scan.extent().start(), scan.extent().end());
                continue;
            }
            Mapping mapping = scan.place().mapping(context);
            if (context.mayChangeUnseen(mapping)
                    || words(scan).anyMatch(address -> mapping.copy().link(address) == null)) {
                reads.add(mapping, scan.extent(), Parcels.ELSEWHERE, null);
                unknown.computeIfAbsent(mapping, _ -> new ArrayList<>()).add(scan);
            }
        }
        Map<Long, Long> words = new HashMap<>();
        reads.inspect(
                context.queue(),
                (parcel, image) -> unknown.getOrDefault(parcel.mapping(), List.of()).stream()
                        .filter(scan -> scan.extent().start() == parcel.start()
                                && scan.extent().end() == parcel.end())
                        .flatMapToLong(LinkWalk::words)
                        .forEach(address -> words.put(address, HostMemory.word(image + address - parcel.start()))));
        return words;
    }

    private boolean isOnHost(Scan scan) {
        return scan.place().isCached()
                || scan.place()
                        .mapping(context)
                        .mirrorsHost(scan.extent().start(), scan.extent().end());
    }

    private void follow(Scan scan, Visit visit, Map<Long, Long> onDevice) {
        Shape shape = Objects.requireNonNull(scan.field().target());
        boolean onHost = isOnHost(scan);
        words(scan)
                .filter(address -> !isData(address - visit.pointer(), scan.field(), visit.shape()))
                .forEach(address -> {
                    long value = onHost
                            ? HostMemory.word(address)
                            : valueIn(scan.place().mapping(context), address, onDevice.get(address));
                    List<RowTable> tables = visit.tables();
                    RowTable table = tables == null
                            ? null
                            : tables.stream()
                                    .filter(each -> each.holds(address - visit.pointer()))
                                    .findFirst()
                                    .orElse(null);
                    boolean followed = value != 0 && !shape.fields().isEmpty() && (tables == null || table != null);
                    Place target = followed ? reach(value, shape, table, visit.name()) : null;
                    slots.merge(
                            address,
                            new Slot(scan.place(), value, target, shape),
                            (first, second) -> first.target() == null ? second : first);
                });
    }

    /** A subscript of an array of pointers in a struct does not lead to the members that the kernel uses as numbers. */
    private static boolean isData(long offset, Shape.Field pointers, Shape shape) {
        long period = pointers.offset().period();
        return period != 0
                && shape.fields().stream()
                        .anyMatch(field -> !field.type().isPointer()
                                && field.target() == null
                                && field.type() != Type.I64
                                && (field.offset().period() == 0
                                        || field.offset().period() > period)
                                && field.offset().meets(field.type().bytes(), Stride.of(offset), Long.BYTES));
    }

    private long valueIn(Mapping holder, long address, @Nullable Long word) {
        DeviceCopy.Link link = holder.copy().link(address);
        if (link != null && (word == null || word == link.device())) {
            return link.host();
        }
        new Links(context.memory()).note(holder, address, null);
        return Objects.requireNonNull(word);
    }

    /** Visits what a pointer leads to. Returns the place to translate it for, or null if it needs no translation. */
    private @Nullable Place reach(long value, Shape shape, @Nullable RowTable table, String name) {
        Mapping own = context.memory().atDeviceAddress(value);
        Extent offsets = table != null && table.touched().bounded()
                ? new Extent(table.touched().low(), table.touched().high())
                : new Extent(shape.low(), shape.high());
        long first = Math.clamp(shape.firstOffset(), offsets.start(), Math.max(offsets.start(), offsets.end() - 1));
        own = own == null ? context.memory().atDeviceAddress(value + first) : own;
        own = own == null ? context.memory().present().device().through(value) : own;
        long pointer = own == null ? value : value - own.shift();
        Extent reach = offsets.moved(pointer);
        List<Place> found = own != null
                ? List.of(mapped(own, reach))
                : pointer + first < ReadablePages.PAGE
                        ? List.of()
                        : locate(pointer, pointer + first, reach, shape, name);
        boolean written = table == null ? shape.writes() : table.written();
        found.forEach(place -> place.written |= written);
        if (own != null && !own.isExposed()) {
            ScatteredObjects.requireMembers(pointer, shape, List.of(own), storageOf(own), context);
        }
        add(new Visit(pointer, shape, table == null ? null : table.inner(), found, reach, name));
        return own != null || found.isEmpty() ? null : found.getFirst();
    }

    private List<Place> locate(long pointer, long anchor, Extent reach, Shape shape, String name) {
        MappingIndex present = context.memory().present().host();
        Extent storage = context.variables().storageOf(anchor);
        Mapping meant = present.through(pointer) instanceof Mapping named
                        && named.section().base() == pointer
                        && !reach.within(named.section().extent()).isEmpty()
                ? named
                : present.containing(anchor);
        Extent next = meant != null || (storage != null && (anchor == storage.start() || reach.end() <= storage.end()))
                ? null
                : AbsentData.following(anchor, context);
        next = next != null && next.start() < reach.end() ? next : null;
        meant = meant == null && next != null && storage == null ? present.containing(next.start()) : meant;
        if (meant != null) {
            Extent whole = storageOf(meant);
            Extent possible = reach.within(whole);
            List<Mapping> parts = meant.contains(possible.start(), possible.end())
                    ? List.of(meant)
                    : joined.computeIfAbsent(possible, _ -> Sections.joined(possible, name, context));
            ScatteredObjects.requireMembers(pointer, shape, parts, whole, context);
            return parts.stream().map(part -> mapped(part, reach)).toList();
        }
        List<Place> found = new ArrayList<>(1);
        for (Extent block : Stream.of(storage, next).filter(Objects::nonNull).toList()) {
            long inside = Math.max(anchor, block.start());
            if (present.containing(inside) == null) {
                if (present.overlapping(block.start(), block.end()) instanceof Mapping part) {
                    ScatteredObjects.requireMembers(pointer, shape, List.of(part), block, context);
                }
                found.add(absent(block.within(present.gapAround(inside)), reach, name));
            }
        }
        // A pointer may lie near the end of one block and mean the next, so the two keep their distance.
        if (found.size() == 2) {
            Extent other = found.getLast().section.extent();
            found.getFirst().beside = found.getFirst().beside == null ? other : other.with(found.getFirst().beside);
        }
        return found;
    }

    private Extent storageOf(Mapping mapping) {
        return Objects.requireNonNullElse(
                context.variables().storageOf(mapping.start()),
                mapping.section().extent());
    }

    private Place mapped(Mapping mapping, Extent reach) {
        Extent part = reach.within(mapping.section().extent());
        Place place = places.computeIfAbsent(
                mapping,
                _ -> new Place(
                        mapping.section().from(part.start(), Math.max(part.start(), part.end())),
                        storageOf(mapping),
                        mapping));
        if (!part.isEmpty()) {
            place.extend(part);
        }
        return place;
    }

    private Place absent(Extent storage, Extent reach, String name) {
        Extent part = reach.within(storage);
        Place place = places.computeIfAbsent(storage, _ -> {
            // flang gives an array without elements one byte.
            boolean empty = storage.bytes() == 1 && Notation.of(context.region().position()) == Notation.FORTRAN;
            if (!empty && !context.program().allocations().isManaged(storage.start())) {
                warn(name);
            }
            return new Place(context.section("what " + name + " points to", part, part.start(), 0), storage, null);
        });
        place.linked = true;
        place.extend(part);
        return place;
    }

    private void warn(String name) {
        Messages messages = context.program().messages();
        if (warned.add(name) && messages.isFirstAbout(context.region().position(), "what " + name + " points to")) {
            messages.beyondSpecification(
                    context.region().position(),
                    name,
                    name
                            + " holds pointers to data that is not present; accrun follows them, but other compilers need a clause for each"
                            + (Notation.of(context.region().position()) == Notation.FORTRAN
                                    ? " component"
                                    : ", such as copy(" + name + "[0:n][0:m]) or copy(" + name + "[i].member[0:m])"));
        }
    }
}
