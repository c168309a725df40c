package org.accrun.compiler.plan;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.Map;
import org.accrun.compiler.PlannedRegion;
import org.accrun.compiler.Target;
import org.accrun.compiler.analysis.Overlap;
import org.accrun.compiler.schedule.Schedule;
import org.accrun.compiler.schedule.Scheduler;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FusionTest {
    private static final Target TARGET = new Target(4, 1, 64, 4096, 32, true);

    private static boolean fuses(PlannedRegion region) {
        return region.fuse() && !region.parallelism().breaksAssumption();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "for i = 0 to 90 { a{i} = b{i} + 1 }; for k = 0 to 90 { c{k} = a{k} * 2 }",
                "for i = 0 to 90 { a{i} = b{i +! 1} }; for k = 0 to 90 { c{k} = a{k} + b{k} }; for m = 0 to 90 { a{m} = c{m} - m }",
                "for i = 0 to 90 { x = b{i}; a{i} = x + 1 }; for k = 0 to 90 { x = a{k}; i64[s] = i64[s] + sext<i64>(x) }",
                "for j = 1 to 9 { for i = 0 to 11 { a{j *! 11 +! i} = j } }; for l = 1 to 9 { for k = 0 to 11 { b{l *! 11 +! k} = a{l *! 11 +! k} + k } }"
            })
    void nestsThatPassValuesPointByPointAreFused(String body) {
        PlannedRegion region = new PlannedRegion("kernels", 128, body);
        assertTrue(fuses(region));
        Schedule schedule = new Scheduler(region.parallelism(), TARGET)
                .candidates(false, Map.of())
                .getFirst();
        assertEquals(region.expected(), region.actual(schedule, TARGET, 2));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "for i = 0 to 90 acc independent { a{i} = b{i} }; for k = 0 to 90 acc independent { c{k} = a{k +! 1} }",
                "for i = 0 to 90 { a{i} = b{i +! 1} }; for k = 0 to 90 { b{k} = a{k} }",
                "for i = 0 to 90 { a{i} = b{i} }; for k = 0 to 91 { c{k} = a{k} }",
                "for i = 0 to 90 { i64[s] = i64[s] + sext<i64>(a{i}) }; for k = 0 to 90 { a{k} = narrow<i32>(i64[s]) }",
                "for i = 0 to 90 { i64[s] = sext<i64>(a{i}) }; for k = 0 to 90 { a{k} = narrow<i32>(i64[s]) }",
                "for i = 0 to 90 { a{i} = narrow<i32>(i64[s]) }; for k = 0 to 90 { i64[s] = sext<i64>(a{k} + k) }",
                "for i = 0 to 90 { x = atomic add a{b{i}}, 1 }; for k = 0 to 90 { y = atomic smax a{b{k}}, 30 }",
                "for j = 0 to 9 { for i = 0 to 11 { a{j *! 11 +! i} = i } }; for l = 0 to 9 { x = a{l *! 11}; for k = 0 to 11 { b{l *! 11 +! k} = x } }",
                "for j = 0 to 9 { for i = 0 to 9 { a{j *! 9 +! i} = i } }; for l = 0 to 9 { for k = 0 to 9 { b{l *! 9 +! k} = a{k *! 9 +! l} } }"
            })
    void othersAreNot(String body) {
        assertFalse(fuses(new PlannedRegion("kernels", 128, body)));
    }

    @Test
    void arraysThatOverlapAtTheLaunchBreakAFusion() {
        PlannedRegion region =
                new PlannedRegion("kernels", 128, "for i = 0 to 90 { a{i} = b{i} }; for k = 0 to 90 { c{k} = a{k} }");
        assertTrue(fuses(region));
        assertTrue(region.parallelism(new Overlap(region.array("c"), region.array("b"), 4))
                .breaksAssumption());
    }
}
