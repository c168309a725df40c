package org.accrun.tools.profile;

import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import org.accrun.compiler.diagnostic.Position;
import org.accrun.frontend.host.MarkedLoops;
import org.accrun.runtime.memory.HostMemory;

/** Reads now and then which line host code says it is at. */
final class HostSampler {
    private static final long PERIOD_NANOSECONDS = 2_000_000;

    /** A thread that ran for less than one part in this many of a period was asleep. */
    private static final int IDLE = 50;

    private final long variable;
    private final List<String> files;
    private final BooleanSupplier inHostCode;
    private final long sampled = Thread.currentThread().threadId();
    private final Map<Long, Long> nanoseconds = new HashMap<>();
    private final Thread clock = Thread.ofPlatform().daemon().name("sampler").unstarted(this::sample);
    private volatile boolean stopped;

    /** Starts to sample the calling thread. The arguments are as {@link MarkedLoops} describes them. */
    HostSampler(long variable, String files, BooleanSupplier inHostCode) {
        this.variable = variable;
        this.files = files.lines().toList();
        this.inHostCode = inHostCode;
        clock.start();
    }

    private void sample() {
        ThreadMXBean threads = ManagementFactory.getThreadMXBean();
        long time = System.nanoTime();
        long used = threads.getThreadCpuTime(sampled);
        while (!stopped) {
            LockSupport.parkNanos(PERIOD_NANOSECONDS);
            long elapsed = System.nanoTime() - time;
            long busy = threads.getThreadCpuTime(sampled) - used;
            if (!stopped && inHostCode.getAsBoolean() && busy * IDLE > elapsed) {
                nanoseconds.merge(HostMemory.word(variable), elapsed, Long::sum);
            }
            time += elapsed;
            used += busy;
        }
    }

    /** Returns the seconds at each line. */
    Map<Position, Double> stop() {
        stopped = true;
        try {
            clock.join();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        Map<Position, Double> seconds = new HashMap<>();
        nanoseconds.remove(0L);
        nanoseconds.forEach((line, time) -> seconds.put(
                new Position(files.get((int) (line >> MarkedLoops.LINE_BITS)), line.intValue(), 0), time / 1e9));
        return seconds;
    }
}
