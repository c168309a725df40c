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
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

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
        assertInOrder(outcome.errors(), "a <b>.c:3 parallel 10");
        assertInOrder(outcome.errors(), "a <b>.c:15 parallel 60");
        assertInOrder(outcome.errors(), "a <b>.c:3 from device 10 320.0 KiB");
    }

    @Test
    void adviceCanBePasted() throws IOException {
        // The page has the slight notes too, so this does not depend on the times.
        String page = Files.readString(file("run.html"));
        String text = page.substring(0, page.indexOf("<h2>Sources")).replaceAll("<[^>]*>", "");
        assertInOrder(
                text,
                ".c:9: this loop copies a, b back and forth",
                "before line 9:#pragma acc data copy(a[0:n * n], b[0:n * n])");
        assertInOrder(
                text, "before line 20, and where the host uses c at line 21", ":#pragma acc data copy(c[0:n * n])");
        assertInOrder(text, ".c:15: 2 regions in main, from this one on, are too small", "join their loops.");
        assertInOrder(text, "c is written uncoalesced", "512 bytes apart");
        assertEquals(4, page.split("<div class=advice>", -1).length - 1, text);
    }

    @Test
    void dataThatStaysIsShownAsSavedAndGetsNoAdvice() throws Exception {
        String errors = accrun("--device=opencl", "--profile", "--html", "stays.html", "a <b>.c")
                .errors();
        assertInOrder(errors, "Copies saved", "a <b>.c:3 to 576.0 KiB", "a <b>.c:3 from 256.0 KiB");
        assertFalse(Files.readString(file("stays.html")).contains("this loop copies"), errors);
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
                ">a &lt;b&gt;.c:3 parallel</a>",
                "aria-label=timeline",
                "aria-label=roofline",
                "<circle",
                "&lt;script&gt;");
        assertFalse(page.contains("<script>alert") || page.contains("http") || page.contains("NaN"), page);
    }

    @Test
    void inABrowserThePageFoldsSortsAndLinks(@TempDir Path directory) throws Exception {
        Files.writeString(
                directory.resolve("used.html"),
                Files.readString(file("run.html")) + "<script>{"
                        + Files.readString(Path.of("src/test/resources/org/accrun/tests/use-page.js")) + "}</script>");
        // As root, Chromium does not start with its sandbox.
        Outcome browser = new Shell(directory, Map.of()).succeed("""
                "$(type -P chromium chromium-browser | head -n 1)" --headless --disable-gpu --disable-quic --no-first-run \\
                    --disable-background-networking --disable-component-update --disable-sync --user-data-dir=profile \\
                    $( ((EUID == 0)) && echo --no-sandbox) --dump-dom used.html
                """);
        assertInOrder(
                browser.output(),
                "opens on Where the time went: true",
                "copies folded: true",
                "copies unfolded: true",
                "by launches: 60, 10, 4",
                "by launches: 4, 10, 60",
                "by name: 10, 60, 4",
                "by size: 320.0 KiB, 320.0 KiB, 320.0 KiB, 126.0 KiB, 126.0 KiB, 64 bytes, 64 bytes",
                "every row leads to its line: true",
                "scripts: 2");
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
