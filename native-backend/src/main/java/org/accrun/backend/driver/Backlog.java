package org.accrun.backend.driver;

import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * Steps of a queue that a thread of its own takes in order, so that the program need not wait for them. One thread at a
 * time adds steps. The taker stays awake for a moment after each, since waking it takes longer than a launch.
 */
final class Backlog implements AutoCloseable {
    private static final long AWAKE_NANOSECONDS = Runtime.getRuntime().availableProcessors() > 3 ? 200_000 : 0;

    private static final class Node {
        final Runnable step;
        volatile @Nullable Node next;

        Node(Runnable step) {
            this.step = step;
        }
    }

    private final AtomicReference<@Nullable RuntimeException> fault = new AtomicReference<>();
    private Node newest = new Node(() -> {});
    private volatile Node done = newest;
    private volatile boolean asleep = true;
    private volatile boolean closed;
    private volatile @Nullable Thread waiter;
    private @Nullable Thread taker;

    /** Whether a core can be spared for taking steps that the program could take itself. */
    static boolean hasCore() {
        return AWAKE_NANOSECONDS > 0;
    }

    /** A step that fails does not stop the later ones, since another queue may be waiting for one of them. */
    void add(Runnable step) {
        Node node = new Node(step);
        newest.next = node;
        newest = node;
        if (taker == null) {
            taker = Thread.ofPlatform().daemon().name("accrun-queue").start(this::take);
        } else if (asleep) {
            LockSupport.unpark(taker);
        }
    }

    private void take() {
        long idleSince = System.nanoTime();
        for (asleep = false; !closed || done.next != null; ) {
            Node node = done.next;
            if (node != null) {
                run(node);
                idleSince = 0;
            } else if (idleSince == 0) {
                LockSupport.unpark(waiter);
                idleSince = System.nanoTime();
            } else if (System.nanoTime() - idleSince < AWAKE_NANOSECONDS) {
                Thread.onSpinWait();
            } else {
                asleep = true;
                if (done.next == null && !closed) {
                    LockSupport.park(this);
                }
                asleep = false;
            }
        }
    }

    private void run(Node node) {
        try {
            node.step.run();
        } catch (RuntimeException e) {
            fault.compareAndSet(null, e);
        } catch (Error e) {
            fault.compareAndSet(null, new IllegalStateException(e));
        } finally {
            done = node;
        }
    }

    /** When this is true, the caller sees all that the steps did, and the first fault of one has been thrown. */
    boolean isEmpty() {
        if (done != newest) {
            return false;
        }
        RuntimeException first = fault.get();
        if (first != null) {
            fault.set(null);
            throw first;
        }
        return true;
    }

    void drain() {
        for (long start = System.nanoTime(); !isEmpty(); ) {
            if (System.nanoTime() - start < AWAKE_NANOSECONDS) {
                Thread.onSpinWait();
            } else {
                waiter = Thread.currentThread();
                if (done != newest) {
                    LockSupport.park(this);
                }
                waiter = null;
            }
        }
    }

    @Override
    public void close() {
        try {
            drain();
        } catch (RuntimeException _) {
            // The device is being closed, after the run's first fault has been told.
        } finally {
            closed = true;
            LockSupport.unpark(taker);
        }
    }
}
