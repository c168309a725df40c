package org.accrun.runtime.launch;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.accrun.compiler.analysis.RowTable;
import org.accrun.compiler.interpret.Frame;
import org.accrun.compiler.ir.Stmt;
import org.accrun.compiler.ir.Var;
import org.accrun.compiler.plan.Marking;
import org.accrun.compiler.plan.Nest;
import org.accrun.compiler.plan.Parallelism;
import org.accrun.runtime.memory.Extent;
import org.jspecify.annotations.Nullable;

/**
 * Finds out whether the rows that a nest reaches through tables of pointers are apart, for one set of sizes. It reads the
 * tables on the device, since only the addresses there tell what a kernel will touch.
 */
final class RowCheck {
    /** Device memory that a launch touches. */
    record Span(Extent extent, boolean written) {}

    /** Part of a table as it was at the last check. */
    private record Image(long address, MemorySegment contents) {}

    /** With less work than this, the threads of a loop that nobody marked do not earn the check back. */
    private static final double WORTH_CHECKING = 1e6;

    private static final int REMEMBERED = 16;

    private final Map<Var, List<RowTable>> tables;
    private final boolean wanted;
    private final Nest nest;
    private final List<Image> images = new ArrayList<>();
    /** Whether all rows are apart, for the pointers of recent launches. */
    private final Map<List<Object>, Boolean> checked = new HashMap<>();

    private boolean apart;
    private long linkage = -1;

    /** The pointers that the launch loads, while only those count. */
    private @Nullable Set<Long> loaded;

    RowCheck(Parallelism parallelism) {
        this.tables = parallelism.footprint().rowTables();
        this.nest = parallelism.nest();
        this.wanted = parallelism.restsOnRows(Marking.AUTO)
                || (parallelism.footprint().work() >= WORTH_CHECKING && parallelism.restsOnRows(Marking.UNMARKED));
    }

    /** Whether the nest has rows that may share memory. The pointers are resolved. */
    boolean mayOverlap(NestPointers pointers, Extents extents, Frame frame, Launch launch) {
        if (!wanted) {
            return !tables.isEmpty();
        }
        List<Span> spans = pointers.touched(extents);
        List<Long> bases = pointers.deviceAddresses();
        List<Object> state = List.of(List.copyOf(spans), bases);
        if (checked.size() > REMEMBERED
                || (launch.linkage() < 0
                        ? !checked.containsKey(state) || !isUnchanged(launch)
                        : launch.linkage() != linkage)) {
            checked.clear();
            linkage = launch.linkage();
        }
        if (checked.computeIfAbsent(state, _ -> check(pointers, spans, null, launch))) {
            return false;
        }
        Set<Long> slots = nest.has(Stmt.If.class::isInstance) ? LoadedSlots.of(nest, pointers, frame, launch) : null;
        return slots == null || !check(pointers, pointers.touched(extents), slots, launch);
    }

    private boolean check(NestPointers pointers, List<Span> spans, @Nullable Set<Long> slots, Launch launch) {
        images.clear();
        loaded = slots;
        apart = true;
        for (int i = 0; i < pointers.roots().size(); i++) {
            addRows(
                    pointers.use(i).deviceAddress,
                    tables.getOrDefault(pointers.roots().get(i), List.of()),
                    spans,
                    launch);
        }
        return apart && areApart(spans);
    }

    /** A table comes before those in its rows, so none is read that the program no longer has. */
    private boolean isUnchanged(Launch launch) {
        return images.stream().allMatch(image -> {
            try (Arena arena = Arena.ofConfined()) {
                MemorySegment now = arena.allocate(image.contents().byteSize());
                launch.fetch(now, image.address(), now.byteSize());
                return now.mismatch(image.contents()) < 0;
            }
        });
    }

    private void addRows(long base, List<RowTable> within, List<Span> spans, Launch launch) {
        for (RowTable table : within) {
            Extent storage = storage(base, table.slots(), launch);
            if (storage == null) {
                apart = false;
                return;
            }
            Extent slots = reach(base, table.slots()).within(storage);
            if (slots.isEmpty()) {
                continue;
            }
            MemorySegment contents = Arena.ofAuto().allocate(slots.bytes());
            launch.fetch(contents, slots.start(), slots.bytes());
            images.add(new Image(slots.start(), contents));
            long step = table.stride() == 0 ? Long.MAX_VALUE >> 1 : table.stride();
            for (long at = Math.floorMod(base + table.phase() - slots.start(), step);
                    at + Long.BYTES <= slots.bytes() && apart;
                    at += step) {
                long row = contents.get(ValueLayout.JAVA_LONG_UNALIGNED, at);
                if (row != 0 && (loaded == null || loaded.contains(slots.start() + at))) {
                    Extent block = storage(row, table.touched(), launch);
                    Extent reach = reach(row, table.touched());
                    spans.add(new Span(block == null ? reach : reach.within(block), table.written()));
                    addRows(row, table.inner(), spans, launch);
                }
            }
        }
    }

    /** The pointer of an array that is not counted from 0 may lie outside it, so this looks at the nearest byte that may be touched. */
    private static @Nullable Extent storage(long pointer, org.accrun.compiler.analysis.Extent offsets, Launch launch) {
        return launch.storageAt(pointer
                + (offsets.bounded() ? Math.clamp(0, offsets.low(), Math.max(offsets.low(), offsets.high() - 1)) : 0));
    }

    private static Extent reach(long pointer, org.accrun.compiler.analysis.Extent offsets) {
        return offsets.bounded()
                ? new Extent(pointer + offsets.low(), pointer + offsets.high())
                : new Extent(0, Long.MAX_VALUE);
    }

    private static boolean areApart(List<Span> spans) {
        spans.removeIf(span -> span.extent().isEmpty());
        spans.sort(Comparator.comparingLong(span -> span.extent().start()));
        long touchedUpTo = Long.MIN_VALUE;
        long writtenUpTo = Long.MIN_VALUE;
        for (Span span : spans) {
            if (span.extent().start() < (span.written() ? touchedUpTo : writtenUpTo)) {
                return false;
            }
            touchedUpTo = Math.max(touchedUpTo, span.extent().end());
            writtenUpTo = span.written() ? Math.max(writtenUpTo, span.extent().end()) : writtenUpTo;
        }
        return true;
    }
}
