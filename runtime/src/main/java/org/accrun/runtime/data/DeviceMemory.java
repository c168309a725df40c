package org.accrun.runtime.data;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.accrun.compiler.diagnostic.Diagnostic;
import org.accrun.compiler.diagnostic.Failure;
import org.accrun.compiler.diagnostic.Position;
import org.accrun.runtime.device.Device;
import org.accrun.runtime.device.DeviceKind;
import org.accrun.runtime.memory.Allocations;
import org.accrun.runtime.memory.Extent;
import org.accrun.runtime.memory.HostWatch;
import org.accrun.runtime.report.Waiting;
import org.jspecify.annotations.Nullable;

/** An open device, with the memory that the runtime holds on it. */
public final class DeviceMemory {
    private static final long ALIGNMENT = 16;

    private final Device device;
    private final ActivityQueues queues;
    private final MemoryPool pool;
    private final Transfers transfers;
    private final Pinning pinning;
    private final PresentTable present = new PresentTable();
    private final Allocations allocations;
    private final Cache cache;
    private final Residency residency;
    private final Spans spans = new Spans(this);

    /** What {@code acc_malloc} gave out, each as a mapping of its own addresses to themselves. */
    private final MappingIndex allocated = new MappingIndex(true);

    private final @Nullable Listener observer;
    /** How often each pointer has been mapped with no elements. */
    final Map<Long, Integer> emptySections = new HashMap<>();

    /** The program has had the address of some of its memory. */
    boolean exposes;

    private final Pace pace;
    private final boolean eager;
    private final boolean shared;
    private long directives;
    private long disturbances;
    private long linkage;
    private long arrangement;
    private @Nullable Mailbox mailbox;

    DeviceMemory(
            Device device,
            Allocations allocations,
            Object monitor,
            boolean eager,
            Pace pace,
            @Nullable Listener observer) {
        this.pace = pace;
        this.eager = eager || (observer != null && observer.copiesAtOnce());
        this.shared = device.info().sharedMemory();
        this.observer = observer;
        this.allocations = allocations;
        this.cache = new Cache(this, allocations.watch());
        this.residency = new Residency(this, cache, allocations, monitor, this.eager);
        this.device = device;
        this.queues = new ActivityQueues(this);
        this.pool = new MemoryPool(device, queues);
        this.pinning = new Pinning(device, queues, allocations, monitor);
        this.transfers = new Transfers(this, queues, pinning, allocations, observer);
    }

    /** Whether each directive does all that it says before it returns. */
    public boolean isEager() {
        return eager;
    }

    public boolean isShared() {
        return shared;
    }

    public Waiting waiting() {
        return pace.waiting();
    }

    boolean isTimed() {
        return pace.isTimed();
    }

    /** Ends a directive whose work is in the queue. */
    public void complete(ActivityQueue queue) {
        queue.complete(eager || shared || !pace.hidesWork(exposes));
    }

    public Device device() {
        return device;
    }

    public @Nullable Listener observer() {
        return observer;
    }

    public ActivityQueues queues() {
        return queues;
    }

    public MemoryPool pool() {
        return pool;
    }

    public Transfers transfers() {
        return transfers;
    }

    public PresentTable present() {
        return present;
    }

    public Cache cache() {
        return cache;
    }

    public Residency residency() {
        return residency;
    }

    public Spans spans() {
        return spans;
    }

    HostWatch watch() {
        return allocations.watch();
    }

    Allocations allocations() {
        return allocations;
    }

    /** Changes whenever bytes may have ceased to be valid or newer, or the host has noted some of the device's. */
    long disturbances() {
        return disturbances;
    }

    void disturb() {
        disturbances++;
    }

    /** Changes whenever a pointer that some kernel follows may have another value or target. */
    public long linkage() {
        return linkage;
    }

    public void relink() {
        linkage++;
        disturbances++;
    }

    /** Changes whenever the addresses that a launch has found may be wrong, though its mappings are still there. */
    long arrangement() {
        return arrangement;
    }

