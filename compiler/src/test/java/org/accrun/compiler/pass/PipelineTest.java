package org.accrun.compiler.pass;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.List;
import org.accrun.compiler.PlannedRegion;
import org.accrun.compiler.Target;
import org.accrun.compiler.ir.text.IrPrinter;
import org.accrun.compiler.plan.Nest;
import org.accrun.compiler.plan.Step;
import org.accrun.compiler.schedule.Schedule;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class PipelineTest {
    private static String shaped(String body) {
        return IrPrinter.print(new PlannedRegion("kernels", 128, body).nest().body());
    }

    private static void assertKeepsItsMeaning(String body) {
        PlannedRegion region = new PlannedRegion("kernels", 128, body);
        assertEquals(region.expected(), region.actual(new Schedule.Serial(), new Target(4, 1, 64, 1024, 0, true), 1));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "i = 3; loop L1 { if i >= 90 { break L1 }; a{i} = i; i = i +! 1 }",
                "i = 3; loop L1 { if i > 90 { break L1 }; a{i} = i; i = i +! 7 }; i64[s] = sext<i64>(i)",
                "i = 99; loop L1 { if i < 0 { break L1 }; a{i} = i; i = i -! 2 }; i64[s] = sext<i64>(i)",
                "i = 0; k = 5; loop L1 { if i == 40 { break L1 }; a{k} = i; k = k +! 3; i = i +! 1 }; i64[s] = sext<i64>(k)",
                "i = 0; loop L1 { if i +! 1 >= 90 { break L1 }; a{i} = i; i = i +! 1 }; i64[s] = sext<i64>(i)",
                "i = 2; loop L1 { k = i + 3; if k > 90 { break L1 }; a{k} = i; i = i + 4 }; i64[s] = sext<i64>(i + k)",
                "i = 80; loop L1 { if i - 5 == 7 { break L1 }; a{i} = i; i = i - 1 }; i64[s] = sext<i64>(i)",
                "i = 2; n = b{0}; loop L1 { if (i < 90 & n > i) ^ true { break L1 }; a{i} = i; i = i +! 1 }; i64[s] = sext<i64>(i)",
                "i = 99; n = b{0}; loop L1 { if (i >= 5 & i >= n) ^ true { break L1 }; a{i} = i; i = i -! 2 }; i64[s] = sext<i64>(i)",
                "i = 0; loop L1 { if stof<f32>(i) < 7.5f ^ true { break L1 }; a{i} = i; i = i +! 1 }; i64[s] = sext<i64>(i)",
                "i = 9; loop L1 { n = b{0}; if i >= n { break L1 }; a{i} = i; i = i +! 1 }; i64[s] = sext<i64>(i)"
            })
    void aLoopWhoseTripsAreKnownOnEntryIsCounted(String body) {
        assertFalse(shaped(body).contains("loop "), () -> shaped(body));
        assertKeepsItsMeaning(body);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "i = 0; loop L1 { if i >= 90 { break L1 }; if b{i} == 9 { break L1 }; a{i} = i; i = i +! 1 }",
                "i = 0; loop L1 { if i >= 60 { break L1 }; a{i} = i; i = i +! 1 +! b{i} }",
                "i = 0; k = 1; loop L1 { if i >= 60 { break L1 }; if b{i} > 9 { k = i +! 2 }; a{i} = i; if k <= i { i = i +! 1 } else { i = k } }",
                "i = 1; loop L1 { if i >= 100 { break L1 }; a{i} = i; i = i *! 2 }"
            })
    void anyOtherLoopIsNot(String body) {
        assertTrue(shaped(body).contains("loop "), () -> shaped(body));
        assertKeepsItsMeaning(body);
    }

    @ParameterizedTest
    @ValueSource(strings = {"40.0", "40.5", "-0.5", "0.0 / 0.0", "sqrt(stof<f64>(n))"})
    void aFloatingBoundIsCountedExactly(String bound) {
        for (String test : List.of("<", "<=", ">", ">=")) {
            boolean up = test.startsWith("<");
            String body =
                    "n = b{1}; i = %d; loop L1 { x = %s; if stof<f64>(i) %s x ^ true { break L1 }; a{i +! 9} = i; i = i +! %d }; i64[s] = sext<i64>(i)"
                            .formatted(up ? -3 : 99, bound, test, up ? 1 : -1);
            assertFalse(shaped(body).contains("loop "), () -> shaped(body));
            assertKeepsItsMeaning(body);
        }
    }

    @ParameterizedTest
    @CsvSource({"a, false", "b, true"})
    void aBoundInMemoryIsFixedUnlessItsArrayIsWritten(String written, boolean uncounted) {
        String body =
                "for i = 0 to 9 { k = 0; loop L2 { n = b{i}; if k >= n { break L2 }; %s{k +! 3} = 5; k = k +! 1 } }"
                        .formatted(written);
        PlannedRegion region = new PlannedRegion("kernels", 128, body);
        assertEquals(uncounted, shaped(body).contains("loop "), () -> shaped(body));
        assertEquals(!uncounted, region.nest().assumptions().unaliased().contains(region.array("b")));
        assertKeepsItsMeaning(body);
    }

    @Test
    void aLoopIsCountedThoughAnInnerLoopComputesItsNextIndex() {
        String body = "i = 0; loop L1 { if i >= 9 { break L1 }; k = 0; "
                + "loop L2 { next = i +! 1; if k >= b{next} { break L2 }; a{i} = a{i} + k; k = k +! 7 }; i = next }";
        assertTrue(shaped(body).startsWith("for "), () -> shaped(body));
        assertKeepsItsMeaning(body);
    }

    @Test
    void constantsAreFoldedAndDeadCodeGoes() {
        String body = "for i = 0 to 9 { x = 2 * 3; y = b{i}; if x > 5 { a{i} = x } else { c{i} = y } }";
        assertFalse(shaped(body).contains("\"b\"") || shaped(body).contains("\"c\""), () -> shaped(body));
        assertKeepsItsMeaning(body);
    }

    @Test
    void aSubscriptThatNoIterationChangesIsLeftToTheHost() {
        String body = "for i = 0 to 9 { x = b{3}; a{i +! x} = c{i} }";
        assertFalse(shaped(body).contains("\"b\""), () -> shaped(body));
        assertKeepsItsMeaning(body);
    }

    @Test
    void theLaunchChecksThatAndHasAPlanWithoutTheAssumption() {
        Step.Offload bold = new PlannedRegion("kernels", 128, "for i = 0 to 9 { x = b{3}; a{i +! x} = c{i} }")
                .offloads()
                .getFirst();
        assertEquals(1, bold.nest().assumptions().unchanged().size());
        Nest cautious =
                assertInstanceOf(Step.Offload.class, bold.cautious().get()).nest();
        assertEquals(List.of(), cautious.assumptions().unchanged());
        assertTrue(IrPrinter.print(cautious.body()).contains("\"b\""));
    }
}
