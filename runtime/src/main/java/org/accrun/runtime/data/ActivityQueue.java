package org.accrun.runtime.data;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.accrun.compiler.diagnostic.Failure;
import org.accrun.compiler.diagnostic.Position;
import org.accrun.runtime.device.DeviceQueue;
import org.accrun.runtime.device.PendingKernel;
import org.accrun.runtime.report.Tally;
import org.accrun.runtime.stream.HoldingQueue;
import org.jspecify.annotations.Nullable;

/** A device's queue, with what the host knows of the work in it and of the time spent on that work. */
public final class ActivityQueue {
    /** The most bytes that {@link #stage} takes. */
    static final long STAGED_LIMIT = 16 << 10;

    private static final long STAGING_BYTES = 16 * STAGED_LIMIT;

    /** With so many launches in it, the host waits for the queue. A driver keeps memory for each. */
    private static final int MOST_LAUNCHES = 8192;

    private final ActivityQueues all;
    private final HoldingQueue queue;
    private final long bit;
    private final MemorySegment staging;
    private final Stopwatch stopwatch = new Stopwatch();
    private long staged;
    private long generation;
    private long submissions;
    private int holders;
    private int launches;

    /** Queued work uses the program's own memory, or its result is wanted. */
    private boolean needed;

    /** The kernels that its work waits for. */
    private final List<PendingKernel> compilations = new ArrayList<>();

    /** The region that is being launched, and the account of the host's time in that. */
    private @Nullable Position region;

    private @Nullable Tally launching;

    /** The async argument that last led to it. */
    int number;

    /** Set while a thread waits for the device's queue without the device's monitor. No other may call that queue. */
    private volatile @Nullable CompletableFuture<Void> draining;

    /** The hull of the host memory that queued copies will write. */
    private long incomingStart = Long.MAX_VALUE;

    private long incomingEnd;

    private @Nullable Tally account;
    private @Nullable Tally lastCopy;
    private long accountSince;

    ActivityQueue(ActivityQueues all, DeviceQueue queue, int slot, Arena arena) {
        this.all = all;
        this.queue = new HoldingQueue(queue);
        this.bit = 1L << slot;
        this.staging = arena.allocate(STAGING_BYTES, 16);
    }

    /** The device's queue, for work to be added now. */
    public HoldingQueue submit() {
        all.busy |= bit;
        submissions++;
        return whenFree();
    }

    private HoldingQueue whenFree() {
        CompletableFuture<Void> other = draining;
        if (other != null) {
            other.join();
        }
        return queue;
    }

    /** Lends the device's queue to code that may add work at any time until {@link #release}. */
    public HoldingQueue hold() {
        holders++;
        lastCopy = null;
        return submit();
    }

    public Stopwatch stopwatch() {
        return stopwatch;
    }

    public void release() {
        holders--;
    }

    public int number() {
        return number;
    }

    public void finishIfSynchronous() {
        if (isSynchronous()) {
            finish();
        }
    }

    /** Ends a directive. The host waits for a synchronous one if it {@code must}, or if the program could tell otherwise. */
    public void complete(boolean must) {
        if (isSynchronous() && (must || needed)) {
            finish();
        } else if (isSynchronous() && isBusy()) {
            all.ahead().leave(this, region);
        }
    }

    /** Notes that a directive begins, which may be a region, or with nulls that it has ended. Its time goes to {@code time}. */
    public void launching(@Nullable Position position, @Nullable Tally time) {
        region = position;
        launching = time;
        charge(time);
    }

    /** Counts a kernel that is about to be queued. */
    public void countLaunch() {
        if (++launches > MOST_LAUNCHES) {
            finish();
        }
    }

    /** Holds later work back until the kernel is compiled. */
    public void await(PendingKernel kernel) {
        if (!compilations.contains(kernel)) {
            compilations.add(kernel);
            submit().await(kernel);
        }
    }

    /** Waits for what was posted to the mailbox, while later kernels may go on. */
    public void receive(Mailbox mailbox, long bytes) {
        Tally outer = account;
        try {
            awaitCompilers();
            charge(outer == null ? null : all.waiting.kernels());
            if (!mailbox.watch(whenFree(), bytes)) {
                finish();
            }
        } catch (Failure failure) {
            throw blame(failure);
        } finally {
            charge(outer);
        }
    }

    private void awaitCompilers() {
        while (!compilations.isEmpty()) {
            charge(all.waiting.compiling());
            compilations.removeFirst().get();
        }
    }

