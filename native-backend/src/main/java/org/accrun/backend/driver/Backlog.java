package org.accrun.backend.driver;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * Steps of a queue that a thread of its own takes in order, so that the program need not wait for them. One thread at a
 * time adds steps. The taker stays awake for a moment after each, since waking it takes longer than a launch.
 */
final class Backlog implements AutoCloseable {
    private static final long AWAKE_NANOSECONDS = 200_000;

    private static final class Node {
        /** A {@link Runnable} or a {@link Start}. */
        final Object step;

        volatile @Nullable Node next;

        Node(Object step) {
            this.step = step;
        }
    }

    private final AtomicReference<@Nullable RuntimeException> fault = new AtomicReference<>();
    private final Graphs graphs;
    private final long awakeNanoseconds;
    private final List<Start> waiting = new ArrayList<>();
    private Node newest = new Node((Runnable) () -> {});
    private volatile Node done = newest;
    private volatile boolean asleep = true;
    private volatile boolean closed;
    private volatile @Nullable Thread waiter;
    private @Nullable Thread taker;

    /** {@code hasCore} tells that a core can be spared for taking steps that the program could take itself. */
    Backlog(Graphs graphs, boolean hasCore) {
        this.graphs = graphs;
        this.awakeNanoseconds = hasCore ? AWAKE_NANOSECONDS : 0;
    }

    /** A step that fails does not stop the later ones, since another queue may be waiting for one of them. */
    void add(Runnable step) {
        append(new Node(step));
    }

    void add(Start start) {
        append(new Node(start));
    }

    private void append(Node node) {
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
            } else if (System.nanoTime() - idleSince < awakeNanoseconds) {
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
        Node last = node;
        try {
            if (node.step instanceof Runnable step) {
                step.run();
            } else {
                for (int left = graphs.start(launchesFrom(node)); left > 1; left--) {
                    last = Objects.requireNonNull(last.next);
                }
            }
        } catch (RuntimeException e) {
            fault.compareAndSet(null, e);
        } catch (Error e) {
            fault.compareAndSet(null, new IllegalStateException(e));
        } finally {
            done = last;
        }
    }

    /** Those that follow one another from this one on, as far as a graph reaches. */
    private List<Start> launchesFrom(Node first) {
        waiting.clear();
        for (Node node = first;
                node != null && node.step instanceof Start start && waiting.size() < Graphs.LONG;
                node = node.next) {
            waiting.add(start);
        }
        return waiting;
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
            if (System.nanoTime() - start < awakeNanoseconds) {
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
            graphs.close();
            closed = true;
            LockSupport.unpark(taker);
        }
    }
}
