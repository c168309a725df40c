package org.accrun.runtime.memory;

import org.jspecify.annotations.Nullable;

/** What a native program keeps for itself, because it runs before the runtime does and must not enter it for each allocation. */
public interface NativeHost {
    /** A heap block or a global. From now on, the runtime hears when it is freed or escapes. */
    record Block(Extent extent, Allocation.Kind kind, boolean escaped) {}

    @Nullable
    Block blockAt(long address);

    @Nullable
    Extent localAt(long address);

    /** Whether a thread runs host code outside a directive, or a call of code without checks is under way. */
    boolean isBusy();

    /** Whether the program has had more than one thread. */
    boolean isThreaded();
}
