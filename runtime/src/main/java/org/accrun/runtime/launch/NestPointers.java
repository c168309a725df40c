package org.accrun.runtime.launch;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.accrun.compiler.analysis.Extent;
import org.accrun.compiler.analysis.Footprint;
import org.accrun.compiler.analysis.Overlap;
import org.accrun.compiler.analysis.RowTable;
import org.accrun.compiler.analysis.Shape;
import org.accrun.compiler.analysis.Shapes;
import org.accrun.compiler.ir.Expr;
import org.accrun.compiler.ir.Kernel;
import org.accrun.compiler.ir.Var;
import org.accrun.compiler.plan.Nest;
import org.accrun.compiler.plan.Parallelism;
import org.accrun.compiler.schedule.Scheduler;
import org.jspecify.annotations.Nullable;

/** The pointers of one nest at one launch: where they lead on the device, and which of them overlap. */
final class NestPointers {
    private static final int ALIGNMENT = 16;

    private final Nest nest;
    private final Frame frame;
    private final List<Var> roots;
    private final List<PointerUse> uses = new ArrayList<>();

    /** Those of a nest that this one stands in for, whose data is on the device. Any further pointer is a device address. */
    private final @Nullable NestPointers resolved;

    NestPointers(Nest nest, Frame frame, @Nullable NestPointers resolved) {
        this.resolved = resolved;
        this.nest = nest;
        this.frame = frame;
        this.roots = nest.pointers();
        boolean movesPointers = nest.movesPointers();
        Map<Var, Set<String>> members = nest.memberRoots();
        for (Var root : roots) {
            PointerUse use = new PointerUse();
            use.read = nest.reads(root);
            use.written = nest.writes(root);
            use.movesPointers = movesPointers;
            use.variable = nest.variable(root);
            use.members = members.getOrDefault(root, Set.of());
            uses.add(use);
        }
    }

    /** What is touched through each pointer, and what of that is written. */
    record Extents(List<Extent> touched, List<Extent> written, Footprint footprint, List<Supplier<Shape>> shapes) {}

    Extents extents(Footprint footprint, long[] steering) {
        Map<Nest, Shapes> once = new HashMap<>();
        return new Extents(
                roots.stream().map(footprint::extent).toList(),
                roots.stream().map(footprint::written).toList(),
                footprint,
                roots.stream()
                        .<Supplier<Shape>>map(root -> () -> once.computeIfAbsent(nest, _ -> nest.shapes(steering))
                                .of(root))
                        .toList());
    }

    List<Var> roots() {
        return roots;
    }

    PointerUse use(int root) {
        return uses.get(root);
    }

    /** Takes in this launch's pointers, and what is touched through them. */
    void bind(Extents extents) {
        for (int i = 0; i < uses.size(); i++) {
            PointerUse use = uses.get(i);
            Extent extent = extents.touched().get(i);
            use.pointer = frame.get(roots.get(i));
            extent = extent.bounded() || !isFunction(use.pointer) ? extent : Extent.NONE;
            use.bounded = extent.bounded();
            use.low = extent.low();
            use.high = extent.high();
            use.certainLow = extent.certainLow();
            use.certainHigh = extent.certainHigh();
            use.lowest = extent.lowest();
            use.highest = extent.highest();
            use.shape = extents.shapes().get(i);
            use.runs = extents.footprint().runs(roots.get(i));
            Map<Var, List<RowTable>> tables = extents.footprint().rowTables();
            use.tables = tables.isEmpty() ? null : tables.getOrDefault(roots.get(i), List.of());
        }
    }

    boolean anyIsScattered(Launch launch) {
        for (int i = 0; i < uses.size(); i++) {
            if (!uses.get(i).members.isEmpty() && launch.isScattered(uses.get(i))) {
                return true;
            }
        }
        return false;
    }

    /** Finds the device's memory for the pointers of the last {@link #bind}. */
    void resolve(Extents extents, Launch launch) {
        if (resolved != null) {
            for (int i = 0; i < uses.size(); i++) {
                int known = resolved.roots.indexOf(roots.get(i));
                uses.get(i).deviceAddress = known < 0 ? uses.get(i).pointer : resolved.use(known).deviceAddress;
                uses.get(i).blockStart = known < 0 ? 0 : resolved.use(known).blockStart;
                uses.get(i).blockEnd = known < 0 ? Long.MAX_VALUE : resolved.use(known).blockEnd;
            }
            return;
        }
        launch.resolve(uses);
        for (int i = 0; i < uses.size(); i++) {
            if (extents.touched().get(i).isEmpty()) {
                translateBeside(i, extents);
            } else if (uses.get(i).bounded && !extents.touched().get(i).bounded()) {
                // A function overlaps nothing.
                uses.get(i).blockEnd = uses.get(i).blockStart;
            }
        }
    }

    /** Such a pointer leads to no data, wherever the nest stores it. */
    private boolean isFunction(long pointer) {
        for (Var function : nest.functionAddresses()) {
            if (frame.get(function) == pointer) {
                return true;
            }
        }
        return false;
    }