    /** Names the regions that a device's fault may stem from. */
    public Failure blame(Failure failure) {
        return isSynchronous() ? all.ahead().blame(failure, region) : failure;
    }

    /** Notes that queued work reads the program's own memory. */
    void readsHost() {
        needed = true;
    }

    boolean isSynchronous() {
        return bit == 1;
    }

    public void finish() {
        if (!isBusy()) {
            return;
        }
        Tally outer = account;
        Tally waiter = waiter();
        try {
            awaitCompilers();
            charge(waiter);
            whenFree().finish();
        } catch (Failure failure) {
            throw blame(failure);
        } finally {
            charge(outer);
        }
        settle();
    }

    /** A wait counts towards the copy that is being made, or else towards one that was queued last. */
    private Tally waiter() {
        Tally copy = account == null ? lastCopy : account == launching ? null : account;
        return copy == null ? all.waiting.kernels() : copy;
    }

    /** {@link #finish} for a caller that does not hold the device's monitor. Other threads use the other queues meanwhile. */
    public void finishUnlocked(DataEnvironment device) {
        CompletableFuture<Void> turn = new CompletableFuture<>();
        long awaited;
        while (true) {
            synchronized (device) {
                if (!isBusy()) {
                    return;
                }
                if (draining == null) {
                    draining = turn;
                    awaited = submissions;
                    break;
                }
            }
            whenFree();
        }
        long start = System.nanoTime();
        try {
            queue.finish();
        } finally {
            draining = null;
            turn.complete(null);
        }
        synchronized (device) {
            waiter().addTime(System.nanoTime() - start);
            if (submissions == awaited) {
                settle();
            }
        }
    }

    public boolean isDone() {
        if (isBusy() && (draining != null || !queue.isIdle())) {
            return false;
        }
        finish();
        return true;
    }

    /** Holds later work back until the work now in {@code other} is done. */
    public void waitFor(ActivityQueue other) {
        if (other == this || !other.isBusy()) {
            return;
        }
        if (isSynchronous() || other.all != all) {
            other.finish();
            return;
        }
        try (DeviceQueue.Event event = other.whenFree().mark()) {
            submit().after(event);
        }
    }

    /** The same as {@link #charge} for a copy, which a later wait counts towards too. */
    @Nullable
    Tally chargeCopy(Tally copy) {
        lastCopy = isSynchronous() ? null : copy;
        return charge(copy);
    }

    /** Counts the host's time from now on towards {@code next}, and returns what it was counted towards until now. */
    public @Nullable Tally charge(@Nullable Tally next) {
        Tally previous = account;
        if (next != previous) {
            long now = System.nanoTime();
            if (previous != null) {
                previous.addTime(now - accountSince);
            }
            account = next;
            accountSince = now;
        }
        return previous;
    }

    /** The address of host memory that lasts until the work queued next is done. */
    long stage(long bytes) {
        if (staged + bytes > STAGING_BYTES) {
            finish();
        }
        long address = staging.address() + staged;
        staged += (bytes + 15) & -16;
        all.busy |= bit;
        return address;
    }

    void expectOnHost(long start, long end) {
        needed = true;
        incomingStart = Math.min(incomingStart, start);
        incomingEnd = Math.max(incomingEnd, end);
    }

    boolean mayWriteHost(long start, long end) {
        return start < incomingEnd && incomingStart < end;
    }

    boolean isBusy() {
        return (all.busy & bit) != 0;
    }

    long bit() {
        return bit;
    }

    /** How often the host has seen the queue empty. */
    long generation() {
        return generation;
    }

    /** Starts a launch that is held. A kernel that took it over could not tell that its memory had another use by then. */
    void startHeld() {
        whenFree().flush();
    }

    /** The device's queue below what holds launches back, for a tool. With one, none is held. */
    public DeviceQueue observed() {
        return submit().flush();
    }

    /** Drops a launch that is held, since the device is being closed. */
    void abandon() {
        HoldingQueue.Held _ = queue.take();
    }

    private void settle() {
        stopwatch.read();
        generation++;
        staged = 0;
        launches = 0;
        needed = false;
        compilations.clear();
        if (isSynchronous()) {
            all.ahead().clear();
        }
        incomingStart = Long.MAX_VALUE;
        incomingEnd = 0;
        if (holders == 0) {
            all.busy &= ~bit;
        }
    }
}