    void rearrange() {
        arrangement++;
        relink();
    }

    public MappingIndex allocated() {
        return allocated;
    }

    /**
     * Takes memory for sections, in one block. Element 0 of each is aligned, wherever the section starts, so that kernels can
     * use wide loads. The list is empty if there is no room.
     */
    List<DeviceCopy> place(List<Section> sections, ActivityQueue queue) {
        long[] starts = new long[sections.size() + 1];
        for (int i = 0; i < sections.size(); i++) {
            starts[i + 1] = (starts[i] + skew(sections, i) + sections.get(i).bytes() + ALIGNMENT - 1) & -ALIGNMENT;
        }
        MemoryPool.Block block = take(starts[sections.size()], queue);
        if (block == null) {
            return List.of();
        }
        DeviceCopy.Share share = new DeviceCopy.Share(block);
        List<DeviceCopy> copies = new ArrayList<>();
        for (int i = 0; i < sections.size(); i++) {
            Extent room = new Extent(starts[i], starts[i + 1]).moved(block.address());
            copies.add(new DeviceCopy(sections.get(i).extent(), room.start() + skew(sections, i), share, room));
        }
        return copies;
    }

    /** A copy may start at any member of a struct, so it keeps the host's alignment too. */
    private static long skew(List<Section> sections, int index) {
        Section section = sections.get(index);
        return (section.start() - (section.base() & -Long.BYTES)) & (sections.size() == 1 ? 255 : ALIGNMENT - 1);
    }

    /** Cached copies give way. */
    MemoryPool.@Nullable Block take(long bytes, @Nullable ActivityQueue queue) {
        MemoryPool.Block block = pool.take(bytes, queue);
        while (block == null && bytes <= freeBytes() && cache.evict(Math.max(1, bytes - pool.freeBytes()))) {
            block = pool.take(bytes, queue);
        }
        return block;
    }

    /** Leaves the memory that cached copies had to a library, which may need it. */
    void makeWay() {
        if (device.info().kind() == DeviceKind.CUDA && pool.freeBytes() > 2 * device.freeMemoryBytes()) {
            pool.trim();
        }
    }

    /** What the program could still allocate. */
    long freeBytes() {
        return pool.freeBytes() + cache.idleBytes();
    }

    /** Makes a mapping with memory of its own, which is in no table yet. */
    public Mapping map(Section section, ActivityQueue queue) {
        return map(List.of(section), queue).getFirst();
    }

    List<Mapping> map(List<Section> sections, ActivityQueue queue) {
        List<DeviceCopy> copies = place(sections, queue);
        if (copies.isEmpty()) {
            throw exhausted(sections);
        }
        return IntStream.range(0, copies.size())
                .mapToObj(i -> map(sections.get(i), copies.get(i)))
                .toList();
    }

    Mapping map(Section section, DeviceCopy copy) {
        Mapping mapping = new Mapping(section, copy);
        if (observer != null) {
            observer.on(new Event.Mapped(this, mapping));
        }
        return mapping;
    }

    /** Enters a mapping in the present table, where kernels that follow pointers will find it before any cached copy. */
    void makePresent(Mapping mapping) {
        present.add(mapping);
        if (cache.overlapping(mapping.start(), mapping.end()).stream().anyMatch(copy -> copy.mapping.copy.linked)) {
            relink();
        }
    }

    /** Notes that no launch may use the mapping any more. */
    void retire(Mapping mapping) {
        mapping.removed = true;
        disturb();
        if (mapping.copy.linked) {
            relink();
        }
    }

    /** Frees a mapping that is in no table any more, once the work on it in every queue is done. */
    public void free(Mapping mapping, ActivityQueue queue) {
        if (observer != null) {
            observer.on(new Event.Unmapped(this, mapping, queue));
        }
        retire(mapping);
        queues.waitForUsers(mapping, queue);
        if (mapping.copy.cached instanceof CachedCopy cached) {
            cached.mapping.queues |= queue.bit();
            cached.writers |= queue.bit();
        }
        release(mapping.copy, queue);
    }

