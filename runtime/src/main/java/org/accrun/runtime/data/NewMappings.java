package org.accrun.runtime.data;

import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.accrun.runtime.directive.Clause;
import org.accrun.runtime.directive.Pieces;
import org.accrun.runtime.directive.Row;

/** Makes the mappings for the absent data of one directive: in a cached copy where that saves a transfer, else in new memory. */
final class NewMappings {
    private NewMappings() {}

    /**
     * Gives each piece its mapping. They do not overlap.
     *
     * @param passing they last for one region
     */
    static void make(List<Piece> pieces, boolean passing, DeviceMemory memory, Parcels uploads, ActivityQueue queue) {
        // The rows of one clause go into one block.
        Map<Object, List<Piece>> groups = new LinkedHashMap<>();
        for (Piece piece : pieces) {
            piece.terms = memory.residency()
                    .clauseTerms(piece.extent(), !passing || piece.clause() != Clause.COPYIN, piece.row.traffic());
            groups.computeIfAbsent(
                            List.of(piece.row.first(), piece.role, isCached(piece, passing, memory)),
                            _ -> new ArrayList<>())
                    .add(piece);
        }
        for (List<Piece> group : groups.values()) {
            if (isCached(group.getFirst(), passing, memory)) {
                memory.cache()
                        .cover(
                                group.stream()
                                        .map(piece -> new Cache.Request(piece.section(), piece.terms()))
                                        .toList(),
                                queue);
            }
        }
        for (List<Piece> group : groups.values()) {
            if (isCached(group.getFirst(), passing, memory)) {
                group.forEach(piece -> inCache(piece, passing, memory, uploads, queue));
            } else {
                Iterator<Mapping> mappings = memory.map(
                                group.stream().map(Piece::section).toList(), queue)
                        .iterator();
                group.forEach(piece -> enter(piece, mappings.next(), memory, queue));
            }
        }
    }

    private static boolean isCached(Piece piece, boolean passing, DeviceMemory memory) {
        Clause clause = piece.clause();
        if (piece.role != Pieces.Role.DATA || piece.row.has(Row.Modifier.ZERO)) {
            return false;
        }
        return piece.terms().watched()
                ? clause.copiesIn() || (passing && clause.copiesOut())
                : clause == Clause.COPYIN
                        && passing
                        && (memory.residency().compares(piece.bytes)
                                || piece.terms().isConstant());
    }

    private static void inCache(
            Piece piece, boolean passing, DeviceMemory memory, Parcels uploads, ActivityQueue queue) {
        CachedCopy copy = Objects.requireNonNull(memory.cache().containing(piece.start));
        memory.queues().order(copy, piece.clause().copiesOut(), queue);
        if (piece.clause().copiesIn()) {
            piece.row.traffic().spared().count(piece.bytes);
            memory.residency().provide(copy, piece.start, piece.end(), piece.terms(), uploads, queue);
            piece.filled = true;
        } else {
            copy.validity.forget(piece.start, piece.end());
        }
        // A mapping that lasts would keep all of a larger copy from being evicted.
        if (!passing && piece.bytes < copy.mapping.section().bytes() / 8 * 7) {
            uploads.send(queue);
            Mapping own = memory.map(piece.section(), queue);
            memory.transfers().within(copy.mapping, own, piece.start, piece.end(), queue);
            enter(piece, own, memory, queue);
            return;
        }
        Mapping mapping = memory.map(piece.section(), copy.mapping.copy);
        mapping.passing = passing;
        mapping.writesThrough = passing
                && piece.clause().copiesOut()
                && (!piece.filled || copy.validity.isWatched(piece.start, piece.end()));
        enter(piece, mapping, memory, queue);
    }

    private static void enter(Piece piece, Mapping mapping, DeviceMemory memory, ActivityQueue queue) {
        mapping.terms = piece.terms;
        piece.mapping = mapping;
        memory.queues().use(mapping, queue);
        memory.makePresent(mapping);
    }
}
