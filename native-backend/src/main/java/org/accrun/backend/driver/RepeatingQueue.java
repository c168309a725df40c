package org.accrun.backend.driver;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.accrun.runtime.device.CompiledKernel;
import org.accrun.runtime.stream.DeferringQueue;
import org.jspecify.annotations.Nullable;

/**
 * Notices that a quick succession of launches repeats itself, and from then on starts them as a graph, which costs the
 * host and the device far less for each. Launches are held back until the graph's are complete, until anything else is
 * asked of the queue, or until the program has not kept up for a millisecond.
 */
final class RepeatingQueue extends DeferringQueue {
    /** The most launches in a graph, and so the longest period that is found. */
    static final int LONGEST = 64;

    /** How many launches in a row are compared to find the period. */
    static final int SAMPLE = 4 * LONGEST;

    /** Launches that come further apart than this are not what limits the program. */
    private static final long SLOWEST_NANOSECONDS = 30_000;

    private static final long PATIENCE_NANOSECONDS = 1_000_000;

    /** A known graph is taken up again after this many launches in a row, and dropped after this many false starts. */
    private static final int WARY = 8;

    private static final class Start {
        final CompiledKernel kernel;
        final int groups;
        final long[] arguments;

        Start(CompiledKernel kernel, int groups, long[] arguments) {
            this.kernel = kernel;
            this.groups = groups;
            this.arguments = arguments.clone();
        }

        boolean is(CompiledKernel otherKernel, int otherGroups, long[] otherArguments) {
            return kernel == otherKernel && groups == otherGroups && Arrays.equals(arguments, otherArguments);
        }
    }

    /** The passing of time. */
    interface Timer {
        long nanoseconds();

        void after(long nanoseconds, Runnable task);
    }

    private final Graphing queue;
    private final Timer timer;
    private final List<Start> sample = new ArrayList<>();
    private long sampleBegan;
    private long sampleFrom = SAMPLE;

    /** The launches since the queue was last asked for anything else, or ran a graph. */
    private long inRow;

    private Start[] sequence = new Start[0];
    private long graph;
    private boolean repeating;
    private int held;
    private int mismatches;
    private long graphLaunches;
    private boolean timing;
    private boolean exposed;
    private @Nullable RuntimeException fault;

    RepeatingQueue(Graphing queue, Timer timer) {
        this.queue = queue;
        this.timer = timer;
    }

    @Override
    public synchronized void launch(CompiledKernel kernel, int groups, long[] arguments) {
        if ((repeating || (inRow >= WARY && graph != 0)) && sequence[held].is(kernel, groups, arguments)) {
            hold();
            return;
        }
        if (repeating) {
            flush();
            if (++mismatches == WARY) {
                discardGraph();
            }
        }
        queue.launch(kernel, groups, arguments);
        if (!exposed && ++inRow > sampleFrom) {
            observe(new Start(kernel, groups, arguments));
        }
    }

    private void hold() {
        if (!repeating) {
            repeating = true;
            sample.clear();
        }
        if (++held == sequence.length) {
            held = 0;
            graphLaunches++;
            mismatches = 0;
            queue.launchGraph(graph);
        } else if (!timing) {
            watch();
        }
    }

    private void watch() {
        long seen = graphLaunches;
        timing = true;
        timer.after(PATIENCE_NANOSECONDS, () -> lookIn(seen));
    }

    private synchronized void lookIn(long seen) {
        timing = false;
        if (held > 0 && graphLaunches != seen) {
            watch();
        } else if (held > 0) {
            try {
                flush();
            } catch (RuntimeException e) {
                fault = e;
            }
        }
    }

    private void observe(Start start) {
        if (sample.isEmpty()) {
            sampleBegan = timer.nanoseconds();
        }
        sample.add(start);
        if (sample.size() < SAMPLE) {
            return;
        }
        int period = period();
        if (period > 0 && timer.nanoseconds() - sampleBegan < SAMPLE * SLOWEST_NANOSECONDS) {
            Start[] found =
                    sample.subList(SAMPLE - LONGEST / period * period, SAMPLE).toArray(Start[]::new);
            long captured = queue.capture(() -> start(found, found.length));
            discardGraph();
            graph = captured;
            mismatches = 0;
            sequence = found;
        }
        sample.clear();
        // Each search waits longer, so that searching and building cost a vanishing share of the time.
        sampleFrom += sampleFrom / 2;
        inRow = WARY;
    }

    /** After how many launches the sample repeats, or 0. */
    private int period() {
        for (int period = 1; period <= LONGEST; period++) {
            int i = period;
            while (i < SAMPLE && isAlike(sample.get(i - period), sample.get(i))) {
                i++;
            }
            if (i == SAMPLE) {
                return period;
            }
        }
        return 0;
    }

    private static boolean isAlike(Start a, Start b) {
        return a.is(b.kernel, b.groups, b.arguments);
    }

    private void start(Start[] starts, int count) {
        for (int i = 0; i < count; i++) {
            queue.launch(starts[i].kernel, starts[i].groups, starts[i].arguments);
        }
    }

    /** Gives the driver's queue all that it is owed. */
    @Override
    protected synchronized Graphing flush() {
        if (fault instanceof RuntimeException earlier) {
            fault = null;
            throw earlier;
        }
        if (inRow > 0) {
            int owed = held;
            held = 0;
            inRow = 0;
            repeating = false;
            sample.clear();
            start(sequence, owed);
        }
        return queue;
    }

    private void discardGraph() {
        if (graph != 0) {
            queue.destroy(graph);
            graph = 0;
        }
    }

    /** Drops what is held back. */
    synchronized void close() {
        held = 0;
        repeating = false;
        discardGraph();
    }

    /** From now on the program adds work of its own, which nothing may be held behind. */
    @Override
    public synchronized long nativeHandle() {
        exposed = true;
        return flush().nativeHandle();
    }
}
