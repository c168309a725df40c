package org.accrun.backend.driver;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import org.accrun.compiler.diagnostic.Failure;
import org.accrun.runtime.device.DeviceQueue;

/** A point in a staged queue. It has a driver's event once all before it has been handed to the driver. */
final class StagedEvent implements DeviceQueue.Event {
    private final CompletableFuture<DeviceQueue.Event> recorded = new CompletableFuture<>();
    private int holders = 1;

    synchronized void record(DeviceQueue queue) {
        try {
            recorded.complete(queue.mark());
        } catch (RuntimeException e) {
            recorded.completeExceptionally(e);
            throw e;
        }
        closeIfUnheld();
    }

    boolean isRecorded() {
        return recorded.isDone();
    }

    /** Keeps the driver's event until one more {@link #close}, for a queue that has yet to wait for it. */
    synchronized void hold() {
        holders++;
    }

    /** Waits until there is one. */
    DeviceQueue.Event driverEvent() {
        try {
            return recorded.join();
        } catch (CompletionException e) {
            throw e.getCause() instanceof Failure failure ? failure : e;
        }
    }

    @Override
    public boolean hasHappened() {
        return isRecorded() && driverEvent().hasHappened();
    }

    @Override
    public double secondsSince(DeviceQueue.Event earlier) {
        return driverEvent().secondsSince(((StagedEvent) earlier).driverEvent());
    }

    @Override
    public synchronized void close() {
        holders--;
        closeIfUnheld();
    }

    private void closeIfUnheld() {
        if (holders == 0 && isRecorded() && !recorded.isCompletedExceptionally()) {
            driverEvent().close();
        }
    }
}
