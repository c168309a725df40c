package org.accrun.runtime.region;

import org.accrun.runtime.launch.PointerUse;
import org.jspecify.annotations.Nullable;

/** The places that one pointer of a kernel has led to. */
final class KnownPointers {
    /** Enough for a pointer that moves through arrays which change roles. */
    private static final int RECENT = 4;

    private final @Nullable KnownPointer[] recent = new KnownPointer[RECENT];
    private final Memos<KnownPointer> byValue = new Memos<>();
    private int next;

    @Nullable
    KnownPointer find(PointerUse use, RegionContext context) {
        KnownPointer exact = byValue.get(use.pointer);
        if (exact != null && exact.holds(use, context)) {
            return exact;
        }
        for (KnownPointer known : recent) {
            if (known != null && known != exact && known.holds(use, context)) {
                return known;
            }
        }
        return null;
    }

    void add(long pointer, KnownPointer known) {
        byValue.put(pointer, known);
        recent[next] = known;
        next = (next + 1) % RECENT;
    }
}
