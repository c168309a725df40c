package org.accrun.backend.driver;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.Executors;
import java.util.concurrent.Phaser;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import org.accrun.compiler.diagnostic.Failure;
import org.accrun.runtime.device.DeviceQueue;
import org.accrun.runtime.driver.NativeFunction;

/**
 * Makes large copies in chunks, on several threads. One core cannot fill pinned memory as fast as the bus empties it, so
 * each lane has a pinned buffer and a queue of its own, and the bus serves one while the others copy on the host.
 */
final class CopyLanes implements AutoCloseable {
    private static final NativeFunction MEMCPY = NativeFunction.inLibc("memcpy");
    private static final long LARGEST_CHUNK = 2 << 20;
    private static final long SMALLEST_CHUNK = 256 << 10;
    private static final int MOST_LANES = 12;

    private final DriverDevice driver;
    private final int width = Math.clamp(Runtime.getRuntime().availableProcessors() * 3L / 4, 2, MOST_LANES);
    private final ThreadPoolExecutor threads = (ThreadPoolExecutor) Executors.newFixedThreadPool(
            width, Thread.ofPlatform().daemon().name("accrun-copy").factory());
    private final Deque<Lane> idle = new ArrayDeque<>();

    private record Lane(DeviceQueue queue, long buffer) {}

    private interface ChunkCopy {
        void run(Lane lane, long offset, long bytes);
    }

    CopyLanes(DriverDevice driver) {
        this.driver = driver;
    }

    /** Makes all lanes, which takes as long as a copy of hundreds of megabytes. A failure is left for a copy to meet again. */
    void prepare() {
        try {
            giveBack(take());
            threads.prestartAllCoreThreads();
        } catch (Failure _) {
            // The driver has no pinned memory to spare now.
        }
    }

    static void copyOnHost(long to, long from, long bytes) {
        MEMCPY.call(to, from, bytes, 0);
    }

    /** Returns when the data has arrived. */
    void toDevice(long deviceAddress, long hostAddress, long bytes) {
        inChunks(bytes, (lane, offset, length) -> {
            copyOnHost(lane.buffer(), hostAddress + offset, length);
            lane.queue().copyToDevice(deviceAddress + offset, lane.buffer(), length);
            lane.queue().finish();
        });
    }

    /** Returns when the data has arrived. */
    void toHost(long hostAddress, long deviceAddress, long bytes) {
        inChunks(bytes, (lane, offset, length) -> {
            lane.queue().copyToHost(lane.buffer(), deviceAddress + offset, length);
            lane.queue().finish();
            copyOnHost(hostAddress + offset, lane.buffer(), length);
        });
    }

    private void inChunks(long bytes, ChunkCopy copy) {
        long chunk = Math.clamp(Long.highestOneBit(bytes / width), SMALLEST_CHUNK, LARGEST_CHUNK);
        int workers = (int) Math.min(width, Math.ceilDiv(bytes, chunk));
        AtomicLong claimed = new AtomicLong();
        AtomicReference<RuntimeException> fault = new AtomicReference<>();
        Phaser finished = new Phaser(workers);
        Runnable work = () -> {
            try {
                Lane lane = take();
                for (long offset = claimed.getAndAdd(chunk); offset < bytes; offset = claimed.getAndAdd(chunk)) {
                    copy.run(lane, offset, Math.min(chunk, bytes - offset));
                }
                giveBack(lane);
            } catch (RuntimeException e) {
                fault.compareAndSet(null, e);
            } finally {
                finished.arrive();
            }
        };
        for (int i = 1; i < workers; i++) {
            threads.execute(work);
        }
        work.run();
        finished.awaitAdvance(0);
        RuntimeException first = fault.get();
        if (first != null) {
            throw first;
        }
    }

    private synchronized Lane take() {
        if (idle.isEmpty()) {
            // A driver takes about as long to pin much memory as little.
            long buffers = driver.allocatePinned(width * LARGEST_CHUNK);
            for (int i = 0; i < width; i++) {
                idle.push(new Lane(driver.newQueue(), buffers + i * LARGEST_CHUNK));
            }
        }
        return idle.pop();
    }

    private synchronized void giveBack(Lane lane) {
        idle.push(lane);
    }

    @Override
    public void close() {
        threads.close();
    }
}
