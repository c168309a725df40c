package org.accrun.runtime.launch;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.accrun.compiler.analysis.Extent;
import org.accrun.compiler.analysis.Overlap;
import org.accrun.compiler.interpret.Frame;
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
    private final List<Var> functionAddresses;
    private final long[] starts;
    private final long[] ends;
    private final int[] sources;
    private @Nullable Extents described;

    /** Those of a nest that this one stands in for, whose data is on the device. Any further pointer is a device address. */
    private final @Nullable NestPointers resolved;

    NestPointers(Nest nest, Frame frame, @Nullable NestPointers resolved) {
        this.resolved = resolved;
        this.nest = nest;
        this.frame = frame;
        this.roots = nest.pointers();
        this.starts = new long[roots.size()];
        this.ends = new long[roots.size()];
        this.sources = roots.stream()
                .mapToInt(root -> resolved == null ? -1 : resolved.roots.indexOf(root))
                .toArray();
        boolean movesPointers = nest.movesPointers();
        boolean usesAddresses = nest.usesAddresses();
        this.functionAddresses = List.copyOf(nest.functionAddresses());
        Map<Var, Set<String>> members = nest.memberRoots();
        for (Var root : roots) {
            PointerUse use = new PointerUse();
            use.read = nest.reads(root);
            use.written = nest.writes(root);
            use.movesPointers = movesPointers;
            use.addressMatters = usesAddresses;
            use.variable = nest.variable(root);
            use.members = members.getOrDefault(root, Set.of());
            uses.add(use);
        }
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
            Extent extent = extents.touched[i];
            use.pointer = frame.get(roots.get(i));
            extent = extent.bounded() || !isFunction(use.pointer) ? extent : Extent.NONE;
            use.bounded = extent.bounded();
            use.low = extent.low();
            use.high = extent.high();
            use.certainLow = extent.certainLow();
            use.certainHigh = extent.certainHigh();
            use.lowest = extent.lowest();
            use.highest = extent.highest();
            if (described != extents) {
                extents.describe(i, use);
            }
        }
        described = extents;
    }

    boolean anyIsScattered(Launch launch) {
        for (int i = 0; i < uses.size(); i++) {
            if (!uses.get(i).members.isEmpty() && launch.isScattered(uses, i)) {
                return true;
            }
        }
        return false;
    }

    /** Finds the device's memory for the pointers of the last {@link #bind}. */
    void resolve(Extents extents, Launch launch) {
        if (resolved != null) {
            for (int i = 0; i < uses.size(); i++) {
                int known = sources[i];
                uses.get(i).deviceAddress = known < 0 ? uses.get(i).pointer : resolved.use(known).deviceAddress;
                uses.get(i).blockStart = known < 0 ? 0 : resolved.use(known).blockStart;
                uses.get(i).blockEnd = known < 0 ? Long.MAX_VALUE : resolved.use(known).blockEnd;
            }
            return;
        }
        launch.resolve(uses);
        for (int i = 0; i < uses.size(); i++) {
            if (extents.touched[i].isEmpty() && uses.get(i).addressMatters) {
                translateBeside(i, extents);
            } else if (uses.get(i).bounded && !extents.touched[i].bounded()) {
                // A function overlaps nothing.
                uses.get(i).blockEnd = uses.get(i).blockStart;
            }
        }
    }

    /** Such a pointer leads to no data, wherever the nest stores it. */
    private boolean isFunction(long pointer) {
        for (int i = 0; i < functionAddresses.size(); i++) {
            if (frame.get(functionAddresses.get(i)) == pointer) {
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
            if (!extents.touched[i].isEmpty()
                    && moved >= other.blockStart
                    && moved <= other.blockEnd
                    && (!found || nest.roots().areCompared(roots.get(root), roots.get(i)))) {
                idle.deviceAddress = moved;
                found = true;
            }
        }
    }

    /** What each written pointer can reach, where that is known. */
    Map<Var, Scheduler.Span> spans(Extents extents) {
        Map<Var, Scheduler.Span> spans = new HashMap<>();
        for (int i = 0; i < uses.size(); i++) {
            PointerUse use = uses.get(i);
            long start = start(use, extents.touched[i]);
            long bytes = end(use, extents.touched[i]) - start;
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
            Extent extent = extents.touched[i];
            spans.add(new RowCheck.Span(
                    new org.accrun.runtime.memory.Extent(start(use, extent), end(use, extent)), use.written));
        }
        return spans;
    }

    /** For each pointer, its device address and the ends of its block. */
    long[] places() {
        return uses.stream()
                .flatMapToLong(use -> LongStream.of(use.deviceAddress, use.blockStart, use.blockEnd))
                .toArray();
    }

    /** Takes the pointers to have these {@link #places}, until a launch resolves them. */
    void suppose(long[] places) {
        for (int i = 0; i < uses.size(); i++) {
            uses.get(i).deviceAddress = places[3 * i];
            uses.get(i).blockStart = places[3 * i + 1];
            uses.get(i).blockEnd = places[3 * i + 2];
        }
    }

    List<Long> deviceAddresses() {
        return uses.stream().map(use -> use.deviceAddress).toList();
    }

    /** The pairs of pointers of which one may write what the other touches. */
    List<Overlap> overlaps(Extents extents) {
        List<Overlap> found = List.of();
        for (int i = 0; i < starts.length; i++) {
            starts[i] = start(uses.get(i), extents.touched[i]);
            ends[i] = extents.touched[i].isEmpty() ? Long.MIN_VALUE : end(uses.get(i), extents.touched[i]);
        }
        for (int i = 0; i < starts.length; i++) {
            if (!uses.get(i).written || extents.written[i].isEmpty()) {
                continue;
            }
            long start = start(uses.get(i), extents.written[i]);
            long end = end(uses.get(i), extents.written[i]);
            for (int j = 0; j < starts.length; j++) {
                if (i != j && start < ends[j] && starts[j] < end) {
                    found = new ArrayList<>(found);
                    found.add(new Overlap(
                            roots.get(i), roots.get(j), uses.get(j).deviceAddress - uses.get(i).deviceAddress));
                }
            }
        }
        return found;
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
            mask |= (uses.get(i).deviceAddress & (ALIGNMENT - 1)) == 0 ? 0 : 1L << i;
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

    Set<Var> gangPrivate(Planning launch) {
        return roots.stream()
                .filter(root -> privateSection(root, launch) != null)
                .collect(Collectors.toSet());
    }

    /** The gang-private section that a pointer leads into. */
    Launch.@Nullable PrivateSection privateSection(Var root, Planning launch) {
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