    /** One holder less has the copy. Its work is in {@code queue}. */
    void release(DeviceCopy copy, ActivityQueue queue) {
        copy.holders--;
        if (copy.share instanceof DeviceCopy.Share share) {
            share.queues |= queue.bit();
            if (copy.holders == 0 && --share.copies == 0) {
                queues.waitFor(share.queues & queues.busy, queue);
                pool.give(share.block, queue);
            }
        }
    }

    public MemoryPool.Block scratch(long bytes, ActivityQueue queue) {
        MemoryPool.Block block = take(bytes, queue);
        if (block == null) {
            throw exhausted("the region's private and temporary data", bytes, Position.UNKNOWN, "");
        }
        return block;
    }

    /** The mailbox, with room for so many bytes of records and of results. */
    public Mailbox mailbox(long recordBytes, long resultBytes, ActivityQueue queue) {
        if (mailbox == null || !mailbox.hasRoom(recordBytes, resultBytes)) {
            mailbox = new Mailbox(this, recordBytes, resultBytes, queue);
        }
        return mailbox;
    }

    /** The device's side of a mapping or allocation that holds this address. */
    public @Nullable Mapping atDeviceAddress(long address) {
        Mapping allocation = allocated.containing(address);
        return allocation != null ? allocation : present.device().containing(address);
    }

    /** The device address of a host pointer, for the program to keep. */
    public long expose(Mapping mapping, long pointer) {
        queues.ahead().catchUp();
        if (!mapping.exposed) {
            ActivityQueue queue = queues.synchronous();
            residency.diverge(mapping, mapping.start(), mapping.end(), queue);
            residency.settle(queue);
            queue.finish();
            mapping.exposed = true;
            exposes = true;
            relink();
        }
        return pointer + mapping.shift();
    }

    long nextDirective() {
        return ++directives;
    }

    /** Waits for all queued work, and drops the present data that is picked, without copying it back. */
    public void unmapIf(Predicate<Mapping> picked) {
        List<Mapping> dropped = present.host().all().stream().filter(picked).toList();
        // They leave the table first, since the wait may fail.
        for (Mapping mapping : dropped) {
            present.remove(mapping);
            retire(mapping);
        }
        queues.finishAll();
        dropped.forEach(mapping -> free(mapping, queues.get(ActivityQueues.SYNCHRONOUS)));
    }

    /** Frees all data, as {@code shutdown} does. Compiled kernels stay. */
    void clear() {
        queues.finishAll();
        ActivityQueue queue = queues.get(ActivityQueues.SYNCHRONOUS);
        residency.giveUp(cache.all());
        cache.nextEpoch(queue);
        for (Mapping mapping : present.host().all()) {
            present.remove(mapping);
            free(mapping, queue);
        }
        for (Mapping allocation : allocated.all()) {
            allocated.remove(allocation);
            free(allocation, queue);
        }
        pool.trim();
    }

    Failure exhausted(List<Section> sections) {
        Section first = sections.getFirst();
        return exhausted(
                sections.size() == 1 ? first.toString() : first.name() + ", in " + sections.size() + " pieces,",
                sections.stream().mapToLong(Section::bytes).sum(),
                first.position(),
                first.name());
    }

    private Failure exhausted(String what, long bytes, Position position, String variable) {
        long free = freeBytes();
        long held = pool.usedBytes() - cache.idleBytes();
        String message = "out of device memory: " + what + " needs " + Sizes.inWords(bytes)
                + (bytes > free ? "" : " in one piece") + ", but the program already holds " + Sizes.inWords(held)
                + " of the " + Sizes.inWords(held + free) + " that it can have on "
                + device.info().name() + ", which leaves "
                + Sizes.inWords(free)
                + "; use smaller sections, or remove data that is no longer needed with `exit data`";
        return new Failure(
                Failure.Kind.MACHINE,
                List.of(Diagnostic.error(position, message).about(variable)));
    }

    void close() {
        queues.abandon();
        residency.close();
        pinning.forget();
        device.close();
    }
}
