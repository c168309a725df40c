package org.accrun.runtime.execution;

import java.util.List;
import org.accrun.compiler.ir.Type;
import org.accrun.runtime.data.ActivityQueue;
import org.accrun.runtime.data.ActivityQueues;
import org.accrun.runtime.data.DataEnvironment;
import org.accrun.runtime.data.DeviceMemory;
import org.accrun.runtime.data.Event;
import org.accrun.runtime.directive.Clause;
import org.accrun.runtime.directive.Directive;
import org.accrun.runtime.directive.Row;
import org.accrun.runtime.memory.HostAccess;
import org.accrun.runtime.memory.HostMemory;
import org.accrun.runtime.selection.Controls;
import org.accrun.runtime.selection.DeviceType;

/** Waiting for activity queues. A device that is not open, or that shares the host's memory, never has work outstanding. */
final class Waits {
    private final Controls controls;

    Waits(Controls controls) {
        this.controls = controls;
    }

    /** Carries out the {@code wait} clauses of a directive whose own work goes to the queue {@code async}. The caller holds no device. */
    void clauses(Directive directive, DataEnvironment own, int async) {
        if (!directive.site().has(Clause.WAIT)) {
            return;
        }
        DataEnvironment device = own;
        for (Row row : directive.site().rows()) {
            if (row.clause() == Clause.DEVNUM) {
                device = controls.device(DeviceType.CURRENT, (int) directive.value(row, 0));
            } else if (row.clause() == Clause.WAIT) {
                int waiter = device == own ? async : ActivityQueues.SYNCHRONOUS;
                if (row.count() == 0) {
                    forAll(device, waiter);
                }
                for (int i = 0; i < row.count(); i++) {
                    forQueue(device, controls.queue(directive.value(row, i)), waiter);
                }
                device = own;
            }
        }
    }

    static void forQueue(DataEnvironment device, int awaited, int waiter) {
        device.noteWait(awaited, waiter);
        ActivityQueue queue;
        synchronized (device) {
            DeviceMemory memory = device.ifOpen();
            if (memory == null || !memory.queues().isBusy()) {
                return;
            }
            queue = memory.queues().get(awaited);
        }
        await(device, queue, waiter);
    }

    static void forAll(DataEnvironment device, int waiter) {
        device.noteWait(Event.Wait.ALL, waiter);
        List<ActivityQueue> queues;
        synchronized (device) {
            DeviceMemory memory = device.ifOpen();
            queues = memory == null ? List.of() : memory.queues().busyQueues();
        }
        for (ActivityQueue queue : queues) {
            await(device, queue, waiter);
        }
    }

    private static void await(DataEnvironment device, ActivityQueue queue, int waiter) {
        if (waiter == ActivityQueues.SYNCHRONOUS) {
            queue.finishUnlocked(device);
            return;
        }
        synchronized (device) {
            device.open().queues().get(waiter).waitFor(queue);
        }
    }

    static boolean isDone(DataEnvironment device, int async) {
        synchronized (device) {
            DeviceMemory memory = device.ifOpen();
            boolean done = memory == null
                    || !memory.queues().isBusy()
                    || memory.queues().get(async).isDone();
            if (done) {
                device.noteWait(async, ActivityQueues.SYNCHRONOUS);
            }
            return done;
        }
    }

    static boolean areDone(DataEnvironment device) {
        synchronized (device) {
            DeviceMemory memory = device.ifOpen();
            boolean done = memory == null || memory.queues().areDone();
            if (done) {
                device.noteWait(Event.Wait.ALL, ActivityQueues.SYNCHRONOUS);
            }
            return done;
        }
    }

    /** {@code acc_wait_any}: the index of a queue that is done, or -1 if all are {@code acc_async_sync}. */
    int forAny(DataEnvironment device, int count, long queues) {
        for (boolean any = true; any; Thread.onSpinWait()) {
            any = false;
            for (int i = 0; i < count; i++) {
                device.allocations().watch().before(HostAccess.READ, queues, queues + 4L * count);
                int async = controls.queue(HostMemory.load(queues + 4L * i, Type.I32));
                if (async != ActivityQueues.SYNCHRONOUS && isDone(device, async)) {
                    return i;
                }
                any |= async != ActivityQueues.SYNCHRONOUS;
            }
        }
        return -1;
    }
}
