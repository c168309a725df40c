package org.accrun.runtime.data;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.Predicate;
import org.accrun.runtime.directive.Clause;
import org.accrun.runtime.directive.Directive;
import org.accrun.runtime.directive.Pieces;
import org.accrun.runtime.directive.Row;
import org.accrun.runtime.directive.Site;
import org.accrun.runtime.memory.Extent;
import org.jspecify.annotations.Nullable;

/**
 * Carries out the data clauses of one directive on a device with its own memory, and remembers what a construct must
 * undo at its end. The clauses of a directive act together: their order does not matter.
 */
public final class DataActions implements Pieces.Sink {

    private final List<Piece> pieces = new ArrayList<>();
    private final Attachments attachments = new Attachments();

    /** The host's pointers that the sections lead through. */
    private final List<Extent> tables = new ArrayList<>();

    private int count;
    private @Nullable Directive current;
    private Predicate<Long> managed = _ -> false;

    /** The entry of a construct, or {@code enter data}. */
    public void enter(Directive directive, DeviceMemory memory, ActivityQueue queue) {
        enter(directive, 0, memory, queue);
    }

    /** {@code skipped} has a bit for each of the first variables that is left out. */
    public void enter(Directive directive, long skipped, DeviceMemory memory, ActivityQueue queue) {
        boolean structured = directive.site().kind() != Site.Kind.ENTER_DATA;
        long birth = memory.nextDirective();
        attachments.stored = false;
        collect(directive, skipped, memory);
        Parcels uploads = new Parcels(memory);
        createAbsent(memory, directive.site().isCompute(), uploads, queue, birth);
        for (int i = 0; i < count; i++) {
            Piece piece = pieces.get(i);
            Mapping mapping = piece.mapping;
            if (mapping == null) {
                countEmpty(piece, memory, 1);
                continue;
            }
            if (piece.isCounted() && structured) {
                mapping.structuredCount++;
            } else if (piece.isCounted()) {
                mapping.dynamicCount++;
            }
            if (piece.row.has(Row.Modifier.ZERO) && mapping.birth == birth && piece.isCopied()) {
                memory.transfers().zero(mapping, piece.start, piece.end(), queue);
            }
        }
        for (int i = 0; i < count; i++) {
            fill(pieces.get(i), memory, uploads, queue, birth);
        }
        uploads.send(queue);
        attachAll(memory, queue);
    }

    /** The end of the construct that was entered last. */
    public void leave(DeviceMemory memory, ActivityQueue queue) {
        for (int i = 0; i < count; i++) {
            Piece piece = pieces.get(i);
            if (piece.attached) {
                attachments.detach(memory, piece.holder, false, queue);
            }
            if (piece.mapping != null && piece.isCounted()) {
                piece.mapping.structuredCount--;
            }
            countEmpty(piece, memory, -1);
        }
        release(memory, queue);
    }

    /** {@code exit data}, which does nothing with data that is absent. */
    public void exit(Directive directive, DeviceMemory memory, ActivityQueue queue) {
        boolean finalize = directive.site().has(Clause.FINALIZE);
        collect(directive, memory);
        for (int i = 0; i < count; i++) {
            Piece piece = pieces.get(i);
            Mapping mapping = lookUp(piece, memory);
            countEmpty(piece, memory, -1);
            if (piece.holder != 0) {
                attachments.detach(memory, piece.holder, finalize, queue);
            }
            if (mapping != null && piece.isCounted()) {
                mapping.dynamicCount = finalize ? 0 : Math.max(0, mapping.dynamicCount - 1);
            }
        }
        release(memory, queue);
    }

    public void update(Directive directive, DeviceMemory memory, ActivityQueue queue) {
        collect(directive, memory);
        Parcels uploads = new Parcels(memory);
        Parcels downloads = new Parcels(memory);
        for (int i = 0; i < count; i++) {
            Piece piece = pieces.get(i);
            if (!piece.isCopied()) {
                continue;
            }
            Mapping mapping = lookUp(piece, memory);
            if (mapping == null) {
                if (!directive.site().has(Clause.IF_PRESENT)) {
                    throw DataErrors.notPresent(piece.section());
                }
            } else if (piece.clause() == Clause.UPDATE_SELF) {
                uploads.send(queue);
                memory.transfers().toHost(mapping, piece.extent(), piece.row.traffic(), downloads);
            } else {
                downloads.receive(queue);
                memory.transfers().toDevice(mapping, piece.extent(), piece.row.traffic(), uploads, queue);
            }
        }
        uploads.send(queue);
        downloads.receive(queue);
    }

    /**
     * A {@code declare} at file scope, which is never left, and which may name a variable that another has named. A variable
     * starts with the host's value, as its initialiser suggests.
     */
    void declare(Directive directive, DeviceMemory memory, ActivityQueue queue) {
        collect(directive, memory);
        Parcels uploads = new Parcels(memory);
        createAbsent(memory, false, uploads, queue, 0);
        for (Piece piece : pieces.subList(0, count)) {
            Mapping mapping = piece.mapping;
            if (mapping != null
                    && piece.bytes > 0
                    && (mapping.structuredCount++ == 0 || piece.clause().copiesIn())
                    && !piece.filled) {
                memory.transfers().toDevice(mapping, piece.extent(), piece.row.traffic(), uploads, queue);
            }
        }
        uploads.send(queue);
        attachAll(memory, queue);
    }

