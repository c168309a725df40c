package org.accrun.backend.driver;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.accrun.runtime.device.CompiledKernel;
import org.junit.jupiter.api.Test;

class RepeatingQueueTest {
    private static final CompiledKernel KERNEL = new CompiledKernel() {
        @Override
        public String route() {
            return "test";
        }

        @Override
        public String source() {
            return "";
        }
    };

    /** Lists the first argument of each kernel that it runs, and -1 for each wait. */
    private static final class Driver implements Graphing, RepeatingQueue.Timer {
        final List<List<Long>> graphs = new ArrayList<>();
        final List<Runnable> timers = new ArrayList<>();
        List<Long> ran = new ArrayList<>();
        int calls;
        long now;
        long launchNanoseconds;

        @Override
        public void launch(CompiledKernel kernel, int groups, long[] arguments) {
            ran.add(arguments[0]);
            calls++;
            now += launchNanoseconds;
        }

        @Override
        public long capture(Runnable launches) {
            List<Long> before = ran;
            ran = new ArrayList<>();
            launches.run();
            graphs.add(ran);
            ran = before;
            return graphs.size();
        }

        @Override
        public void launchGraph(long graph) {
            ran.addAll(graphs.get((int) graph - 1));
            calls++;
        }

        @Override
        public void destroy(long graph) {
            graphs.set((int) graph - 1, List.of());
        }

        @Override
        public void finish() {
            ran.add(-1L);
        }

        @Override
        public long nanoseconds() {
            return now;
        }

        @Override
        public void after(long nanoseconds, Runnable task) {
            timers.add(task);
        }

        @Override
        public long nativeHandle() {
            return 1;
        }

        @Override
        public void copyToDevice(long deviceAddress, long hostAddress, long bytes) {
            finish();
        }

        @Override
        public void copyToHost(long hostAddress, long deviceAddress, long bytes) {
            finish();
        }

        @Override
        public void copyWithin(long toAddress, long fromAddress, long bytes) {
            finish();
        }

        @Override
        public void zero(long deviceAddress, long bytes) {
            finish();
        }

        @Override
        public Event mark() {
            throw new UnsupportedOperationException();
        }

        @Override
        public void after(Event event) {
            finish();
        }

        @Override
        public boolean isIdle() {
            finish();
            return true;
        }
    }

    private final Driver driver = new Driver();
    private final RepeatingQueue queue = new RepeatingQueue(driver, driver);
    private final List<Long> asked = new ArrayList<>();
    private final long[] arguments = new long[1];

    private void launch(int count, int period) {
        for (int i = 0; i < count; i++) {
            arguments[0] = i % period;
            asked.add(arguments[0]);
            queue.launch(KERNEL, 1, arguments);
        }
    }

    @Test
    void aRepeatingSequenceTakesFewCalls() {
        launch(10_000, 3);
        queue.finish();
        asked.add(-1L);
        assertEquals(asked, driver.ran);
        assertTrue(driver.calls < 1000, driver.calls + " calls");
    }

    @Test
    void anyMixtureRunsInOrder() {
        Random random = new Random(1);
        List<Runnable> others = List.of(
                queue::finish,
                queue::isIdle,
                () -> queue.zero(0, 0),
                () -> queue.copyToHost(0, 0, 0),
                () -> queue.copyToDevice(0, 0, 0),
                () -> queue.copyWithin(0, 0, 0));
        for (int round = 0; round < 300; round++) {
            launch(random.nextInt(3000), 1 + random.nextInt(round % 9 == 0 ? 100 : 4));
            if (random.nextBoolean()) {
                others.get(random.nextInt(others.size())).run();
                asked.add(-1L);
                assertEquals(asked.size(), driver.ran.size());
            } else if (!driver.timers.isEmpty()) {
                driver.timers.removeLast().run();
            }
        }
        queue.finish();
        asked.add(-1L);
        assertEquals(asked, driver.ran);
        assertTrue(driver.graphs.size() > 1);
    }

    @Test
    void launchesAreNotHeldWhileTheHostIsBusyElsewhere() {
        launch(1001, 2);
        assertTrue(driver.ran.size() < asked.size());
        while (!driver.timers.isEmpty()) {
            driver.timers.removeLast().run();
        }
        assertEquals(asked, driver.ran);
    }

    @Test
    void slowLaunchesAreNeverHeld() {
        driver.launchNanoseconds = 100_000;
        launch(5001, 2);
        assertEquals(asked.size(), driver.calls);
    }

    @Test
    void nothingIsHeldOnceTheProgramHasTheStream() {
        launch(1001, 2);
        queue.nativeHandle();
        launch(5001, 2);
        assertEquals(asked, driver.ran);
    }
}
