package org.accrun.tests.fuzz.programs;

import java.util.ArrayList;
import java.util.List;

/** A heap block, a global or a local: its two memories, its part of the present table, and the queued work that uses it. */
final class Allocation {
    final int size;
    final Cells host;
    /** The same as {@link #host} where memory is shared. Only the present sections mean anything. */
    final Cells device;

    final List<Section> sections = new ArrayList<>();
    boolean freed;
    /** Whether a thread counts in the word beside it. */
    boolean ticking;

    private final boolean shared;
    /** Queues, one bit each. */
    private int readers;

    private int writers;

    Allocation(int size, boolean shared) {
        this.size = size;
        this.shared = shared;
        host = new Cells(size);
        device = shared ? host : host.copy();
    }

    Allocation(Allocation other) {
        size = other.size;
        shared = other.shared;
        host = other.host.copy();
        device = shared ? host : other.device.copy();
        sections.addAll(other.sections);
        freed = other.freed;
        ticking = other.ticking;
        readers = other.readers;
        writers = other.writers;
    }

    /** Notes an access by a queue, or by synchronous work if that is 0. */
    void use(int queue, boolean writes) {
        int own = queue == 0 ? 0 : 1 << queue;
        int rivals = (writers | (writes ? readers : 0)) & ~own;
        if (rivals != 0) {
            throw new Refused("a race", rivals);
        }
        readers |= own;
        writers |= writes ? own : 0;
    }

    /** From now on the work of {@code queue} counts as that of {@code waiter}, or as done if that is 0. */
    void await(int queue, int waiter) {
        readers = handedOver(readers, queue, waiter);
        writers = handedOver(writers, queue, waiter);
    }

    private static int handedOver(int queues, int queue, int waiter) {
        return (queues & (1 << queue)) == 0 ? queues : ((queues & ~(1 << queue)) | (1 << waiter)) & ~1;
    }

    void forgetOnDevice(int start, int end) {
        if (!shared) {
            device.forget(start, end);
        }
    }
}
