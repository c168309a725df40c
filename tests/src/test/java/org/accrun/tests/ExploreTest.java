package org.accrun.tests;

import static org.accrun.tests.ToolSession.accrun;
import static org.accrun.tests.ToolSession.assertInOrder;
import static org.accrun.tests.ToolSession.explore;
import static org.accrun.tests.ToolSession.file;
import static org.accrun.tests.ToolSession.write;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.util.List;
import org.junit.jupiter.api.Test;

class ExploreTest {
    private static final String ROWS = """
            #include <stdlib.h>
            int main(void) {
                int n = 40, **rows = malloc(n * sizeof *rows), sum = 0;
                for (int j = 0; j < n; j++) rows[j] = calloc(n, sizeof **rows);
                for (int step = 1; step <= 3; step++)
            #pragma acc parallel loop collapse(2) copy(rows[0:n][0:n]) reduction(+:sum)
                    for (int j = 0; j < n; j++)
                        for (int i = 0; i < n; i++) sum += rows[j][i] += step * i + j;
                static int last[2];
            #pragma acc parallel loop collapse(2) copy(last)
                for (int j = 0; j < 31; j++)
                    for (int i = 0; i < 31; i++) last[(i ^ j) % 2] = 32 * j + i;
                return rows[1][1];
            }
            """;

    @Test
    void aLaunchThatFollowsPointersReplaysOnAnotherDevice() throws Exception {
        Files.deleteIfExists(file("rows.patch"));
        String saved = "\u00ef\u00bb\u00bf"
                + ROWS.replace("step++)", "step++) // \u00e9tape").replace("\n", "\r\n");
        Files.writeString(file("rows.c"), saved, StandardCharsets.ISO_8859_1);
        Outcome outcome = explore(
                "run\nregions\nshow main\ncapture 8 2\nreplay opencl tile=8x4 vector=16\npatch rows.patch\nsweep vector 3\ncapture 6 4\n",
                "--device=multicore",
                "rows.c");
        assertInOrder(
                outcome.output(),
                "ended with status 9",
                "rows.c:6 parallel 3",
                "in 3 launches",
                "^ parallel",
                "Captured launch 2 of rows.c:6",
                "multicore 7 accrun's choice",
                "same",
                "opencl 7 vector=16 tile=8x4",
                "same");
        assertInOrder(outcome.errors(), "3 is not a power of two", "the program ended after 3 launches");
        assertEquals(1, outcome.status());
        String patch = Files.readString(file("rows.patch"), StandardCharsets.ISO_8859_1);
        assertTrue(patch.contains("step++) // \u00e9tape\r\n-#pragma"), patch);
        assertTrue(
                patch.contains(
                        "+#pragma acc parallel loop copy(rows[0:n][0:n]) reduction(+:sum) tile(8, 4) vector_length(16)\r\n"),
                patch);
    }

    @Test
    void aPatchLeavesADirectivesOtherLinesAlone() throws Exception {
        Files.deleteIfExists(file("continued.patch"));
        write(
                "continued.c",
                ROWS.replace(
                        " copy(rows[0:n][0:n]) reduction(+:sum)",
                        " \\\n  copy(rows[0:n][0:n]) \\\n  reduction(+:sum) // all"));
        explore(
                "capture 6\nreplay opencl tile=8x4 vector=16\npatch continued.patch\n",
                "--device=multicore",
                "continued.c");
        assertEquals(
                List.of("+#pragma acc parallel loop \\", "+  reduction(+:sum) tile(8, 4) vector_length(16) // all"),
                Files.readAllLines(file("continued.patch")).stream()
                        .filter(line -> line.matches("\\+[^+].*"))
                        .toList());
    }

    @Test
    void anOrderThatChangesTheResultsIsShownAndNotSaved() throws Exception {
        Outcome outcome = explore(
                "capture 10\nreplay order=i,j\nsave\nforget\nforget\n", "--device=multicore", write("order.c", ROWS));
        assertInOrder(
                outcome.output(),
                "order=i,j",
                "DIFFERS: last[1] is 958, not 989",
                "use accrun's choice",
                "Forgot",
                "No schedule is saved");
    }

    @Test
    void theSittingOutlastsAProgramsThreads() throws Exception {
        write("team.c", """
                int main(void) {
                    int n = 0;
                #pragma omp parallel num_threads(2) reduction(+:n)
                    n++;
                    return n;
                }
                """);
        assertInOrder(
                explore("run\nhelp\n", "--device=host", "team.c").output(), "ended with status 2", "Show this list");
    }

    @Test
    void laterRunsUseASavedSchedule() throws Exception {
        write("saved.c", ROWS);
        // Without a replay of accrun's own choice, the one value of the sweep is the fastest.
        assertInOrder(
                explore("capture 6\nsweep collapse 1\nsave\n", "--device=multicore", "saved.c")
                        .output(),
                "use collapse=1");
        assertEquals(
                9,
                accrun("--device=multicore", "--report", "saved.json", "saved.c")
                        .status());
        assertInOrder(Files.readString(file("saved.json")), "\"line\": 8, \"parallel\": false");
        assertInOrder(
                explore("capture 6\nforget\n", "--device=multicore", "saved.c").output(), "Forgot");
    }
}
