package org.accrun.runtime.data;

import org.accrun.runtime.memory.Allocation;
import org.accrun.runtime.report.Traffic;
import org.jspecify.annotations.Nullable;

/**
 * How some of the host's memory may be cached.
 *
 * @param allocation the one that it lies in, if the runtime hears of that one's end
 * @param watched it is to stay valid until the host writes it
 * @param guarded others may write it meanwhile, or it may be constant, so only bytes that a kernel changed go back
 * @param traffic where its transfers are counted
 */
public record Terms(@Nullable Allocation allocation, boolean watched, boolean guarded, Traffic traffic) {
    Terms countedIn(Traffic other) {
        return new Terms(allocation, watched, guarded, other);
    }

    boolean isConstant() {
        return allocation != null && allocation.kind() == Allocation.Kind.CONSTANT;
    }
}
