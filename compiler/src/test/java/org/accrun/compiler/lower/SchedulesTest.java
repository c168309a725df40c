package org.accrun.compiler.lower;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.accrun.compiler.PlannedRegion;
import org.accrun.compiler.Target;
import org.accrun.compiler.ir.Stmt;
import org.accrun.compiler.ir.Trees;
import org.accrun.compiler.ir.Var;
import org.accrun.compiler.plan.Nest;
import org.accrun.compiler.plan.Parallelism;
import org.accrun.compiler.schedule.Schedule;
import org.accrun.compiler.schedule.Scheduler;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Every schedule that may be chosen gives what the region gives in order, at sizes that leave boxes incomplete. */
class SchedulesTest {
    private static final Target WITH_WARPS = new Target(4, 1, 256, 48 << 10, 32, true);
    private static final Target WITHOUT_WARPS = new Target(6, 1, 256, 48 << 10, 0, false);
    private static final Target CPU = new Target(7, 3, 1, 0, 0, true);

    private static void assertRight(PlannedRegion region, List<? extends Schedule> schedules, Target target) {
        Scheduler scheduler = new Scheduler(region.parallelism(), target);
        List<String> expected = region.expected();
        for (Schedule schedule : schedules) {
            int groups = Math.min(3, scheduler.groups(schedule));
            assertTrue(expected.equals(region.actual(schedule, target, groups)), schedule::describe);
        }
    }

    private static List<Schedule> candidates(PlannedRegion region, Target target) {
        Map<Var, Scheduler.Span> spans = Map.of(region.array("c"), new Scheduler.Span(0, 256));
        return new Scheduler(region.parallelism(), target).candidates(false, spans);
    }

