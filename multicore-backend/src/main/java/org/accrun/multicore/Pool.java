package org.accrun.multicore;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicIntegerArray;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Threads that share the groups of a launch with its caller. Each starts on the same share every time, which keeps data in its
 * cache, and then takes what others have not started, so a launch never waits for a thread to wake.
 */
final class Pool implements AutoCloseable {
    private static final long SPIN_NANOS = 50_000;

    /**
     * Long enough to span the host code between the launches of a time step, even before the JVM has compiled that. A
     * thread that waits so long offers its core to others, such as the JVM's compilers.
     */
    private static final long YIELD_NANOS = 3_000_000;

    private static final long STACK_BYTES = 64L << 20;
    /** Counters lie this many ints apart, each in a cache line of its own. */
    private static final int SPACING = 16;

    private final int size;
    private final List<Worker> workers = new ArrayList<>();
    private volatile @Nullable Job current;
    private volatile boolean closed;

    Pool(int size) {
        this.size = size;
    }

    /** Runs {@code work} on each number below {@code groups}, and throws what any of them threw. */
    void run(int groups, IntConsumer work) {
        if (groups == 1 || size == 1) {
            for (int group = 0; group < groups; group++) {
                work.accept(group);
            }
        } else {
            share(new Job(groups, Math.min(groups, size), work));
        }
    }

    private synchronized void share(Job job) {
        current = job;
        for (int i = 1; i < job.shares; i++) {
            if (i > workers.size()) {
                workers.add(new Worker(i));
                Thread.ofPlatform()
                        .name("accrun-core-" + i)
                        .daemon()
                        .stackSize(STACK_BYTES)
                        .start(workers.getLast());
            }
            workers.get(i - 1).waiter.wake();
        }
        job.work(0);
        job.caller.await(job::isDone);
        if (job.fault instanceof Error error) {
            throw error;
        }
        if (job.fault instanceof RuntimeException exception) {
            throw exception;
        }
    }

    @Override
    public synchronized void close() {
        closed = true;
        workers.forEach(worker -> worker.waiter.wake());
    }

    private final class Worker implements Runnable {
        private final int share;
        private final Waiter waiter = new Waiter();

        Worker(int share) {
            this.share = share;
        }

        @Override
        @SuppressWarnings("ReferenceEquality")
        public void run() {
            while (!closed) {
                Job job = current;
                if (job != null && share < job.shares) {
                    job.work(share);
                }
                waiter.await(() -> current != job || closed);
            }
        }
    }

    private static final class Job {
        private final int groups;
        private final int shares;
        private final IntConsumer work;
        /** How many groups of each share have been taken, and after those, how many of all are done. */
        private final AtomicIntegerArray counters;

        private final Waiter caller = new Waiter();
        private volatile @Nullable Throwable fault;

        Job(int groups, int shares, IntConsumer work) {
            this.groups = groups;
            this.shares = shares;
            this.work = work;
            this.counters = new AtomicIntegerArray(shares * SPACING + 1);
        }

        void work(int own) {
            int done = 0;
            for (int i = 0; i < shares; i++) {
                done += drain((own + i) % shares);
            }
            if (done > 0 && counters.addAndGet(shares * SPACING, done) == groups) {
                caller.wake();
            }
        }

        private int drain(int share) {
            int first = (int) ((long) groups * share / shares);
            int count = (int) ((long) groups * (share + 1) / shares) - first;
            int done = 0;
            for (int next;
                    counters.get(share * SPACING) < count && (next = counters.getAndIncrement(share * SPACING)) < count;
                    done++) {
                try {
                    work.accept(first + next);
                } catch (RuntimeException | Error e) {
                    fault = e;
                }
            }
            return done;
        }

        boolean isDone() {
            return counters.get(shares * SPACING) == groups;
        }
    }

    /** Lets one thread spin, and then sleep, until a condition holds. Whoever makes it hold calls {@link #wake}. */
    private static final class Waiter {
        private volatile @Nullable Thread sleeper;

        @SuppressWarnings("ThreadPriorityCheck") // Yielding only saves time; nothing depends on it.
        void await(BooleanSupplier condition) {
            long start = System.nanoTime();
            while (!condition.getAsBoolean()) {
                long waited = System.nanoTime() - start;
                if (waited < SPIN_NANOS) {
                    Thread.onSpinWait();
                    continue;
                }
                if (waited < YIELD_NANOS) {
                    Thread.yield();
                    continue;
                }
                sleeper = Thread.currentThread();
                if (!condition.getAsBoolean()) {
                    LockSupport.park(this);
                }
                sleeper = null;
            }
        }

        void wake() {
            Thread thread = sleeper;
            if (thread != null) {
                LockSupport.unpark(thread);
            }
        }
    }
}
