package org.accrun.runtime.data;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.function.LongPredicate;
import org.accrun.runtime.directive.Clause;
import org.accrun.runtime.directive.Directive;
import org.accrun.runtime.directive.Pieces;
import org.accrun.runtime.directive.Row;
import org.accrun.runtime.memory.Extent;
import org.accrun.runtime.memory.HostAccess;
import org.accrun.runtime.memory.HostMemory;
import org.accrun.runtime.memory.HostWatch;

/**
 * Carries out the {@code zero} modifier on memory that the device shares with the host. It clears only data that is not
 * present yet, so this counts what would be present on a device with its own memory. Any thread may call it.
 */
public final class ZeroedData {
    private record Entry(long end, long count) {}

    private final NavigableMap<Long, Entry> present = new TreeMap<>();

    /** Enters a construct or carries out {@code enter data}, and returns what {@link #leave} takes. */
    public List<Extent> enter(Directive directive, HostWatch watch, LongPredicate shared) {
        List<Extent> entered = new ArrayList<>();
        List<Extent> fresh = new ArrayList<>();
        forPieces(directive, shared, (row, piece) -> {
            if (count(piece, 1) && row.has(Row.Modifier.ZERO)) {
                fresh.add(piece);
            }
            entered.add(piece);
        });
        for (Extent piece : fresh) {
            watch.before(HostAccess.OVERWRITE, piece.start(), piece.end());
            HostMemory.at(piece.start(), piece.bytes()).fill((byte) 0);
        }
        return entered;
    }

    public void leave(List<Extent> entered) {
        entered.forEach(piece -> count(piece, -1));
    }

    public void exit(Directive directive, LongPredicate shared) {
        forPieces(
                directive,
                shared,
                (_, piece) -> count(piece, directive.site().has(Clause.FINALIZE) ? Integer.MIN_VALUE : -1));
    }

    private static void forPieces(Directive directive, LongPredicate shared, BiConsumer<Row, Extent> action) {
        for (Row variable : directive.site().variables()) {
            Clause clause = variable.clause();
            if (clause.copiesIn() || clause.copiesOut() || clause == Clause.CREATE || clause == Clause.DELETE) {
                Pieces.of(directive, variable, (row, role, start, bytes, _, _, _) -> {
                    if (role.holdsData() && bytes > 0 && shared.test(start)) {
                        action.accept(row, new Extent(start, start + bytes));
                    }
                });
            }
        }
    }

    /** Returns whether the piece was absent. */
    private synchronized boolean count(Extent piece, int change) {
        Map.Entry<Long, Entry> below = present.floorEntry(piece.start());
        boolean absent = below == null || below.getValue().end() <= piece.start();
        long start = below == null || absent ? piece.start() : below.getKey();
        Entry old = below == null || absent ? new Entry(piece.end(), 0) : below.getValue();
        present.compute(start, (_, _) -> old.count() + change > 0 ? new Entry(old.end(), old.count() + change) : null);
        return absent;
    }
}
