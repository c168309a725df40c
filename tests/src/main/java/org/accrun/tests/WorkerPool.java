package org.accrun.tests;

import java.io.IOException;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Warm workers, which take tasks in the order that they are submitted. */
final class WorkerPool implements AutoCloseable {
    /** Work that has one worker to itself. */
    interface Task<T> {
        T run(WorkerProcess worker) throws IOException, InterruptedException;
    }

    private final ExecutorService threads;
    private final List<WorkerProcess> workers;
    private final BlockingQueue<WorkerProcess> idle;

    WorkerPool(int size, Supplier<WorkerProcess> worker) {
        threads = Executors.newFixedThreadPool(size);
        workers = Stream.generate(worker).limit(size).toList();
        idle = new LinkedBlockingQueue<>(workers);
    }

    <T> Future<T> submit(Task<T> task) {
        return threads.submit(() -> {
            WorkerProcess worker = idle.take();
            try {
                return task.run(worker);
            } finally {
                idle.add(worker);
            }
        });
    }

    @Override
    public void close() {
        threads.shutdownNow();
        workers.forEach(WorkerProcess::close);
    }
}