    /** Tries the candidates, and returns how the first is described. */
    private static String tryCandidates(int elements, String body, Target target) {
        PlannedRegion region = new PlannedRegion("kernels", elements, body);
        List<Schedule> candidates = candidates(region, target);
        assertRight(region, candidates, target);
        assertRight(region, candidates(region, CPU), CPU);
        return candidates.getFirst().describe();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "a{j *! 23 +! i} = b{j *! 23 +! i -! 1} + b{(j +! 1) *! 23 +! i} * j",
                "x = b{j *! 23 +! i}; if x > 30 { a{j *! 23 +! i} = x; i64[s] = i64[s] + sext<i64>(x * i) }",
                "if b{j *! 23 +! i} == 9 { i64[s] = sext<i64>(j * 100 + i) }"
            })
    void boxesOfAnyShapeCoverTheBandOnce(String point) {
        PlannedRegion region =
                new PlannedRegion("kernels", 600, "for j = 3 to 22 { for i = 1 to 22 { " + point + " } }");
        List<Var> band = candidates(region, WITH_WARPS).getFirst().band();
        List<Schedule> shapes = new ArrayList<>();
        for (int[] shape : new int[][] {{1, 1, 1}, {4, 1, 2}, {2, 2, 1}, {1, 2, 4}}) {
            List<Schedule.Axis> axes = List.of(
                    new Schedule.Axis(band.get(0), 4, shape[0], shape[1], shape[0], shape[0] - 1),
                    new Schedule.Axis(band.get(1), 8, shape[2], 1, 1));
            Schedule.Boxes tiles = new Schedule.Boxes(axes, Set.of(), false, List.of(), shape[1] == 2, false);
            shapes.addAll(List.of(tiles, tiles.reversed()));
        }
        assertRight(region, shapes, WITH_WARPS);
        assertRight(region, shapes.subList(0, 1), WITHOUT_WARPS);
    }

    @Test
    void neighbouringThreadsTouchNeighbouringMemoryWhateverTheOrderOfTheLoops() {
        String first = tryCandidates(
                900, "for i = 0 to 29 { for j = 0 to 29 { a{j *! 29 +! i} = b{j *! 29 +! i} } }", WITH_WARPS);
        assertTrue(first.startsWith("boxes i:"), first);
    }

    @Test
    void aTranspositionIsTurnedInGroupMemory() {
        String first = tryCandidates(
                4700,
                "for j = 1 to 66 { for i = 2 to 69 { x = b{j *! 70 +! i}; a{i *! 67 +! j} = x + c{j} } }",
                WITH_WARPS);
        assertTrue(first.startsWith("boxes j:") && first.contains("turned"), first);
    }

    @Test
    void aLoadThatSomePointsSkipIsNotTurned() {
        String first = tryCandidates(
                4300,
                "for j = 0 to 66 { for i = 0 to 65 { a{i *! 66 +! j} = 1; if j < 65 { x = b{j *! 66 +! i}; a{i *! 66 +! j} = x } } }",
                WITH_WARPS);
        assertFalse(first.contains("turned"), first);
    }

    @ParameterizedTest
    @CsvSource({"65, 67, 1", "68, 68, 2"})
    void aContractionIsStaged(int columns, int steps, int run) {
        PlannedRegion region = new PlannedRegion(
                "kernels", 4700, """
                for j = 0 to J { for i = 0 to 64 {
                  sum = 0
                  for k = 0 to K { x = a{i *! K +! k}; y = b{k *! J +! j}; sum = sum + x * y }
                  c{i *! J +! j} = sum
                } }""".replace("J", "" + columns).replace("K", "" + steps));
        Schedule.Staged staged = assertInstanceOf(
                Schedule.Staged.class, candidates(region, WITH_WARPS).getFirst());
        assertEquals(run > 1, staged.run() > 1);
        List<Schedule.Axis> small = staged.axes().stream()
                .map(axis -> new Schedule.Axis(axis.index(), 4, 2, 2, 2))
                .toList();
        assertRight(region, List.of(new Schedule.Staged(small, staged.depth(), run, staged.alongLoop())), WITH_WARPS);
    }

    @Test
    void shortUnevenRowsGetLanes() {
        String body = """
                for i = 0 to 37 {
                  sum = 0
                  for k = i *! 20 to i *! 20 +! (b{i} & 31) { sum = sum + a{k} * b{a{k}} }
                  c{i} = sum
                }""";
        assertTrue(tryCandidates(800, body, WITH_WARPS).contains("lanes"));
    }

    @Test
    void lanesLeaveTheLastValueOfTheirLoop() {
        String body = """
            for i = 0 to 9 {
                last = -1
                for k = 0 to 70 { x = a{i *! 70 +! k}; if x < 2 { last = k }; b{i *! 70 +! k} = x }
                c{i} = last
            }""";
        assertTrue(tryCandidates(700, body, WITH_WARPS).contains("lanes"));
        assertTrue(tryCandidates(700, body, WITHOUT_WARPS).contains("lanes"));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "hash = hash * 31 + x * y",
                "if x > 9 { hash = hash * 31 + y; if hash < 0 { c{i *! 131 +! k} = x } }"
            })
    void threadsWorkAheadOfAFewLongRecurrences(String step) {
        String body = "for i = 1 to 19 { hash = i; for k = 2 to 131 { x = a{k *! 19 +! i}; y = b{x}; " + step
                + " }; c{i *! 131} = hash }";
        assertTrue(tryCandidates(2500, body, WITH_WARPS).contains("ahead"));
        assertTrue(tryCandidates(2500, body, WITHOUT_WARPS).contains("ahead"));
    }

    @Test
    void theOwnerOfARecurrenceDoesNotWaitForWhatItCounts() {
        String body =
                "for i = 0 to 9 { for k = 0 to 131 { x = a{k *! 9 +! i}; n = c{(x & 3) *! 9 +! i}; c{(x & 3) *! 9 +! i} = n + x } }";
        PlannedRegion region = new PlannedRegion("kernels", 1200, body);
        Schedule first = candidates(region, WITH_WARPS).getFirst();
        assertInstanceOf(Schedule.Relayed.class, first);
        assertTrue(Trees.any(region.lower(first, WITH_WARPS).main().kernel().body(), Stmt.Atomic.class::isInstance));
        assertRight(region, List.of(first), WITH_WARPS);
    }

    @Test
    void aThreadTakesNeighbouringWindowsInStep() {
        PlannedRegion region = new PlannedRegion(
                "kernels",
                9000,
                "for i = 0 to 8990 { sum = 0; for k = 0 to 5 { sum = sum + b{i +! k} * k }; a{i} = sum }");
        Schedule.Boxes first = assertInstanceOf(
                Schedule.Boxes.class, candidates(region, WITH_WARPS).getFirst());
        assertTrue(first.axes().getFirst().width() > 1, first::describe);
        assertRight(region, List.of(first), WITH_WARPS);
    }

    @Test
    void noThreadLoadsAheadWhatALoopStores() {
        String body = "for i = 0 to 9 { for k = 1 to 131 { a{k *! 9 +! i} = a{(k -! 1) *! 9 +! i} * 3 + b{k} } }";
        assertFalse(tryCandidates(1200, body, WITH_WARPS).contains("ahead"));
    }

    @Test
    void atomicsOnASmallArrayGoToGroupMemory() {
        String first = tryCandidates(9000, "for i = 0 to 8999 { old = atomic add c{a{i}}, b{i} }", WITHOUT_WARPS);
        assertTrue(first.contains("atomics in group memory"), first);
    }

    @Test
    void aSequentialOuterLoopMovesInsideAParallelOne() {
        String first = tryCandidates(
                900,
                "for j = 1 to 20 { for i = 0 to 40 { a{j *! 40 +! i} = a{(j -! 1) *! 40 +! i} + b{i} } }",
                WITH_WARPS);
        assertTrue(first.startsWith("boxes i:"), first);
    }

    @ParameterizedTest
    @CsvSource({
        "acc independent, 90, true",
        "acc independent, 60, false",
        "acc independent, 0, false",
        "acc auto, 90, false"
    })
    void schedulesServeSimilarSizesOnlyWhereNoVerdictRestsOnThem(String directive, long trips, boolean expected) {
        String body = "n = narrow<i32>(i64[s]); for i = 0 to n " + directive + " { a{i} = a{i +! 100} }";
        Nest nest = new PlannedRegion("kernels", 256, body).nest();
        Parallelism usual = new Parallelism(nest, nest.footprint(new long[] {100}), List.of());
        assertEquals(expected, new Scheduler(usual, WITH_WARPS).suits(nest.footprint(new long[] {trips})));
    }
}
