package org.accrun.runtime.region;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.accrun.runtime.data.Mapping;
import org.accrun.runtime.data.MappingIndex;
import org.accrun.runtime.memory.Extent;
import org.accrun.runtime.memory.HostMemory;
import org.accrun.runtime.memory.ReadablePages;
import org.jspecify.annotations.Nullable;

/**
 * Lets a kernel follow host pointers that lie in its data, as it could with managed memory. A word counts as a pointer
 * if it points into a known allocation. Such words are translated on the device for one kernel, and then put back.
 *
 * <p>Where the program has attached a pointer in a mapping, it is trusted to have attached all that the kernel follows.
 */
final class PointerGraph {
    /** Neighbouring pointers, from a host address on. Their mapping is null where it is an implicit copy that is yet to be made. */
    private record Run(@Nullable Mapping holder, long address, List<Long> pointers) {}

    private record Node(@Nullable Mapping mapping, Extent extent) {}

    private final ImplicitData implicit;
    private final List<Run> runs = new ArrayList<>();
    private final Set<Mapping> seenMappings = new HashSet<>();
    private final Set<Long> seenExtents = new HashSet<>();
    private final Set<Long> scanned = new HashSet<>();

    /** The starts of the blocks that a pointer leads into, and not just to the end of. */
    private final Set<Long> entered = new HashSet<>();

    private final Map<Long, Long> hostPointers = new HashMap<>();

    PointerGraph(ImplicitData implicit) {
        this.implicit = implicit;
    }

    static boolean isPlausible(long word) {
        return word >= ReadablePages.PAGE && word < 1L << 57;
    }

    /** Finds the pointers that can be reached from some host addresses, and asks for copies of their absent targets. */
    void discover(@Nullable Mapping root, long from, long to, String name, RegionContext context) {
        long version = context.memory().transfers().layoutVersion();
        if (root != null && root.closedAtVersion == version) {
            return;
        }
        boolean closed = true;
        Deque<Node> work = new ArrayDeque<>();
        work.add(new Node(root, new Extent(from, to)));
        while (!work.isEmpty()) {
            Node node = work.remove();
            Mapping mapping = node.mapping();
            if (mapping != null && mapping.hasAttachments()) {
                for (Mapping target : mapping.attachedTargets()) {
                    closed &= visit(target, work) || target.pointerFree;
                }
            } else if (mapping == null || !isPointerFree(mapping, context)) {
                closed = false;
                scan(node, name, work, context);
            }
        }
        if (root != null && closed) {
            root.closedAtVersion = version;
        }
    }

    /** Translates the pointers on the device, once the copies are made. */
    void translate(RegionContext context) {
        for (int r = 0; r < runs.size(); r++) {
            Run run = runs.get(r);
            List<Long> translated = new ArrayList<>();
            for (long pointer : run.pointers()) {
                Mapping target = target(implicit.table().host(), pointer);
                target = target == null ? presentTarget(pointer, context) : target;
                translated.add(target == null ? pointer : pointer + target.shift());
                hostPointers.put(translated.getLast(), pointer);
            }
            context.memory().transfers().storePointers(holder(run), run.address(), translated, context.queue());
        }
        forgetSearch();
    }

    /** Puts host pointers back, wherever the kernel has moved them among their places. */
    void restore(RegionContext context) {
        if (runs.isEmpty()) {
            return;
        }
        try (Arena arena = Arena.ofShared()) {
            List<MemorySegment> images = new ArrayList<>();
            for (Run run : runs) {
                images.add(arena.allocate(ValueLayout.JAVA_LONG, run.pointers().size()));
                context.queue()
                        .submit()
                        .copyToHost(
                                images.getLast().address(),
                                run.address() + holder(run).shift(),
                                images.getLast().byteSize());
            }
            context.queue().finish();
            for (int i = 0; i < runs.size(); i++) {
                List<Long> pointers = new ArrayList<>();
                for (long value : images.get(i).toArray(ValueLayout.JAVA_LONG)) {
                    pointers.add(hostPointers.containsKey(value) ? hostPointers.get(value) : implicit.toHost(value));
                }
                context.memory()
                        .transfers()
                        .storePointers(holder(runs.get(i)), runs.get(i).address(), pointers, context.queue());
            }
        } finally {
            forget();
        }
    }

    void forget() {
        runs.clear();
        hostPointers.clear();
        forgetSearch();
    }

    private void forgetSearch() {
        seenMappings.clear();
        seenExtents.clear();
        scanned.clear();
        entered.clear();
    }

    private Mapping holder(Run run) {
        return Objects.requireNonNull(
                run.holder() == null ? implicit.table().host().containing(run.address()) : run.holder());
    }

    private boolean visit(Mapping mapping, Deque<Node> work) {
        return seenMappings.add(mapping) && work.add(new Node(mapping, new Extent(mapping.start(), mapping.end())));
    }