    /**
     * A pointer that is only compared, such as the end of an array, moves with the pointer whose block it lies in or ends.
     * Where one block ends and another starts, that is the one that it is compared with.
     */
    private void translateBeside(int root, Extents extents) {
        PointerUse idle = uses.get(root);
        boolean found = false;
        for (int i = 0; i < uses.size() && idle.pointer != 0; i++) {
            PointerUse other = uses.get(i);
            long moved = idle.pointer - other.pointer + other.deviceAddress;
            if (!extents.touched().get(i).isEmpty()
                    && moved >= other.blockStart
                    && moved <= other.blockEnd
                    && (!found || nest.roots().areCompared(roots.get(root), roots.get(i)))) {
                idle.deviceAddress = moved;
                found = true;
            }
        }
    }

    /**
     * Whether the nest may get at memory that the host loaded for it, against its assumptions.
     *
     * @param inBlocks whether to look at the accesses that only their block bounds, which needs {@link #resolve}
     */
    boolean breaksAssumption(Extents extents, boolean inBlocks, Launch launch) {
        return hits(nest.assumptions().unchanged(), extents.written(), inBlocks, launch)
                || hits(nest.assumptions().untouched(), extents.touched(), inBlocks, launch);
    }

    private boolean hits(List<Expr.Load> loads, List<Extent> extents, boolean inBlocks, Launch launch) {
        for (int k = 0; k < loads.size(); k++) {
            long address = Evaluator.value(loads.get(k).address(), frame, launch);
            for (int i = 0; i < uses.size(); i++) {
                Extent extent = extents.get(i);
                PointerUse use = uses.get(i);
                long offset = address - frame.get(roots.get(i));
                boolean hit = extent.bounded()
                        ? offset < extent.high()
                                && offset + loads.get(k).type().bytes() > extent.low()
                                && !extent.isEmpty()
                        : inBlocks
                                && use.deviceAddress + offset >= use.blockStart
                                && use.deviceAddress + offset < use.blockEnd;
                if (hit) {
                    return true;
                }
            }
        }
        return false;
    }

    /** What each written pointer can reach, where that is known. */
    Map<Var, Scheduler.Span> spans(Extents extents) {
        Map<Var, Scheduler.Span> spans = new HashMap<>();
        for (int i = 0; i < uses.size(); i++) {
            PointerUse use = uses.get(i);
            long start = start(use, extents.touched().get(i));
            long bytes = end(use, extents.touched().get(i)) - start;
            if (use.written && bytes > 0) {
                spans.put(roots.get(i), new Scheduler.Span(start - use.deviceAddress, bytes));
            }
        }
        return spans;
    }

    /** The device memory that each pointer can reach. */
    List<RowCheck.Span> touched(Extents extents) {
        List<RowCheck.Span> spans = new ArrayList<>();
        for (int i = 0; i < uses.size(); i++) {
            PointerUse use = uses.get(i);
            Extent extent = extents.touched().get(i);
            spans.add(new RowCheck.Span(
                    new org.accrun.runtime.memory.Extent(start(use, extent), end(use, extent)), use.written));
        }
        return spans;
    }

    List<Long> deviceAddresses() {
        return uses.stream().map(use -> use.deviceAddress).toList();
    }

    /** The pairs of pointers of which one may write what the other touches. */
    List<Overlap> overlaps(Extents extents) {
        List<Overlap> found = List.of();
        for (int i = 0; i < uses.size(); i++) {
            for (int j = 0; j < uses.size() && uses.get(i).written; j++) {
                if (i != j
                        && meet(
                                uses.get(i),
                                extents.written().get(i),
                                uses.get(j),
                                extents.touched().get(j))) {
                    found = new ArrayList<>(found);
                    found.add(new Overlap(
                            roots.get(i), roots.get(j), uses.get(j).deviceAddress - uses.get(i).deviceAddress));
                }
            }
        }
        return found;
    }

    private static boolean meet(PointerUse a, Extent ofA, PointerUse b, Extent ofB) {
        return !ofA.isEmpty() && !ofB.isEmpty() && start(a, ofA) < end(b, ofB) && start(b, ofB) < end(a, ofA);
    }

    private static long start(PointerUse use, Extent extent) {
        return extent.bounded() ? Math.max(use.blockStart, use.deviceAddress + extent.low()) : use.blockStart;
    }

    private static long end(PointerUse use, Extent extent) {
        return extent.bounded() ? Math.min(use.blockEnd, use.deviceAddress + extent.high()) : use.blockEnd;
    }

    /** A bit for each of the first pointers that is not aligned for the widest access. */
    long misaligned() {
        long mask = 0;
        for (int i = 0; i < Math.min(uses.size(), Long.SIZE); i++) {
            mask |= uses.get(i).deviceAddress % ALIGNMENT == 0 ? 0 : 1L << i;
        }
        return mask;
    }

    /** What a kernel may assume of each pointer. */
    List<Kernel.Parameter> traits(Parallelism parallelism, long misaligned) {
        return IntStream.range(0, roots.size())
                .mapToObj(i -> new Kernel.Parameter(
                        roots.get(i),
                        i < Long.SIZE && (misaligned >> i & 1) == 0 ? ALIGNMENT : 1,
                        !uses.get(i).written,
                        parallelism.isUnaliased(roots.get(i))))
                .toList();
    }

    /** The gang-private section that a pointer leads into. */
    Launch.@Nullable PrivateSection privateSection(Var root, Launch launch) {
        long pointer = frame.get(root);
        for (Launch.PrivateSection section : launch.privateSections()) {
            long offset = pointer - section.pointer() - section.start();
            if (pointer == section.pointer() || (offset >= 0 && offset < section.bytes())) {
                return section;
            }
        }
        return null;
    }
}
