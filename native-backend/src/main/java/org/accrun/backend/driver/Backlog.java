package org.accrun.backend.driver;

import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** Steps of a queue that a thread of its own takes in order, so that the program need not wait for them. */
final class Backlog implements AutoCloseable {
    private final AtomicInteger unfinished = new AtomicInteger();
    private final AtomicReference<@Nullable RuntimeException> fault = new AtomicReference<>();
    private @Nullable ExecutorService thread;

    /** A step that fails does not stop the later ones, since another queue may be waiting for one of them. */
    void add(Runnable step) {
        unfinished.incrementAndGet();
        thread().execute(() -> {
            try {
                step.run();
            } catch (RuntimeException e) {
                fault.compareAndSet(null, e);
            } finally {
                unfinished.decrementAndGet();
            }
        });
    }

    /** When this is true, the caller sees all that the steps did, and the first fault of one has been thrown. */
    boolean isEmpty() {
        if (unfinished.get() > 0) {
            return false;
        }
        throwFault();
        return true;
    }

    void drain() {
        if (!isEmpty()) {
            Semaphore reached = new Semaphore(0);
            thread().execute(reached::release);
            reached.acquireUninterruptibly();
            throwFault();
        }
    }

    private void throwFault() {
        RuntimeException first = fault.get();
        if (first != null) {
            fault.set(null);
            throw first;
        }
    }

    private ExecutorService thread() {
        if (thread == null) {
            thread = Executors.newSingleThreadExecutor(
                    Thread.ofPlatform().daemon().name("accrun-queue").factory());
        }
        return thread;
    }

    @Override
    public void close() {
        if (thread != null) {
            thread.close();
        }
    }
}