    /** The device got its host pointers from the host's copy, which is much cheaper to look through. */
    private static boolean isPointerFree(Mapping mapping, RegionContext context) {
        if (!mapping.pointerFree) {
            Extent extent = new Extent(mapping.start(), mapping.end());
            Extent storage = context.variables().storageOf(extent.start());
            Extent readable =
                    storage == null ? context.program().pages().around(extent.start(), extent) : extent.within(storage);
            mapping.pointerFree = !holdsPointer(readable, context);
        }
        return mapping.pointerFree;
    }

    private static boolean holdsPointer(Extent extent, RegionContext context) {
        for (long address = (extent.start() + 7) & -8; address + 8 <= extent.end(); address += 8) {
            long word = HostMemory.word(address);
            if (isPlausible(word) && (storage(word, context) != null || presentTarget(word, context) != null)) {
                return true;
            }
        }
        return false;
    }

    private void scan(Node node, String name, Deque<Node> work, RegionContext context) {
        Extent extent = node.extent();
        Mapping source = node.mapping() == null ? implicit.table().host().containing(extent.start()) : node.mapping();
        long image = extent.start();
        try (Arena arena = Arena.ofConfined()) {
            if (source != null
                    && source.contains(extent.start(), extent.end())
                    && (node.mapping() != null || holdsPointer(extent, context))) {
                image = arena.allocate(extent.bytes()).address();
                context.queue().submit().copyToHost(image, extent.start() + source.shift(), extent.bytes());
                context.queue().finish();
            }
            Run run = null;
            for (long address = (extent.start() + 7) & -8; address + 8 <= extent.end(); address += 8) {
                long word = HostMemory.word(image + address - extent.start());
                if (!isPlausible(word) || !follow(word, name, work, context)) {
                    run = null;
                    continue;
                }
                if (run == null) {
                    run = new Run(node.mapping(), address, new ArrayList<>());
                    runs.add(run);
                }
                run.pointers().add(word);
            }
        }
    }

    private boolean follow(long pointer, String name, Deque<Node> work, RegionContext context) {
        Mapping present = presentTarget(pointer, context);
        if (present != null) {
            ScatteredObjects.warnOfPointer(pointer, present, name, context);
            visit(present, work);
            return true;
        }
        Extent inside = context.variables().storageOf(pointer);
        if (inside != null) {
            entered.add(inside.start());
            copy(inside, inside.start(), name, work, context);
            return true;
        }
        Extent before = context.variables().storageOf(pointer - 1);
        if (before != null) {
            copy(before, before.start(), name, work, context);
        }
        // An array that is counted from 1 has its pointer just before it, which may also be where another block ends.
        Extent after = before != null && entered.contains(before.start())
                ? null
                : context.variables().storageOf(pointer + Long.BYTES);
        if (after == null || context.memory().present().host().overlapping(pointer, after.end()) != null) {
            return before != null;
        }
        copy(after, pointer, name, work, context);
        return true;
    }

    /** Asks for a copy from {@code start} to the end of the storage, and has the storage searched for further pointers. */
    private void copy(Extent storage, long start, String name, Deque<Node> work, RegionContext context) {
        if (seenExtents.add(start)) {
            String targets = "what " + name + " points to";
            if (context.program().messages().isFirstAbout(context.region().position(), targets)) {
                context.program()
                        .messages()
                        .beyondSpecification(
                                context.region().position(),
                                name,
                                name
                                        + " holds pointers to data that is not present; accrun follows them, but other compilers need a clause for each, such as copy("
                                        + name + "[0:n][0:m]) or copy(" + name + "[i].member[0:m])");
            }
            implicit.need(
                    context.section(targets, new Extent(start, storage.end()), start, 0),
                    start == storage.start() ? ImplicitData.Care.FOLLOWED : ImplicitData.Care.GUESSED,
                    context);
        }
        if (scanned.add(storage.start())) {
            work.add(new Node(null, storage));
        }
    }

    private static @Nullable Mapping presentTarget(long pointer, RegionContext context) {
        MappingIndex present = context.memory().present().host();
        Mapping mapping = present.through(pointer);
        if (mapping != null || present.isEmpty()) {
            return mapping;
        }
        Extent storage = storage(pointer, context);
        return storage == null ? present.containing(pointer - 1) : present.overlapping(storage.start(), storage.end());
    }

    /** A pointer may lie just past its array, as a vector's end does, or just before it. */
    private static @Nullable Extent storage(long pointer, RegionContext context) {
        Extent storage = context.variables().storageOf(pointer);
        storage = storage == null ? context.variables().storageOf(pointer - 1) : storage;
        return storage == null ? context.variables().storageOf(pointer + Long.BYTES) : storage;
    }

    private static @Nullable Mapping target(MappingIndex index, long pointer) {
        Mapping mapping = index.containing(pointer);
        return mapping == null ? index.containing(pointer - 1) : mapping;
    }
}