    /** Whether the construct that was entered last has attached a pointer that its end will detach. */
    public boolean storesPointers() {
        return attachments.stored;
    }

    /** Notes what the clauses of the construct that was entered last have found. */
    public void describe(StandingClauses found) {
        pieces.subList(0, count).forEach(found::add);
        tables.forEach(found::addTable);
    }

    /** A section of no elements takes no memory, but {@code present} finds its pointer. */
    private static void countEmpty(Piece piece, DeviceMemory memory, int change) {
        if (piece.bytes == 0 && piece.base != 0 && piece.elementBytes > 0 && creates(piece)) {
            memory.emptySections.compute(
                    piece.base,
                    (_, count) ->
                            (count == null ? 0 : count) + change > 0 ? (count == null ? 0 : count) + change : null);
        }
    }

    /** The mapping that a clause of the construct reached through this pointer. */
    public @Nullable Mapping through(long pointer) {
        // The rows of a large matrix of pointers are left to the present table, which finds them faster.
        for (int i = 0; i < Math.min(count, 64); i++) {
            Piece piece = pieces.get(i);
            if (piece.base == pointer && piece.mapping != null && !piece.mapping.removed) {
                return piece.mapping;
            }
        }
        return null;
    }

    @Override
    public void piece(Row row, Pieces.Role role, long start, long bytes, long base, long elementBytes, long holder) {
        if (role == Pieces.Role.POINTERS && bytes > 0) {
            tables.add(new Extent(start, start + bytes));
        }
        if (managed.test(bytes == 0 ? base : start)) {
            return;
        }
        if (count == pieces.size()) {
            pieces.add(new Piece(Objects.requireNonNull(current), row));
        }
        Piece piece = pieces.get(count++);
        piece.row = row;
        piece.directive = Objects.requireNonNull(current);
        piece.role = role;
        piece.start = start;
        piece.bytes = bytes;
        piece.base = base;
        piece.elementBytes = elementBytes;
        piece.holder = holder;
        piece.mapping = null;
        piece.attached = false;
        piece.filled = false;
    }

    private void collect(Directive directive, DeviceMemory memory) {
        collect(directive, 0, memory);
    }

    private void collect(Directive directive, long skipped, DeviceMemory memory) {
        managed = memory.allocations()::isManaged;
        tables.clear();
        current = directive;
        count = 0;
        List<Row> rows = directive.site().variables();
        for (int i = 0; i < rows.size(); i++) {
            Row row = rows.get(i);
            if (i < Long.SIZE && (skipped >> i & 1) != 0) {
                continue;
            }
            switch (row.clause()) {
                // A reduction's variable is copied like any other that has no clause, when a kernel needs it.
                case DEVICEPTR, LINK, PRIVATE, FIRSTPRIVATE, REDUCTION -> {}
                case ATTACH, DETACH -> {
                    long target = directive.word(directive.address(row));
                    piece(row, Pieces.Role.DATA, target, 0, target, 0, directive.address(row));
                }
                case PRESENT -> collectPresent(directive, row, memory);
                case DELETE, COPYOUT -> collectRemoved(directive, row, memory);
                default -> Pieces.of(directive, row, this);
            }
        }
    }

    /** People write {@code present(p)} for what {@code p} points to. */
    private void collectPresent(Directive directive, Row row, DeviceMemory memory) {
        MappingIndex present = memory.present().host();
        if (row.dimensions() > 0 || !directive.isPointer(row) || present.containing(directive.address(row)) != null) {
            Pieces.of(directive, row, this);
            return;
        }
        long pointer = directive.base(row);
        Mapping target = present.through(pointer);
        boolean empty = pointer == 0 || (target == null && memory.emptySections.containsKey(pointer));
        piece(row, Pieces.Role.DATA, target == null ? pointer : target.start(), empty ? 0 : 1, pointer, 0, 0);
    }

    /** They write {@code exit data delete(p)} for it too, unless they mapped the pointer on its own. */
    private void collectRemoved(Directive directive, Row row, DeviceMemory memory) {
        MappingIndex present = memory.present().host();
        if (row.has(Row.Modifier.ENDED)) {
            present.within(directive.address(row), directive.address(row) + directive.bytes(row)).stream()
                    .map(Mapping::section)
                    .forEach(part -> piece(row, Pieces.Role.DATA, part.start(), part.bytes(), part.base(), 0, 0));
            return;
        }
        boolean bare =
                directive.site().kind() == Site.Kind.EXIT_DATA && row.dimensions() == 0 && directive.isPointer(row);
        Mapping target = bare ? present.through(directive.base(row)) : null;
        if (target == null
                || (present.containing(directive.address(row)) instanceof Mapping holder
                        && holder.section().bytes() == Long.BYTES
                        && holder.section().name().equals(row.text()))) {
            Pieces.of(directive, row, this);
            return;
        }
        Section whole = target.section();
        piece(
                row,
                Pieces.Role.DATA,
                whole.start(),
                whole.bytes(),
                directive.base(row),
                whole.elementBytes(),
                directive.address(row));
    }

