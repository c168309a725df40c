package org.accrun.runtime.region;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.Set;
import org.accrun.compiler.analysis.Shape;
import org.accrun.runtime.launch.PointerUse;
import org.accrun.runtime.memory.Extent;
import org.accrun.runtime.memory.HostMemory;

/**
 * Follows the pointers that a kernel loads on a device that shares the host's memory, where none is translated, to see
 * whether one leads to a scalar that the kernel gets by value.
 */
final class SharedLinks {
    private record Seen(long pointer, Shape shape) {}

    private final PointerResolver resolver;
    private final RegionContext context;
    private final Set<Seen> seen = new HashSet<>();
    private final Deque<Seen> pending = new ArrayDeque<>();

    private SharedLinks(PointerResolver resolver, RegionContext context) {
        this.resolver = resolver;
        this.context = context;
    }

    /** {@code reach} is what the kernel may touch through the use itself. */
    static void check(PointerUse use, Extent reach, PointerResolver resolver, RegionContext context) {
        SharedLinks links = new SharedLinks(resolver, context);
        links.scan(use.pointer, use.shape.get(), reach);
        for (Seen next; (next = links.pending.poll()) != null; ) {
            links.scan(next.pointer, next.shape, new Extent(next.shape.low(), next.shape.high()).moved(next.pointer));
        }
    }

    private void scan(long pointer, Shape shape, Extent reach) {
        Extent storage = context.variables()
                .storageOf(Math.clamp(pointer, reach.start(), Math.max(reach.start(), reach.end() - 1)));
        Extent extent = storage == null ? new Extent(0, 0) : reach.within(storage);
        for (Shape.Field field : shape.fields()) {
            if (field.target() instanceof Shape target) {
                boolean leadsOn = target.fields().stream().anyMatch(next -> next.target() != null);
                long period = field.offset().period();
                long step = period == 0 ? Math.max(1, extent.bytes()) : field.isEven() ? period : Long.BYTES;
                long first = pointer + field.offset().phase();
                first = period == 0 ? first : extent.start() + Math.floorMod(first - extent.start(), step);
                for (long at = first; extent.contains(at, at + Long.BYTES); at += step) {
                    follow(HostMemory.word(at), target, leadsOn);
                }
            }
        }
    }

    private void follow(long pointer, Shape shape, boolean leadsOn) {
        if (context.variables().aliases().isNear(pointer)
                && context.variables().storageOf(pointer) instanceof Extent storage) {
            Extent reach = new Extent(shape.low(), shape.high()).moved(pointer).within(storage);
            resolver.checkAliases(reach.start(), reach.end(), shape.writes(), context);
        }
        if (leadsOn && pointer != 0 && seen.add(new Seen(pointer, shape))) {
            pending.add(new Seen(pointer, shape));
        }
    }
}
