package org.accrun.runtime.stream;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.accrun.runtime.device.CompiledKernel;
import org.accrun.runtime.device.DeviceQueue;
import org.accrun.runtime.device.PendingKernel;
import org.jspecify.annotations.Nullable;

/**
 * Holds a kernel back for a moment, so that the next launch may take over its work. Whatever else is asked of the queue
 * starts it first, and so does a watchdog if the program is busy elsewhere.
 */
public final class HoldingQueue implements DeviceQueue {
    /** Tests want every launch fused that can be, however slow the host is. */
    private static final long PATIENCE_MICROSECONDS =
            System.getProperty("accrun.anySchedule") == null ? 100 : 1_000_000;

    /** A launch that the device has not been given, with what its launcher knows of it. */
    public static final class Held {
        private final Object description;
        private final CompiledKernel kernel;
        private final int groups;
        private final long[] arguments;

        private Held(Object description, CompiledKernel kernel, int groups, long[] arguments) {
            this.description = description;
            this.kernel = kernel;
            this.groups = groups;
            this.arguments = arguments.clone();
        }

        public Object description() {
            return description;
        }
    }

    private final DeviceQueue queue;
    private @Nullable Object next;
    private volatile @Nullable Held held;
    private boolean watched;
    private boolean exposed;
    private volatile @Nullable RuntimeException fault;

    public HoldingQueue(DeviceQueue queue) {
        this.queue = queue;
    }

    /** Has the next launch held back. */
    public void holdNext(Object description) {
        next = exposed ? null : description;
    }

    /** The launch that is held, which the caller must {@link #start} or do the work of. */
    public @Nullable Held take() {
        if (held == null) {
            return null;
        }
        synchronized (this) {
            Held taken = held;
            held = null;
            return taken;
        }
    }

    public void start(Held taken) {
        queue.launch(taken.kernel, taken.groups, taken.arguments);
    }

    @Override
    public void launch(CompiledKernel kernel, int groups, long[] arguments) {
        flush();
        if (next == null) {
            queue.launch(kernel, groups, arguments);
        } else {
            hold(new Held(next, kernel, groups, arguments));
            next = null;
        }
    }

    private synchronized void hold(Held launch) {
        held = launch;
        if (!watched) {
            watch(launch);
        }
    }

    private void watch(Held seen) {
        watched = true;
        CompletableFuture.delayedExecutor(PATIENCE_MICROSECONDS, TimeUnit.MICROSECONDS, Runnable::run)
                .execute(() -> lookIn(seen));
    }

    /** The program leaves the device's queue alone while a launch is held, since it would take that first. */
    private synchronized void lookIn(Held seen) {
        Held now = held;
        watched = false;
        if (now == seen) {
            try {
                start(now);
            } catch (RuntimeException e) {
                fault = e;
            }
            held = null;
        } else if (now != null) {
            watch(now);
        }
    }

    /** Starts what is held, and returns the device's queue. */
    public DeviceQueue flush() {
        if (take() instanceof Held taken) {
            start(taken);
        }
        if (fault instanceof RuntimeException earlier) {
            fault = null;
            throw earlier;
        }
        return queue;
    }

    @Override
    public void copyToDevice(long deviceAddress, long hostAddress, long bytes) {
        flush().copyToDevice(deviceAddress, hostAddress, bytes);
    }

    @Override
    public void copyToHost(long hostAddress, long deviceAddress, long bytes) {
        flush().copyToHost(hostAddress, deviceAddress, bytes);
    }

    @Override
    public void copyWithin(long toAddress, long fromAddress, long bytes) {
        flush().copyWithin(toAddress, fromAddress, bytes);
    }

    @Override
    public void zero(long deviceAddress, long bytes) {
        flush().zero(deviceAddress, bytes);
    }

    @Override
    public Event mark() {
        return flush().mark();
    }

    @Override
    public void after(Event event) {
        flush().after(event);
    }

    @Override
    public boolean isIdle() {
        return flush().isIdle();
    }

    @Override
    public void finish() {
        flush().finish();
    }

    @Override
    public void await(PendingKernel kernel) {
        flush().await(kernel);
    }

    /** From now on the program adds work of its own, which nothing may be held behind. */
    @Override
    public long nativeHandle() {
        exposed = true;
        return flush().nativeHandle();
    }

    @Override
    public void adopt(long handle) {
        flush().adopt(handle);
    }
}
