package org.accrun.backend.driver;

import org.accrun.runtime.data.Event;
import org.accrun.runtime.device.CompiledKernel;
import org.accrun.runtime.device.DeviceQueue;
import org.accrun.runtime.device.PendingKernel;

/**
 * A driver's queue with staged copies. Work goes straight to the driver until a step needs the host to wait for the
 * device. That step, and all behind it, go to the backlog, so the caller goes on and other queues overlap with this one.
 * While the backlog has steps, only its thread touches the driver's queue and the inbox.
 */
final class StagedQueue implements DeviceQueue {
    /** So many launches with no wait among them, each this soon after the last, are a hurry. */
    private static final int HURRIED_LAUNCHES = 8;

    private static final long HURRIED_NANOSECONDS = 50_000;

    private final DeviceQueue queue;
    private final CopyLanes lanes;

    private final PinnedRanges pinned;
    private final Inbox inbox;
    private final Backlog backlog;
    private final boolean hasCore;

    /** The program submits work of its own to the driver's queue, which nothing of ours may fall behind. */
    private boolean exposed;

    private long lastLaunch;
    private long streak;

    StagedQueue(DriverDevice driver, CopyLanes lanes, PinnedRanges pinned) {
        this.pinned = pinned;
        this.queue = driver.newQueue();
        // Graphs repay a core that others could use.
        this.hasCore = Runtime.getRuntime().availableProcessors() > (queue instanceof Graphing ? 1 : 3);
        this.backlog = new Backlog(new Graphs(queue), hasCore);
        this.lanes = lanes;
        this.inbox = new Inbox(driver);
    }

    @Override
    public void copyToDevice(long deviceAddress, long hostAddress, long bytes) {
        if ((bytes > Inbox.BYTES || (bytes > 0 && pinned.touches(hostAddress, bytes)))
                && !pinned.holds(hostAddress, bytes)) {
            defer(() -> {
                settle();
                lanes.toDevice(deviceAddress, hostAddress, bytes);
            });
        } else if (bytes > 0) {
            afterDeliveries(() -> queue.copyToDevice(deviceAddress, hostAddress, bytes));
        }
    }

    @Override
    public void copyToHost(long hostAddress, long deviceAddress, long bytes) {
        if (bytes > 0 && pinned.holds(hostAddress, bytes)) {
            afterDeliveries(() -> queue.copyToHost(hostAddress, deviceAddress, bytes));
        } else if (bytes > Inbox.BYTES || exposed) {
            defer(() -> {
                settle();
                lanes.toHost(hostAddress, deviceAddress, bytes);
            });
        } else if (bytes > 0 && backlog.isEmpty() && inbox.hasRoomFor(bytes)) {
            receive(hostAddress, deviceAddress, bytes);
        } else if (bytes > 0) {
            defer(() -> receive(hostAddress, deviceAddress, bytes));
        }
    }

    private void receive(long hostAddress, long deviceAddress, long bytes) {
        if (!inbox.hasRoomFor(bytes)) {
            settle();
        }
        queue.copyToHost(inbox.expect(hostAddress, bytes), deviceAddress, bytes);
    }

    @Override
    public void copyWithin(long toAddress, long fromAddress, long bytes) {
        if (bytes > 0) {
            inOrder(() -> queue.copyWithin(toAddress, fromAddress, bytes));
        }
    }

    @Override
    public void zero(long deviceAddress, long bytes) {
        if (bytes > 0) {
            inOrder(() -> queue.zero(deviceAddress, bytes));
        }
    }

    @Override
    public void launch(CompiledKernel kernel, int groups, long[] arguments) {
        if (exposed || (!isHurried() && backlog.isEmpty())) {
            queue.launch(Start.compiled(kernel), groups, arguments);
        } else {
            backlog.add(new Start(kernel, groups, arguments.clone()));
        }
    }

    /** Whether launches follow one another so fast that the program's thread is what limits them. The backlog's then helps. */
    private boolean isHurried() {
        long now = System.nanoTime();
        streak = now - lastLaunch < HURRIED_NANOSECONDS ? streak + 1 : 0;
        lastLaunch = now;
        return streak >= HURRIED_LAUNCHES && hasCore;
    }

    @Override
    public void await(PendingKernel kernel) {
        defer(kernel::get);
    }

    @Override
    public Event mark() {
        StagedEvent event = new StagedEvent();
        if (backlog.isEmpty() && inbox.isEmpty()) {
            event.record(queue);
        } else {
            defer(() -> {
                try {
                    awaitDeliveries();
                } finally {
                    event.record(queue);
                }
            });
        }
        return event;
    }

    @Override
    public void after(Event event) {
        StagedEvent awaited = (StagedEvent) event;
        if (backlog.isEmpty() && awaited.isRecorded()) {
            queue.after(awaited.driverEvent());
        } else {
            awaited.hold();
            defer(() -> {
                try (awaited) {
                    queue.after(awaited.driverEvent());
                }
            });
        }
    }

    @Override
    public boolean isIdle() {
        if (!backlog.isEmpty() || !queue.isIdle()) {
            return false;
        }
        inbox.deliver();
        return true;
    }

    @Override
    public void finish() {
        streak = 0;
        backlog.drain();
        settle();
    }

    @Override
    public long nativeHandle() {
        backlog.drain();
        awaitDeliveries();
        exposed = true;
        return queue.nativeHandle();
    }

    @Override
    public void adopt(long handle) {
        queue.adopt(handle);
    }

    void close() {
        backlog.close();
    }

    private void inOrder(Runnable step) {
        if (backlog.isEmpty()) {
            step.run();
        } else {
            defer(step);
        }
    }

    /** For a step that uses host memory, to which an earlier copy may still be on its way. */
    private void afterDeliveries(Runnable step) {
        if (backlog.isEmpty() && inbox.isEmpty()) {
            step.run();
        } else {
            defer(() -> {
                awaitDeliveries();
                step.run();
            });
        }
    }

    private void defer(Runnable step) {
        if (exposed) {
            step.run();
        } else {
            backlog.add(step);
        }
    }

    private void awaitDeliveries() {
        if (!inbox.isEmpty()) {
            settle();
        }
    }

    private void settle() {
        try {
            queue.finish();
            inbox.deliver();
        } finally {
            inbox.discard();
        }
    }
}
