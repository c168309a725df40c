package org.accrun.tests;

import static org.accrun.tests.ToolSession.accrun;
import static org.accrun.tests.ToolSession.assertInOrder;
import static org.accrun.tests.ToolSession.file;
import static org.accrun.tests.ToolSession.write;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import java.io.IOException;
import java.nio.file.Files;
import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

class ProfileTest {
    private static Outcome outcome;

    @BeforeAll
    static void profile() throws Exception {
        write("a <b>.c", """
                #include <stdlib.h>
                static void smooth(double *to, const double *from, int count) {
                #pragma acc parallel loop copyin(from[0:count]) copy(to[0:count])
                    for (int i = 1; i < count - 1; i++) to[i] = (from[i - 1] + from[i + 1]) / 2;
                }
                int main(void) {
                    int n = 64;
                    double *a = calloc(n * n, sizeof *a), *b = calloc(n * n, sizeof *b), small[8] = {0};
                    for (int step = 0; step < 5; step++) {
                        smooth(b, a, n * n);
                        smooth(a, b, n * n);
                    }
                #pragma acc data copy(small)
                    for (int step = 0; step < 60; step++) {
                #pragma acc parallel loop async(2)
                        for (int i = 0; i < 8; i++) small[i] += i;
                #pragma acc wait
                    }
                    double *c = malloc(sizeof(double) * n * n);
                    for (int step = 0; step < 4; step++) {
                        c[0] = step; // <script>alert(1)</script>
                #pragma acc parallel loop
                        for (int i = 0; i < n; i++) c[i * n] = i;
                    }
                    return small[1] != 60;
                }
                """);
        outcome = accrun(
                "--device=opencl",
                "--eager-copies",
                "--profile",
                "--html",
                "run.html",
                "--trace",
                "run.json",
                "a <b>.c");
        assertEquals(0, outcome.status(), outcome.errors());
    }

    @Test
    void tablesCountEveryLaunchAndCopy() {
        assertInOrder(
                outcome.errors(),
                "Where the time went",
                "compiling kernels",
                "Regions",
                "Copies",
                "The measured peak of opencl");
        assertInOrder(outcome.errors(), "a <b>.c:3 parallel 10", "loop at line 4 10");
        assertInOrder(outcome.errors(), "a <b>.c:15 parallel 60", "loop at line 16 60");
        assertInOrder(outcome.errors(), "a <b>.c:3 from device 10 320.0 KiB");
    }

    @Test
    void adviceCanBePasted() {
        assertInOrder(
                outcome.errors(),
                ":9:5: note: this loop copies `a`, `b` back and forth",
                "before line 9: #pragma acc data copy(a[0:n * n], b[0:n * n])");
        assertInOrder(
                outcome.errors(),
                "before line 20, with `#pragma acc update` of `c` where line 21 uses it on the host: #pragma acc data copy(c[0:n * n])");
        assertInOrder(outcome.errors(), ":15:13: note: this region is too small");
        assertInOrder(outcome.errors(), "`c` is written uncoalesced", "512 bytes apart");
        assertEquals(4, outcome.errors().split(": note: ", -1).length - 1, outcome.errors());
    }

    @Test
    void dataThatStaysIsShownAsSavedAndGetsNoAdvice() throws Exception {
        String errors = accrun("--device=opencl", "--profile", "a <b>.c").errors();
        assertInOrder(errors, "Copies saved", "a <b>.c:3 to 576.0 KiB", "a <b>.c:3 from 256.0 KiB");
        assertFalse(errors.contains("this loop copies"), errors);
    }

    @Test
    void theTraceHasEachKernelOnItsQueue() throws IOException {
        Map<String, Integer> tracks = new HashMap<>();
        int kernels = 0;
        for (JsonElement element : JsonParser.parseString(Files.readString(file("run.json")))
                .getAsJsonObject()
                .getAsJsonArray("traceEvents")) {
            JsonObject event = element.getAsJsonObject();
            if (event.get("ph").getAsString().equals("M")) {
                tracks.put(
                        event.getAsJsonObject("args").get("name").getAsString(),
                        event.get("tid").getAsInt());
            } else if (event.get("name").getAsString().equals("kernel a <b>.c:16")) {
                assertEquals(tracks.get("opencl:0 async(2)"), event.get("tid").getAsInt());
                kernels++;
            }
        }
        assertEquals(60, kernels);
    }

    @Test
    void thePageKeepsTheUsersTextAsText() throws IOException {
        String page = Files.readString(file("run.html"));
        assertInOrder(
                page,
                "a &lt;b&gt;.c",
                "aria-label=roofline",
                "<circle",
                "aria-label=timeline",
                "<a href=\"#a &lt;b&gt;.c:3\">",
                "id=\"a &lt;b&gt;.c:3\"",
                "&lt;script&gt;");
        assertFalse(page.contains("<script") || page.contains("http") || page.contains("NaN"), page);
    }

    @Test
    void twoReportsAreComparedByRegionThoughLinesHaveMoved() throws Exception {
        String report = """
            {"format": 1, "seconds": %s, "parts": {"kernels": %1$s}, "regions": [
              {"file": "a.c", "line": 3, "seconds": 0.5}, {"file": "a.c", "line": %s, "seconds": %s}, {"file": "%s", "line": 1, "seconds": 0.25}]}""";
        Outcome compared = accrun(
                "compare",
                write("old.json", report.formatted(4, 9, 3, "b.c")),
                write("new.json", report.formatted(2, 11, 1, "c.c")));
        assertInOrder(
                compared.output(),
                "the run 4.00 s 2.00 s -2.00 s",
                "a.c:9/11 3.00 s 1.00 s -2.00 s",
                "b.c:1 250 ms - -250 ms",
                "a.c:3 500 ms 500 ms");
        assertInOrder(accrun("compare", "old.json", "a <b>.c").errors(), "a <b>.c: error: is not a report");
    }

    @Test
    void aPageThatCannotBeWrittenIsRefusedFirst() throws Exception {
        assertInOrder(
                accrun("--html", "nowhere/run.html", "a <b>.c").errors(), "cannot write the page nowhere/run.html");
        assertInOrder(accrun("--trace", "a <b>.c", "a <b>.c").errors(), "the trace would overwrite");
    }
}
