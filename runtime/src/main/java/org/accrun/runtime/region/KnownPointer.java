package org.accrun.runtime.region;

import java.util.Objects;
import org.accrun.runtime.data.Grant;
import org.accrun.runtime.data.Mapping;
import org.accrun.runtime.launch.PointerUse;
import org.accrun.runtime.memory.Allocation;
import org.accrun.runtime.memory.Extent;
import org.jspecify.annotations.Nullable;

/** Where a pointer of a kernel has led, for the launches in which it leads there again. */
final class KnownPointer {
    final KernelData.Root root;
    final Grant grant;

    /** The host addresses of the launch that {@link #holds} was last true for. */
    long from;

    long to;

    private final long pointer;
    private final long low;
    private final long high;

    /** What makes the pointer the host's, if the program has the device's. */
    private final long toHost;

    /** All that the answer is right for. */
    private final Extent window;

    private final boolean absent;

    /** The window is a whole allocation, so that a bound outside it is never reached. */
    private final boolean whole;

    /** For absent data: the block that it is in, or else the variable that was last seen there. */
    private final @Nullable Allocation allocation;

    private final @Nullable Extent variable;

    private KnownPointer(KernelData.Root root, Place place, RegionContext context) {
        PointerUse use = root.use();
        Mapping mapping = place.mapping(context);
        this.root = root;
        this.pointer = use.pointer;
        this.low = Reach.low(use);
        this.high = Reach.high(use);
        this.toHost = root.pointer() - use.pointer;
        this.absent = place.isCached();
        this.allocation = absent ? context.program().allocations().at(place.section.start()) : null;
        this.variable = absent && allocation == null && use.variable < 0
                ? context.program().storageOf(place.section.start())
                : null;
        if (absent) {
            this.whole = allocation != null
                    && allocation.extent().equals(place.storage)
                    && (use.variable < 0
                            || context.variables().extent(use.variable).equals(place.storage));
            this.window = whole ? place.storage : place.section.extent();
            this.grant = Grant.ofAbsent(
                    context.memory(),
                    mapping,
                    place.storage,
                    use.written,
                    context.region().traffic(place.section.name()));
        } else {
            this.window = mapping.section().extent();
            this.whole = window.equals(context.variables().storageOf(window.start()));
            this.grant = Grant.ofPresent(context.memory(), mapping, place.storage, use.written);
        }
    }

    /** Null if it led to several sections, or to memory whose ends were guessed. Its data is on the device. */
    static @Nullable KnownPointer of(KernelData.Root root, RegionContext context) {
        Place place = root.places().getFirst();
        return root.places().size() > 1 || place.guessed ? null : new KnownPointer(root, place, context);
    }

    /** Whether a search would find the same memory for the use, and have nothing to copy. */
    boolean holds(PointerUse use, RegionContext context) {
        long start = Reach.low(use) + toHost;
        long end = Reach.high(use) + toHost;
        boolean inside = use.bounded && window.contains(start, end);
        boolean same = use.pointer == pointer
                && (inside || whole || (start == low + toHost && end == high + toHost))
                && (!Reach.isCertain(use)
                        || window.contains(Reach.certainLow(use) + toHost, Reach.certainHigh(use) + toHost));
        if (!same && !(inside && (whole || !absent))) {
            return false;
        }
        from = Math.max(start, window.start());
        to = Math.min(end, window.end());
        return from < to
                && (allocation != null
                        ? allocation.exists()
                        : !absent
                                || use.variable >= 0
                                || Objects.equals(variable, context.program().storageOf(from)))
                && grant.holds(from, to, !inside, context.clauses().passing(), context.queue());
    }

    void answer(PointerUse use) {
        long shift = grant.copy().shift();
        use.deviceAddress = use.pointer + toHost + shift;
        use.blockStart = (absent ? from : window.start()) + shift;
        use.blockEnd = (absent ? to : window.end()) + shift;
    }

    long hostPointer(PointerUse use) {
        return use.pointer + toHost;
    }
}
