package org.accrun.tools.profile;

import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import org.accrun.compiler.diagnostic.Position;
import org.accrun.frontend.host.MarkedLoops;
import org.accrun.frontend.host.PlaceNames;
import org.accrun.runtime.memory.HostMemory;

/** Reads now and then which line host code says it is at. */
final class HostSampler {
    private static final long PERIOD_NANOSECONDS = 2_000_000;

    private final long variable;

    private final BooleanSupplier inHostCode;
    private final long sampled = Thread.currentThread().threadId();
    private final Map<Long, Long> nanoseconds = new HashMap<>();
    private final Thread clock = Thread.ofPlatform().daemon().name("sampler").unstarted(this::sample);
    private volatile boolean stopped;

    /** Starts to sample the calling thread. {@link MarkedLoops} describes the variable. */
    HostSampler(long variable, BooleanSupplier inHostCode) {
        this.variable = variable;

        this.inHostCode = inHostCode;
        clock.start();
    }

    private void sample() {
        ThreadMXBean threads = ManagementFactory.getThreadMXBean();
        long used = threads.getThreadCpuTime(sampled);
        while (!stopped) {
            LockSupport.parkNanos(PERIOD_NANOSECONDS);
            long busy = threads.getThreadCpuTime(sampled) - used;
            if (!stopped && inHostCode.getAsBoolean()) {
                nanoseconds.merge(HostMemory.word(variable), busy, Long::sum);
            }
            used += busy;
        }
    }

    /** Returns the CPU seconds at each line, so that a loop which sleeps does not count as hot. */
    Map<Position, Double> stop() {
        stopped = true;
        try {
            clock.join();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        Map<Position, Double> seconds = new HashMap<>();
        nanoseconds.forEach((place, time) -> {
            Position at = place == 0 ? Position.UNKNOWN : PlaceNames.parse(HostMemory.string(place));
            seconds.merge(new Position(at.file(), at.line(), 0), time / 1e9, Double::sum);
        });
        return seconds;
    }
}
