package org.accrun.backend.driver;

import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.SequencedMap;
import org.accrun.runtime.device.CompiledKernel;
import org.accrun.runtime.device.DeviceQueue;
import org.jspecify.annotations.Nullable;

/**
 * Starts launches that have piled up. A sequence of kernels that it has met before goes as a graph, with the arguments patched
 * that have changed, which costs the host and the device far less than a launch of each.
 */
final class Graphs implements AutoCloseable {
    /** A graph has one of these two lengths, so that a loop of the program needs few. */
    static final int LONG = 64;

    static final int SHORT = 16;

    /** Making a graph costs about as much as starting its kernels one by one so often. */
    static final int SIGHTINGS = 3;

    static final int REMEMBERED = 128;

    private static final class Sequence {
        int sightings;
        Graphing.@Nullable Graph graph;

        /** What the graph was last given. */
        Start[] starts = new Start[0];
    }

    /** Kernels are told apart by identity. */
    private static final class Kernels {
        private final CompiledKernel[] kernels;
        private int hash;

        Kernels(List<Start> starts) {
            kernels = new CompiledKernel[starts.size()];
            for (int i = 0; i < kernels.length; i++) {
                kernels[i] = starts.get(i).compiled();
                hash = 31 * hash + System.identityHashCode(kernels[i]);
            }
        }

        @Override
        public boolean equals(Object other) {
            return other instanceof Kernels that && Arrays.equals(kernels, that.kernels);
        }

        @Override
        public int hashCode() {
            return hash;
        }
    }

    private final DeviceQueue queue;

    /** The one that has waited longest comes first. */
    private final SequencedMap<Kernels, Sequence> sequences = new LinkedHashMap<>(REMEMBERED, 0.75f, true);

    Graphs(DeviceQueue queue) {
        this.queue = queue;
    }

    /** Starts the first few of the launches, and returns how many. */
    int start(List<Start> waiting) {
        if (!(queue instanceof Graphing graphing) || waiting.size() < SHORT) {
            start(waiting.getFirst());
            return 1;
        }
        List<Start> starts = waiting.subList(0, waiting.size() < LONG ? SHORT : LONG);
        Sequence sequence = find(new Kernels(starts));
        if (sequence.graph == null
                && ++sequence.sightings == SIGHTINGS
                && starts.stream().allMatch(graphing::fitsGraph)) {
            sequence.graph = graphing.graph(starts);
            sequence.starts = starts.toArray(Start[]::new);
        }
        if (sequence.graph instanceof Graphing.Graph graph) {
            patch(graph, sequence.starts, starts);
            graph.launch();
        } else {
            starts.forEach(this::start);
        }
        return starts.size();
    }

    private void start(Start start) {
        queue.launch(start.compiled(), start.groups(), start.arguments());
    }

    private Sequence find(Kernels kernels) {
        Sequence sequence = sequences.get(kernels);
        if (sequence == null) {
            if (sequences.size() == REMEMBERED) {
                forget(sequences.pollFirstEntry().getValue());
            }
            sequence = new Sequence();
            sequences.put(kernels, sequence);
        }
        return sequence;
    }

    private static void patch(Graphing.Graph graph, Start[] given, List<Start> wanted) {
        for (int i = 0; i < given.length; i++) {
            Start start = wanted.get(i);
            if (start.groups() != given[i].groups() || !Arrays.equals(start.arguments(), given[i].arguments())) {
                graph.patch(i, start);
                given[i] = start;
            }
        }
    }

    private static void forget(Sequence sequence) {
        if (sequence.graph != null) {
            sequence.graph.close();
        }
    }

    @Override
    public void close() {
        sequences.values().forEach(Graphs::forget);
        sequences.clear();
    }
}
