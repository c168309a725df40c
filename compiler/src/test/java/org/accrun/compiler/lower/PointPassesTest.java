package org.accrun.compiler.lower;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.Map;
import org.accrun.compiler.PlannedRegion;
import org.accrun.compiler.Target;
import org.accrun.compiler.ir.text.IrPrinter;
import org.accrun.compiler.schedule.Schedule;
import org.accrun.compiler.schedule.Scheduler;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Each way to make a point faster is taken where it should be, and gives what the region gives in order. */
class PointPassesTest {
    private static final Target GPU = new Target(4, 1, 64, 48 << 10, 32, true);

    /** Runs the likeliest schedule of a kind, and returns its kernel's text. */
    private static String run(Class<? extends Schedule> kind, Target target, int elements, String body) {
        PlannedRegion region = new PlannedRegion("parallel", elements, body);
        Schedule schedule = new Scheduler(region.parallelism(), target)
                .candidates(false, Map.of()).stream()
                        .filter(kind::isInstance)
                        .findFirst()
                        .orElseThrow();
        assertTrue(region.expected().equals(region.actual(schedule, target, 2)), schedule::describe);
        return IrPrinter.print(region.lower(schedule, target).main().kernel());
    }

    private static long count(String text, String word) {
        return text.lines().filter(line -> line.contains(word)).count();
    }

    @ParameterizedTest
    @ValueSource(ints = {72, 75})
    void aWarpTurnsItsWalksAlongMemory(int length) {
        String kernel = run(Schedule.Boxes.class, GPU, 70 * length, """
                for j = 0 to 70 acc independent {
                  a{j *! N} = 1
                  for i = 1 to N { x = a{j *! N +! i -! 1}; y = b{j *! N +! i}; a{j *! N +! i} = x * 3 + y }
                  for k = 2 to N { u = a{j *! N +! N -! k}; v = a{j *! N +! N -! k +! 1}; a{j *! N +! N -! k} = u - v }
                }""".replace("N", "" + length));
        assertTrue(kernel.contains("barrier warp"), kernel);
    }

    @Test
    void aRecurrenceAcrossRowsPassesItsValuesOnInVariables() {
        String kernel = run(Schedule.Boxes.class, GPU, 40 * 33, """
                for i = 0 to 40 acc independent {
                  for j = 1 to 33 { x = a{(j -! 1) *! 40 +! i}; a{j *! 40 +! i} = x * 3 + j }
                }""");
        assertEquals(1, count(kernel, "= i32[a"), kernel);
    }

    @ParameterizedTest
    @ValueSource(ints = {256, 200})
    void aRowIsReadOnceAndStoredOnce(int length) {
        String kernel = run(Schedule.Lanes.class, GPU, 5 * length, """
                for j = 0 to 5 acc independent {
                  sum = 0
                  for i = 0 to N acc independent reduction(add, sum) { x = b{j *! N +! i}; a{j *! N +! i} = x; sum = sum + x }
                  for k = 0 to N acc independent { y = a{j *! N +! k}; z = b{j *! N +! k}; a{j *! N +! k} = y * sum + z }
                }""".replace("N", "" + length));
        assertEquals(0, count(kernel, "= i32[a"), kernel);
        assertEquals(count(kernel, "= i32[b"), count(kernel, " i32[a"), kernel);
    }

    @ParameterizedTest
    @CsvSource({
        "add, 4, x = c{1}; c{1} = x + v, 49152, shuffle",
        "add, 4, x = c{v & 3}; c{v & 3} = x + v, 49152, group_ptr 1024",
        "add, 64, x = c{v}; c{v} = x - i, 9000, atomic",
        "mul, 64, x = c{v}; c{v} = x * (i | 1), 9000, turn",
        "mul, 64, x = c{v}; c{v} = x * (i | 1), 1000, workspace"
    })
    void aReducedArrayGetsThePlaceThatSuitsIt(String operator, int count, String update, int memory, String sign) {
        String body = "for i = 0 to 500 acc independent reduction(%s, i32[c], %dL) { v = b{i}; %s }"
                .formatted(operator, count, update);
        String kernel = run(Schedule.Boxes.class, new Target(4, 0, 64, memory, 32, true), 500, body);
        assertTrue(kernel.contains(sign), kernel);
    }

    @ParameterizedTest
    @CsvSource({"i +! 49, false", "i +! 100, false", "i -! 1 +! 2, false", "i *! 3, true"})
    void anIndexWrapsWithoutADivision(String dividend, boolean divides) {
        String kernel = run(
                Schedule.Boxes.class, GPU, 50, "for i = 0 to 50 acc independent { a{i} = b{(" + dividend + ") % 50} }");
        assertEquals(divides, kernel.contains("%"), kernel);
    }

    @ParameterizedTest
    @ValueSource(strings = {"0 to i", "i +! 2 to 70", "1 to 66 -! i", "69 -! i to 70"})
    void boxesCoverATriangle(String bounds) {
        String kernel = run(Schedule.Boxes.class, GPU, 4900, """
                for i = 0 to 70 acc independent { for j = %s acc independent { x = a{i *! 70 +! j}; a{i *! 70 +! j} = x + j + 1 } }
                """.formatted(bounds));
        assertFalse(kernel.contains("for j"), kernel);
    }
}
