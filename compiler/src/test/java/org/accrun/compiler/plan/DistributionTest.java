package org.accrun.compiler.plan;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import org.accrun.compiler.PlannedRegion;
import org.accrun.compiler.Target;
import org.accrun.compiler.analysis.Overlap;
import org.accrun.compiler.schedule.Scheduler;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DistributionTest {
    private static final Target TARGET = new Target(4, 1, 64, 4096, 32, true);
    private static final String CLEAR = "for j = 0 to 32 { c{i *! 32 +! j} = 0 }; ";
    private static final String ADD =
            "for k = 0 to 4 { for m = 0 to 32 { c{i *! 32 +! m} = c{i *! 32 +! m} + b{k *! 32 +! m}";

    private static PlannedRegion rows(String body) {
        return new PlannedRegion("kernels", 256, "for i = 0 to 4 { " + body + " }");
    }

    private static boolean distributes(PlannedRegion region, Overlap... overlaps) {
        return new Scheduler(region.parallelism(overlaps), TARGET).prefersDistribution();
    }

    @Test
    void aRowThatIsClearedAndThenAddedToMakesTwoNests() {
        PlannedRegion region = rows(CLEAR + ADD + " } }");
        assertTrue(distributes(region));
        assertEquals(2, Distribution.of(region.nest()).size());
        assertFalse(distributes(region, new Overlap(region.array("c"), region.array("b"), 4)));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                ADD + " } }",
                CLEAR + "for m = 0 to 32 { a{i *! 32 +! m} = b{m} }",
                CLEAR + ADD + " + c{i *! 32 +! m +! 32} } }",
                "x = c{i *! 32}; " + CLEAR + ADD + " + x } }",
                CLEAR + ADD + " } }; i64[s] = i64[s] + sext<i64>(c{i *! 32})"
            })
    void otherLoopsStayWhole(String body) {
        assertFalse(distributes(rows(body)));
    }
}
