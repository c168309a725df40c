package org.accrun.runtime.launch;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.LongStream;
import org.accrun.compiler.analysis.Footprint;
import org.accrun.compiler.analysis.RowTable;
import org.accrun.compiler.interpret.Frame;
import org.accrun.compiler.ir.Var;
import org.accrun.compiler.launch.Proof;
import org.accrun.compiler.plan.FlatRows;
import org.accrun.compiler.plan.Nest;
import org.accrun.runtime.memory.Extent;

/** Launches a nest as {@link FlatRows} whenever the rows of its tables lie evenly spaced on the device. */
final class EvenRows {
    /** With less work than this, a second set of kernels would not earn its compilation back. */
    private static final double WORTH_FLATTENING = 1e6;

    private static final int REMEMBERED = 16;

    /** The pointers of a table that a launch may load: their device addresses, counted from the table's root too. */
    private record Slots(long root, long low, long high) {}

    private record Spacing(long first, long scale) {}

    private record Flat(FlatRows rows, NestLauncher launcher) {}

    private final Nest nest;
    private final NestPointers pointers;
    private final Frame frame;
    private final PendingResults results;
    private final Map<Set<Var>, Flat> forms = new HashMap<>();
    private final Map<Slots, Optional<Spacing>> spacings = new HashMap<>();
    private long linkage = -1;

    EvenRows(Nest nest, NestPointers pointers, PendingResults results) {
        this.results = results;
        this.nest = nest;
        this.pointers = pointers;
        this.frame = results.frame();
    }

    /** Returns whether it has launched the nest, whose pointers are resolved. */
    boolean launch(Proof proof, Launch launch) {
        Footprint footprint = proof.range();
        if (footprint.rowTables().isEmpty()
                || (proof.sample().work() < WORTH_FLATTENING && !AnySchedule.isWanted())
                || launch.linkage() < 0
                || !nest.assumptions().unaliased().isEmpty()
                || !launch.privateSections().isEmpty()) {
            return false;
        }
        if (linkage != launch.linkage() || spacings.size() > REMEMBERED) {
            spacings.clear();
            linkage = launch.linkage();
        }
        Map<Var, Spacing> even = new HashMap<>();
        for (int i = 0; i < pointers.roots().size(); i++) {
            List<RowTable> tables =
                    footprint.rowTables().getOrDefault(pointers.roots().get(i), List.of());
            if (tables.size() == 1 && isPlain(tables.getFirst()) && !pointers.use(i).written) {
                Var root = pointers.roots().get(i);
                Slots slots = new Slots(
                        pointers.use(i).deviceAddress,
                        tables.getFirst().slots().low(),
                        tables.getFirst().slots().high());
                spacings.computeIfAbsent(slots, _ -> measure(slots, launch))
                        .ifPresent(spacing -> even.put(root, spacing));
            }
        }
        if (even.isEmpty()) {
            return false;
        }
        Flat flat = forms.computeIfAbsent(Set.copyOf(even.keySet()), roots -> flatten(roots, launch));
        flat.rows().tables().forEach((root, table) -> {
            frame.set(table.first(), Objects.requireNonNull(even.get(root)).first());
            frame.set(table.scale(), Objects.requireNonNull(even.get(root)).scale());
        });
        return flat.launcher().launch(launch) == NestLauncher.Outcome.DONE;
    }

    private static boolean isPlain(RowTable table) {
        return table.stride() == Long.BYTES
                && table.phase() == 0
                && table.slots().bounded()
                && table.touched().bounded();
    }

    private Flat flatten(Set<Var> roots, Launch launch) {
        FlatRows rows = FlatRows.of(nest, roots);
        return new Flat(
                rows, new NestLauncher(rows.nest(), false, launch.device(), results, pointers, Journal.unread()));
    }

    private static Optional<Spacing> measure(Slots slots, Launch launch) {
        Extent wanted = new Extent(slots.low(), slots.high()).moved(slots.root());
        Extent storage = launch.storageAt(wanted.start() + wanted.bytes() / 2);
        // A condition may keep the nest from a slot beyond the table, as at the edge of a grid.
        Extent there = storage == null ? new Extent(0, 0) : wanted.within(storage);
        if (there.bytes() < 2 * Long.BYTES || (there.start() - slots.root()) % Long.BYTES != 0) {
            return Optional.empty();
        }
        MemorySegment table = Arena.ofAuto().allocate(there.bytes(), Long.BYTES);
        launch.fetch(table, there.start(), there.bytes());
        long first = table.getAtIndex(ValueLayout.JAVA_LONG, 0);
        long distance = table.getAtIndex(ValueLayout.JAVA_LONG, 1) - first;
        boolean even = distance > 0
                && distance % Long.BYTES == 0
                && LongStream.range(0, there.bytes() / Long.BYTES)
                        .allMatch(row -> table.getAtIndex(ValueLayout.JAVA_LONG, row) == first + row * distance);
        long scale = distance / Long.BYTES;
        return even
                ? Optional.of(new Spacing(first - (there.start() - slots.root()) * scale, scale))
                : Optional.empty();
    }
}
