package org.accrun.runtime.launch;

import java.util.List;
import java.util.stream.Stream;
import org.accrun.compiler.analysis.Extent;
import org.accrun.compiler.interpret.Formula;
import org.accrun.compiler.interpret.Frame;
import org.accrun.compiler.interpret.Loads;
import org.accrun.compiler.ir.Expr;
import org.accrun.compiler.plan.Nest;

/** Checks that a nest does not get at the memory that the host has loaded for it, as it was shaped on. */
final class AssumedLoads {
    private final Frame frame;
    private final NestPointers pointers;
    private final Formula[] formulas;
    private final int[] sizes;
    private final long[] addresses;

    /** The loads before this one may be read by the nest. */
    private final int firstUntouched;

    private long lowest;
    private long highest;

    AssumedLoads(Nest nest, Frame frame, NestPointers pointers) {
        List<Expr.Load> loads = Stream.concat(
                        nest.assumptions().unchanged().stream(), nest.assumptions().untouched().stream())
                .toList();
        this.frame = frame;
        this.pointers = pointers;
        this.formulas = loads.stream().map(load -> Formula.of(load.address())).toArray(Formula[]::new);
        this.sizes = loads.stream().mapToInt(load -> load.type().bytes()).toArray();
        this.addresses = new long[formulas.length];
        this.firstUntouched = nest.assumptions().unchanged().size();
    }

    /** By the accesses that are bounded. The pointers are bound. */
    boolean areTouched(Extents extents, Loads memory) {
        lowest = Long.MAX_VALUE;
        highest = Long.MIN_VALUE;
        for (int k = 0; k < formulas.length; k++) {
            addresses[k] = formulas[k].evaluate(frame, memory);
            lowest = Math.min(lowest, addresses[k]);
            highest = Math.max(highest, addresses[k] + sizes[k]);
        }
        return hit(extents, true);
    }

    /** By the accesses that only their block bounds. The pointers are resolved, after {@link #areTouched}. */
    boolean lieInBlocks(Extents extents) {
        return hit(extents, false);
    }

    private boolean hit(Extents extents, boolean bounded) {
        for (int i = 0; formulas.length > 0 && i < extents.touched.length; i++) {
            if (hit(0, firstUntouched, extents.written[i], bounded, pointers.use(i))
                    || hit(firstUntouched, formulas.length, extents.touched[i], bounded, pointers.use(i))) {
                return true;
            }
        }
        return false;
    }

    private boolean hit(int first, int end, Extent extent, boolean bounded, PointerUse use) {
        if (extent.bounded() != bounded || extent.isEmpty()) {
            return false;
        }
        long shift = bounded ? -use.pointer : use.deviceAddress - use.pointer;
        long from = bounded ? extent.low() : use.blockStart;
        long to = bounded ? extent.high() : use.blockEnd;
        for (int k = first; k < end && lowest + shift < to && highest + shift > from; k++) {
            if (addresses[k] + shift < to && addresses[k] + shift + sizes[k] > from) {
                return true;
            }
        }
        return false;
    }
}