    private static @Nullable Mapping lookUp(Piece piece, DeviceMemory memory) {
        Mapping mapping = piece.bytes == 0 ? null : memory.present().host().overlapping(piece.start, piece.end());
        if (mapping != null && !mapping.contains(piece.start, piece.end())) {
            throw DataErrors.partlyPresent(piece.section(), mapping);
        }
        piece.mapping = mapping;
        return mapping;
    }

    /** Maps the largest pieces first, so that a struct and one of its members may be named in any order. */
    private void createAbsent(DeviceMemory memory, boolean passing, Parcels uploads, ActivityQueue queue, long birth) {
        List<Piece> absent = null;
        for (int i = 0; i < count; i++) {
            Piece piece = pieces.get(i);
            if (lookUp(piece, memory) == null && piece.bytes > 0) {
                absent = absent == null ? new ArrayList<>() : absent;
                absent.add(piece);
            }
        }
        if (absent == null) {
            return;
        }
        absent.sort((a, b) -> Long.compare(b.bytes, a.bytes));
        NavigableMap<Long, Long> taken = new TreeMap<>();
        List<Piece> made = new ArrayList<>();
        for (Piece piece : absent) {
            Map.Entry<Long, Long> below = taken.lowerEntry(piece.end());
            if (creates(piece) && (below == null || below.getValue() <= piece.start)) {
                taken.put(piece.start, piece.end());
                made.add(piece);
            }
        }
        NewMappings.make(made, passing, memory, uploads, queue);
        made.forEach(piece -> Objects.requireNonNull(piece.mapping).birth = birth);
        for (Piece piece : absent) {
            if (piece.mapping == null && lookUp(piece, memory) == null && piece.clause() == Clause.PRESENT) {
                throw DataErrors.notPresent(piece.section());
            }
        }
    }

    private static boolean creates(Piece piece) {
        return piece.clause() != Clause.PRESENT && piece.clause() != Clause.NO_CREATE;
    }

    private static void fill(Piece piece, DeviceMemory memory, Parcels uploads, ActivityQueue queue, long birth) {
        Mapping mapping = piece.mapping;
        if (mapping == null || piece.filled) {
            return;
        }
        boolean fresh = mapping.birth == birth;
        boolean always = piece.row.has(Row.Modifier.ALWAYS) || piece.row.has(Row.Modifier.ALWAYSIN);
        boolean copied = piece.isCopied()
                ? piece.clause().copiesIn() && (fresh || always)
                : fresh && piece.role == Pieces.Role.POINTERS;
        if (copied) {
            memory.transfers().toDevice(mapping, piece.extent(), piece.row.traffic(), uploads, queue);
        }
    }

    private void attachAll(DeviceMemory memory, ActivityQueue queue) {
        for (int i = 0; i < count; i++) {
            Piece piece = pieces.get(i);
            if (piece.holder != 0 && piece.base != 0) {
                Mapping target = piece.bytes == 0 ? memory.present().host().through(piece.base) : piece.mapping;
                piece.attached =
                        target != null && attachments.attach(memory, piece.holder, piece.holderBytes(), target, queue);
            }
            if (piece.holder != 0
                    && !piece.attached
                    && piece.bytes == 0
                    && piece.holderBytes() > Long.BYTES
                    && piece.clause() != Clause.ATTACH) {
                attachments.describeEmpty(memory, piece.holder, piece.holderBytes(), queue);
            }
        }
        attachments.flush(memory, queue);
    }

    /** Copies out and frees what is no longer referenced. */
    private void release(DeviceMemory memory, ActivityQueue queue) {
        attachments.flush(memory, queue);
        Parcels downloads = new Parcels(memory);
        for (int i = 0; i < count; i++) {
            Piece piece = pieces.get(i);
            Mapping mapping = piece.mapping;
            if (mapping == null
                    || mapping.removed
                    || !piece.isCopied()
                    || !piece.clause().copiesOut()) {
                continue;
            }
            if (!mapping.isReferenced()) {
                memory.queues().waitForUsers(mapping, queue);
                if (mapping.terms instanceof Terms terms
                        && memory.residency()
                                .adopt(mapping, piece.extent(), terms.countedIn(piece.row.traffic()), queue)) {
                    continue;
                }
            }
            if (!mapping.isReferenced()
                    || piece.row.has(Row.Modifier.ALWAYS)
                    || piece.row.has(Row.Modifier.ALWAYSOUT)) {
                memory.transfers().toHost(mapping, piece.extent(), piece.row.traffic(), downloads);
            }
        }
        downloads.receive(queue);
        for (int i = 0; i < count; i++) {
            Mapping mapping = pieces.get(i).mapping;
            if (mapping != null && !mapping.removed && !mapping.isReferenced()) {
                memory.present().remove(mapping);
                memory.free(mapping, queue);
            }
        }
        count = 0;
    }
}
