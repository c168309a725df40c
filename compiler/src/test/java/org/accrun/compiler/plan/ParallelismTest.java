package org.accrun.compiler.plan;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.stream.Collectors;
import org.accrun.compiler.PlannedRegion;
import org.accrun.compiler.analysis.Overlap;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ParallelismTest {
    /** A letter for each loop, outermost first: P if it may run in parallel, S if not. */
    private static String verdicts(Parallelism parallelism) {
        return parallelism.nest().loops().stream()
                .map(member -> parallelism.obstacle(member).isEmpty() ? "P" : "S")
                .collect(Collectors.joining());
    }

    private static PlannedRegion kernels(String body) {
        return new PlannedRegion("kernels", 4096, body);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '#', textBlock = """
            P  # for i = 0 to 100 { a{i} = a{i} + b{i +! 1} }
            S  # for i = 1 to 100 { a{i} = a{i -! 1} + 1 }
            S  # for i = 0 to 100 { a{i} = a{i +! 1} }
            P  # for i = 0 to 100 { a{i} = a{i +! 100} }
            S  # for i = 0 to 100 { a{i} = a{i +! 99} }
            P  # for i = 0 to 100 { a{i *! 2} = a{i *! 2 +! 1} }
            S  # for i = 0 to 100 { a{i *! 2} = a{i} }
            P  # for i = 0 to 50 { a{i} = a{99 -! i} }
            S  # for i = 0 to 51 { a{i} = a{99 -! i} }
            S  # for i = 0 to 100 { a{i / 2} = i }
            S  # for i = 0 to 100 { a{b{i}} = i }
            P  # for i = 0 to 100 { a{i} = c{b{i}} }
            P  # for i = 0 to 100 acc independent { a{b{i}} = i }
            S  # for i = 0 to 100 acc seq { a{i} = i }
            P  # for i = 0 to 100 { old = atomic add a{b{i}}, 1 }
            P  # for i = 0 to 100 { if i == 7 { a{200} = i } }
            PP # for j = 0 to 30 { for i = 0 to 40 { a{j *! 40 +! i} = i } }
            SP # for j = 0 to 30 { for i = 0 to 41 { a{j *! 40 +! i} = i } }
            SP # for j = 1 to 30 { for i = 0 to 40 { a{j *! 40 +! i} = a{(j -! 1) *! 40 +! i} } }
            PS # for j = 0 to 30 { for i = 1 to 40 { a{j *! 40 +! i} = a{j *! 40 +! i -! 1} } }
            PP # for j = 0 to 30 { for i = 0 to j { a{j *! 40 +! i} = a{i *! 40 +! j} } }
            SP # for j = 0 to 30 { for i = 0 to 30 { a{j *! 40 +! i} = a{i *! 40 +! j} } }
            P  # for i = 0 to 100 { i64[s] = i64[s] + sext<i64>(a{i}) }
            P  # for i = 0 to 100 { i64[s] = smax(i64[s], sext<i64>(a{i})) }
            P  # for i = 0 to 100 { x = sext<i64>(a{i}); if x < i64[s] { i64[s] = x } }
            S  # for i = 0 to 100 { i64[s] = i64[s] * 3 + sext<i64>(a{i}) }
            S  # for i = 0 to 100 { i64[s] = sext<i64>(a{i}) - i64[s] }
            S  # for i = 0 to 100 { i64[s] = i64[s] + 1; a{i} = narrow<i32>(i64[s]) + b{0}; i64[s] = i64[s] + sext<i64>(b{i}) }
            P  # for i = 0 to 100 { i64[s] = sext<i64>(a{i}); b{i} = narrow<i32>(i64[s]) }
            """)
    void aLoopIsParallelUnlessItsIterationsMeet(String expected, String body) {
        assertEquals(expected, verdicts(kernels(body).parallelism()));
    }

    @ParameterizedTest
    @CsvSource({"0, P", "4, S", "-4, S", "396, S", "400, P", "2, S"})
    void arraysThatOverlapAreJudgedByTheirDistance(long bytes, String expected) {
        PlannedRegion region = kernels("for i = 0 to 100 { a{i} = b{i} + 1 }");
        assertEquals(expected, verdicts(region.parallelism(new Overlap(region.array("a"), region.array("b"), bytes))));
    }

    @Test
    void theObstacleNamesItsVariable() {
        Parallelism parallelism =
                kernels("for i = 1 to 100 { a{i} = c{i}; b{i} = b{i -! 1} }").parallelism();
        assertEquals(
                "b",
                parallelism
                        .obstacle(parallelism.nest().loops().getFirst())
                        .orElseThrow()
                        .variable());
    }
}
