package org.accrun.runtime.data;

import java.lang.foreign.Arena;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.accrun.runtime.device.DeviceQueue;
import org.accrun.runtime.report.Waiting;
import org.jspecify.annotations.Nullable;

/** The queues of one device. Async arguments beyond the number of slots share queues, which only adds order. */
public final class ActivityQueues {
    /** {@code acc_async_sync}. */
    public static final int SYNCHRONOUS = -2;

    static final int SLOTS = Long.SIZE;

    private final DeviceMemory memory;
    private final Arena arena = Arena.ofAuto();
    private final @Nullable ActivityQueue[] slots = new ActivityQueue[SLOTS];

    /** A bit for each slot whose queue may hold work. */
    long busy;

    private final Unawaited ahead = new Unawaited();

    final Waiting waiting;

    /** The queues whose kernels follow pointers, and so may use any mapping. */
    private long roaming;

    ActivityQueues(DeviceMemory memory) {
        this.memory = memory;
        this.waiting = memory.waiting();
    }

    /** The queue of an async argument that is {@link #SYNCHRONOUS} or not negative. */
    public ActivityQueue get(int async) {
        if (async != SYNCHRONOUS) {
            ahead.catchUp();
        }
        ActivityQueue queue = slot(async == SYNCHRONOUS ? 0 : 1 + async % (SLOTS - 1));
        queue.number = async;
        return queue;
    }

    ActivityQueue synchronous() {
        return get(SYNCHRONOUS);
    }

    public Unawaited ahead() {
        return ahead;
    }

    public boolean isBusy() {
        ahead.catchUp();
        return busy != 0;
    }

    public void finishAll() {
        ahead.catchUp();
        for (long rest = busy; rest != 0; rest &= rest - 1) {
            lowest(rest).finish();
        }
    }

    void abandon() {
        Arrays.stream(slots).filter(Objects::nonNull).forEach(ActivityQueue::abandon);
    }

    public boolean areDone() {
        ahead.catchUp();
        for (long rest = busy; rest != 0; rest &= rest - 1) {
            if (!lowest(rest).isDone()) {
                return false;
            }
        }
        return true;
    }

    /** Those that may hold work. */
    public List<ActivityQueue> busyQueues() {
        ahead.catchUp();
        List<ActivityQueue> queues = new ArrayList<>();
        for (long rest = busy; rest != 0; rest &= rest - 1) {
            queues.add(lowest(rest));
        }
        return queues;
    }

    /** Notes that work on a mapping goes to {@code queue}. Synchronous work first waits for the queued work on that mapping. */
    public void use(Mapping mapping, ActivityQueue queue) {
        if (queue.isSynchronous() && !isOnlyUser(queue)) {
            waitForUsers(mapping, queue);
        }
        mapping.queues = (mapping.queues & busy) | queue.bit();
    }

    /** Notes that work on a cached copy goes to {@code queue}. The program knows nothing of the copy, and so cannot wait for it. */
    void order(CachedCopy copy, boolean writes, ActivityQueue queue) {
        if (!isOnlyUser(queue)) {
            waitFor(((writes ? copy.mapping.queues : copy.writers) | roaming) & busy, queue);
        }
        copy.mapping.queues = (copy.mapping.queues & busy) | queue.bit();
        copy.writers = writes ? queue.bit() : copy.writers;
    }

    /** Whether no other queue has work. */
    boolean isOnlyUser(ActivityQueue queue) {
        return (busy & ~queue.bit()) == 0;
    }

    /** Notes that a kernel in {@code queue} may reach any mapping. */
    public void useAll(ActivityQueue queue) {
        roaming = (roaming & busy) | queue.bit();
    }

    void waitForUsers(Mapping mapping, ActivityQueue waiter) {
        roaming &= busy;
        waitFor((mapping.queues | roaming) & busy, waiter);
    }

    /** Waits for the queued copies into this host memory. */
    public void settleHost(long start, long end) {
        for (long rest = busy; rest != 0; rest &= rest - 1) {
            if (lowest(rest).mayWriteHost(start, end)) {
                lowest(rest).finish();
            }
        }
    }

    boolean mayWriteHost(long start, long end) {
        for (long rest = busy; rest != 0; rest &= rest - 1) {
            if (lowest(rest).mayWriteHost(start, end)) {
                return true;
            }
        }
        return false;
    }

    void waitFor(long queues, ActivityQueue waiter) {
        for (long rest = queues; rest != 0; rest &= rest - 1) {
            waiter.waitFor(lowest(rest));
        }
    }

    private ActivityQueue lowest(long queues) {
        return slot(Long.numberOfTrailingZeros(queues));
    }

    private ActivityQueue slot(int slot) {
        ActivityQueue queue = slots[slot];
        if (queue == null) {
            DeviceQueue own = memory.device().newQueue();
            if (memory.observer() instanceof Listener observer) {
                own = new ObservedQueue(own, memory, () -> slot(slot).number, observer);
            }
            queue = new ActivityQueue(this, own, slot, arena);
            slots[slot] = queue;
        }
        return queue;
    }
}
