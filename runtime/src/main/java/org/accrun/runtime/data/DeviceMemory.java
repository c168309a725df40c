package org.accrun.runtime.data;

import java.util.List;
import java.util.function.Predicate;
import org.accrun.compiler.diagnostic.Diagnostic;
import org.accrun.compiler.diagnostic.Failure;
import org.accrun.compiler.diagnostic.Position;
import org.accrun.runtime.device.Device;
import org.accrun.runtime.memory.Allocations;
import org.accrun.runtime.observe.Event;
import org.accrun.runtime.observe.Observer;
import org.jspecify.annotations.Nullable;

/** An open device, with the memory that the runtime holds on it. */
public final class DeviceMemory {
    private final Device device;
    private final ActivityQueues queues;
    private final MemoryPool pool;
    private final Transfers transfers;
    private final Pinning pinning;
    private final PresentTable present = new PresentTable();
    private final PresentTable constants = new PresentTable();

    /** What {@code acc_malloc} gave out, each as a mapping of its own addresses to themselves. */
    private final MappingIndex allocated = new MappingIndex(true);

    private final @Nullable Observer observer;
    private long directives;
    private @Nullable Mailbox mailbox;

    DeviceMemory(Device device, Allocations allocations, Object monitor, @Nullable Observer observer) {
        this.observer = observer;
        this.device = device;
        this.queues = new ActivityQueues(this);
        this.pool = new MemoryPool(device, queues);
        this.pinning = new Pinning(device, queues, allocations, monitor);
        this.transfers = new Transfers(this, queues, pinning, allocations.loans(), observer);
    }

    public Device device() {
        return device;
    }

    public @Nullable Observer observer() {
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

    /** The copies of the program's constant data, which stay. */
    public PresentTable constants() {
        return constants;
    }

    public MappingIndex allocated() {
        return allocated;
    }

    /** Makes a mapping that is in no table yet, whose device address is {@code skew} bytes past a multiple of 256. */
    public Mapping map(Section section, long skew, ActivityQueue queue) {
        MemoryPool.Block block = pool.take(section.bytes() + skew, queue);
        if (block == null) {
            throw exhausted(section.toString(), section.bytes(), section.position(), section.name());
        }
        Mapping mapping = new Mapping(section, block.address() + skew, block);
        if (observer != null) {
            observer.on(new Event.Mapped(this, mapping));
        }
        return mapping;
    }

    /** Frees a mapping that is in no table any more, once the work on it in every queue is done. */
    public void free(Mapping mapping, ActivityQueue queue) {
        if (observer != null) {
            observer.on(new Event.Unmapped(this, mapping, queue));
        }
        mapping.removed = true;
        queues.waitForUsers(mapping, queue);
        if (mapping.block != null) {
            pool.give(mapping.block, queue);
        }
    }

    public MemoryPool.Block scratch(long bytes, ActivityQueue queue) {
        MemoryPool.Block block = pool.take(bytes, queue);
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
        mapping.exposed = true;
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
            mapping.removed = true;
        }
        queues.finishAll();
        dropped.forEach(mapping -> free(mapping, queues.get(ActivityQueues.SYNCHRONOUS)));
    }

    /** Frees all data, as {@code shutdown} does. Compiled kernels stay. */
    void clear() {
        queues.finishAll();
        ActivityQueue queue = queues.get(ActivityQueues.SYNCHRONOUS);
        for (PresentTable table : List.of(present, constants)) {
            for (Mapping mapping : table.host().all()) {
                table.remove(mapping);
                free(mapping, queue);
            }
        }
        for (Mapping allocation : allocated.all()) {
            allocated.remove(allocation);
            free(allocation, queue);
        }
        pool.trim();
    }

    private Failure exhausted(String what, long bytes, Position position, String variable) {
        String message = "out of device memory: " + what + " needs " + Sizes.inWords(bytes) + ", but "
                + device.info().name()
                + " has " + Sizes.inWords(pool.freeBytes()) + " free and the program holds "
                + Sizes.inWords(pool.usedBytes())
                + " there; use smaller sections, or remove data that is no longer needed with `exit data`";
        return new Failure(
                Failure.Kind.MACHINE,
                List.of(Diagnostic.error(position, message).about(variable)));
    }

    void close() {
        pinning.forget();
        device.close();
    }
}
