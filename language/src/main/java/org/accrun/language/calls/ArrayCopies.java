package org.accrun.language.calls;

import java.lang.ref.PhantomReference;
import java.lang.ref.ReferenceQueue;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.WeakHashMap;
import org.accrun.compiler.diagnostic.Failure;
import org.accrun.runtime.data.Sizes;
import org.accrun.runtime.execution.OutsideCalls;
import org.accrun.runtime.memory.Extent;
import org.accrun.runtime.memory.Libc;

/**
 * The native blocks that stand in for Java's arrays. An array has the same block as long as it lives, so two arguments
 * overlap in C exactly as in Java, and its data is found on the device in a later call.
 */
final class ArrayCopies {
    private static final class Copy extends PhantomReference<Object> {
        final Extent block;

        Copy(Object array, Extent block, ReferenceQueue<Object> collected) {
            super(array, collected);
            this.block = block;
        }
    }

    private final OutsideCalls runtime;
    private final Map<Object, Copy> byArray = new WeakHashMap<>();
    private final Set<Copy> unfreed = new HashSet<>();
    private final ReferenceQueue<Object> collected = new ReferenceQueue<>();

    ArrayCopies(OutsideCalls runtime) {
        this.runtime = runtime;
    }

    synchronized long addressOf(Object array) {
        Copy copy = byArray.get(array);
        if (copy == null) {
            // One byte more keeps a pointer to the array's end inside the block.
            long bytes = Pointee.bytesOf(array) + 1;
            long start = Libc.malloc(bytes);
            if (start == 0) {
                throw Failure.machine("out of memory for the copy of an array of " + Sizes.inWords(bytes)
                        + "; a MemorySegment needs none");
            }
            copy = new Copy(array, new Extent(start, start + bytes), collected);
            runtime.addStandIn(copy.block);
            byArray.put(array, copy);
            unfreed.add(copy);
        }
        return copy.block.start();
    }

    /** Frees the blocks of the arrays that are gone, on the devices too. */
    void sweep() {
        while (collected.poll() instanceof Copy copy) {
            free(copy);
        }
    }

    private synchronized void free(Copy copy) {
        runtime.removeStandIn(copy.block);
        unfreed.remove(copy);
        Libc.free(copy.block.start());
    }

    /** The devices are closed already. */
    synchronized void close() {
        unfreed.forEach(copy -> Libc.free(copy.block.start()));
        unfreed.clear();
        byArray.clear();
    }
}
