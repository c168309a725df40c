package org.accrun.runtime.region;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.accrun.compiler.analysis.Shape;
import org.accrun.runtime.data.DeviceCopy;
import org.accrun.runtime.launch.PointerUse;
import org.jspecify.annotations.Nullable;

/** What one thread knows of the pointers of one kernel on one device, and what they lead to in the launch in hand. */
final class KernelPointers {
    /** Enough for arrays that change roles from step to step. */
    private static final int KEPT_WALKS = 6;

    @SuppressWarnings("ArrayRecordComponent") // Never compared.
    private record Walk(long[] key, List<Shape> shapes, LinkedData data) {}

    final List<PointerUse> uses;

    /** For each use that touches memory, what was known of it, or else what has been searched for. */
    final @Nullable KnownPointer[] known;

    final KernelData.@Nullable Root[] located;

    private final KnownPointers[] history;
    private final List<Walk> walks = new ArrayList<>();
    private final Key key = new Key();
    private final List<Shape> shapes = new ArrayList<>();

    KernelPointers(List<PointerUse> uses) {
        this.uses = uses;
        this.known = new KnownPointer[uses.size()];
        this.located = new KernelData.Root[uses.size()];
        this.history = Stream.generate(KnownPointers::new).limit(uses.size()).toArray(KnownPointers[]::new);
    }

    @Nullable
    KnownPointer recall(int use, RegionContext context) {
        return history[use].find(uses.get(use), context);
    }

    void remember(int use, KernelData.Root root, RegionContext context) {
        if (KnownPointer.of(root, context) instanceof KnownPointer found) {
            history[use].add(uses.get(use).pointer, found);
        }
    }

    /** Whether the kernel may read or write pointers through a use whose data lies in this copy. */
    static boolean isLinked(PointerUse use, DeviceCopy copy) {
        return (use.movesPointers || copy.hasLinks()) && !use.shape.get().isPlain();
    }

    /** Begins to name the uses that are linked, for {@link #walk}. */
    void beginWalk() {
        key.clear();
        shapes.clear();
    }

    void walkFrom(PointerUse use, long pointer, long from, long to) {
        key.add(pointer);
        key.add(from);
        key.add(to);
        shapes.add(use.shape.get());
    }

    boolean walksFromAny() {
        return !shapes.isEmpty();
    }

    /** What an earlier walk from those found, if the pointers that it translated are still so. */
    @Nullable
    LinkedData walk() {
        for (int i = 0; i < walks.size(); i++) {
            Walk walk = walks.get(i);
            if (key.is(walk.key) && walk.shapes.equals(shapes) && walk.data.isCurrent()) {
                return walk.data;
            }
        }
        return null;
    }

    void rememberWalk(LinkedData data) {
        walks.removeIf(walk -> !walk.data.isCurrent() || key.is(walk.key));
        walks.addFirst(new Walk(key.copy(), List.copyOf(shapes), data));
        walks.subList(Math.min(KEPT_WALKS, walks.size()), walks.size()).clear();
    }
}
