package org.accrun.backend.driver;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.function.IntFunction;
import java.util.function.IntSupplier;
import java.util.stream.IntStream;
import org.accrun.runtime.device.CompiledKernel;
import org.junit.jupiter.api.Test;

class GraphsTest {
    private record Named(String source) implements CompiledKernel {
        @Override
        public String route() {
            return "test";
        }
    }

    private static final List<Named> KERNELS =
            IntStream.range(0, 7).mapToObj(i -> new Named("k" + i)).toList();

    /** Lists the launches that run, and counts the calls and graphs that those take. */
    private static final class Driver implements Graphing {
        final List<String> ran = new ArrayList<>();
        int launches;
        int patches;
        int graphs;

        @Override
        public void launch(CompiledKernel kernel, int groups, long[] arguments) {
            ran.add(text(new Start(kernel, groups, arguments)));
            launches++;
        }

        @Override
        public Graph graph(List<Start> starts) {
            List<Start> nodes = new ArrayList<>(starts);
            graphs++;
            return new Graph() {
                @Override
                public void patch(int position, Start start) {
                    assertEquals(nodes.set(position, start).kernel(), start.kernel());
                    patches++;
                }

                @Override
                public void launch() {
                    nodes.forEach(node -> ran.add(text(node)));
                    launches++;
                }

                @Override
                public void close() {
                    nodes.clear();
                    graphs--;
                }
            };
        }

        @Override
        public void copyToDevice(long deviceAddress, long hostAddress, long bytes) {}

        @Override
        public void copyToHost(long hostAddress, long deviceAddress, long bytes) {}

        @Override
        public void copyWithin(long toAddress, long fromAddress, long bytes) {}

        @Override
        public void zero(long deviceAddress, long bytes) {}

        @Override
        public Event mark() {
            throw new UnsupportedOperationException();
        }

        @Override
        public void after(Event event) {}

        @Override
        public boolean isIdle() {
            return true;
        }

        @Override
        public void finish() {}

        @Override
        public long nativeHandle() {
            return 0;
        }
    }

    private final Driver driver = new Driver();
    private final Graphs graphs = new Graphs(driver);

    private static String text(Start start) {
        return start.kernel().source() + " " + start.groups() + " " + Arrays.toString(start.arguments());
    }

    /** Starts so many launches, of which at most {@code piled} wait at a time, and checks that just those run. */
    private void run(int count, IntSupplier piled, IntFunction<Start> launch) {
        List<Start> all = IntStream.range(0, count).mapToObj(launch).toList();
        for (int done = 0; done < count; ) {
            done += graphs.start(all.subList(done, Math.min(count, done + piled.getAsInt())));
        }
        assertEquals(all.stream().map(GraphsTest::text).toList(), driver.ran);
    }

    @Test
    void aLoopWhoseArgumentsMoveNeedsFewGraphsAndPatchesOnlyWhatMoves() {
        run(
                6400,
                () -> Graphs.LONG,
                i -> new Start(KERNELS.get(i % 3), i % 3 == 1 ? i : 1, new long[] {i % 3 == 2 ? i : 0}));
        assertEquals(3, driver.graphs);
        assertTrue(driver.launches < 640, driver.launches + " launches");
        assertTrue(driver.patches < 6400 * 2 / 3, driver.patches + " patches");
    }

    @Test
    void launchesThatDoNotPileUpAreNotHeldBack() {
        run(1000, () -> Graphs.SHORT - 1, _ -> new Start(KERNELS.getFirst(), 1, new long[0]));
        assertEquals(1000, driver.launches);
    }

    @Test
    void anyLaunchesKeepTheirOrderAndNoGraphIsLeaked() {
        Random random = new Random(1);
        run(
                200_000,
                () -> 1 + random.nextInt(80),
                i -> new Start(
                        KERNELS.get(random.nextInt(300) == 0 ? 6 : i % (1 + i / 5000 % 6)),
                        1 + random.nextInt(2),
                        new long[] {random.nextInt(2)}));
        assertTrue(driver.graphs > 0 && driver.graphs <= Graphs.REMEMBERED, driver.graphs + " graphs");
        graphs.close();
        assertEquals(0, driver.graphs);
    }

    @Test
    void aBacklogKeepsItsOtherStepsInPlaceAmongGraphs() {
        List<String> expected = new ArrayList<>();
        CompletableFuture<Void> filled = new CompletableFuture<>();
        try (Backlog backlog = new Backlog(graphs, false)) {
            backlog.add(filled::join);
            for (int i = 0; i < 2000; i++) {
                Start start = new Start(KERNELS.get(i % 2), 1, new long[] {i});
                backlog.add(start);
                expected.add(text(start));
                if (i % 150 == 0) {
                    backlog.add(() -> driver.ran.add("copy"));
                    expected.add("copy");
                }
            }
            filled.complete(null);
        }
        assertEquals(expected, driver.ran);
        assertTrue(driver.launches < 1000, driver.launches + " launches");
    }
}
