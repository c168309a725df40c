package org.accrun.tests;

import static org.accrun.tests.ToolSession.accrun;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What the report tells of how regions were launched. */
class LaunchTest {
    private static final String FIRST = "-Daccrun.anticipateFirst=true";

    @TempDir
    Path directory;

    @Test
    void movingBoundsNeedFewPlansAndKernels() throws Exception {
        Path source = Files.writeString(directory.resolve("lu.c"), """
                #include <stdio.h>
                int main(int argc, char **argv) {
                    static int a[300 * 300];
                    int n = 300 * argc;
                    for (int k = 0; k < n - 1; k++) {
                #pragma acc kernels
                        for (int i = k + 1; i < n; i++)
                            for (int j = k + 1; j < n; j++) a[i * n + j] += 1 + (a[i * n + k] > a[k * n + j]);
                    }
                    printf("%d\\n", a[n * n - 1]);
                }
                """);
        Path file = directory.resolve("run.json");
        Outcome outcome = accrun("--device=opencl", "--report", file.toString(), source.toString());
        assertEquals("299\n", outcome.output(), outcome.errors());
        JsonObject report = read(file);
        JsonObject region = report.getAsJsonArray("regions").get(0).getAsJsonObject();
        assertTrue(region.get("plans").getAsInt() <= 6, region.toString());
        assertEquals(2, region.get("variants").getAsInt());
        assertEquals(
                report.get("seconds").getAsDouble(),
                report.getAsJsonObject("parts").asMap().values().stream()
                        .mapToDouble(JsonElement::getAsDouble)
                        .sum(),
                1e-6);
    }

    @Test
    void neighbouringRegionsFuse() throws Exception {
        JsonObject report = run("jit/fused_regions.c", "-Daccrun.anySchedule=1");
        JsonObject total = report.getAsJsonArray("regions").get(2).getAsJsonObject();
        assertEquals(15, total.get("line").getAsInt());
        assertTrue(total.get("variants").getAsInt() > 1, "the sum has a kernel that also does the work before it");
    }

    @ParameterizedTest
    @ValueSource(strings = {"opencl", "multicore"})
    void aSecondRunWaitsForNoAnalysis(String device) throws Exception {
        String program = "jit/moving_bounds.c";
        int first = total(run(program, FIRST, device), "plans");
        JsonObject second = run(program, FIRST, device);
        assertTrue(total(second, "plans") < first / 4, second + " after " + first);
        assertTrue(total(second, "variants") > 0, "the kernels that were made ahead count");
    }

    @Test
    void initWaitsForTheWorkAhead() throws Exception {
        String program = "jit/after_init.c";
        String spareCores = "-XX:ActiveProcessorCount=6";
        assertTrue(total(run(program, spareCores, "multicore"), "plans") > 0);
        assertEquals(0, total(run(program, spareCores, "multicore"), "plans"));
    }

    @Test
    void aFirstRunSupposesTheSizesOfLaterRegions() throws Exception {
        JsonObject report = run("jit/supposed_sizes.c", FIRST);
        assertEquals(
                List.of(1, 0, 0, 1),
                report.getAsJsonArray("regions").asList().stream()
                        .map(region -> region.getAsJsonObject().get("plans").getAsInt())
                        .toList());
    }

    @Test
    void aFirstRunCompilesAheadForSizesInTheSource() throws Exception {
        assertEquals(0, total(run("jit/fixed_sizes.c", FIRST), "plans"));
    }

    @Test
    void theLastRunDoesNotHideAGangsOwnArray() throws Exception {
        String program = "language/gang_private.c";
        assertEquals(run(program, FIRST).get("diagnostics"), run(program, FIRST).get("diagnostics"));
    }

    /** Runs a test program, checks its output and gives its report. */
    private JsonObject run(String program, String javaOptions) throws Exception {
        return run(program, javaOptions, "opencl");
    }

    private JsonObject run(String program, String javaOptions, String device) throws Exception {
        Path source = directory.resolve(Path.of(program).getFileName());
        Files.copy(Path.of("programs", program), source, StandardCopyOption.REPLACE_EXISTING);
        Path file = directory.resolve("run.json");
        ProcessBuilder builder = new ProcessBuilder(
                        "../target/accrun/bin/accrun",
                        "-I" + Path.of("programs", "language").toAbsolutePath(),
                        "--device=" + device,
                        "--report",
                        file.toString(),
                        source.toString())
                .redirectError(ProcessBuilder.Redirect.DISCARD);
        builder.environment().put("ACCRUN_JAVA_OPTIONS", javaOptions);
        Process process = builder.start();
        assertEquals(
                Files.readString(Path.of("programs", program.replace(".c", ".out"))),
                new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8));
        assertEquals(0, process.waitFor());
        return read(file);
    }

    private static int total(JsonObject report, String field) {
        return report.getAsJsonArray("regions").asList().stream()
                .mapToInt(region -> region.getAsJsonObject().get(field).getAsInt())
                .sum();
    }

    private static JsonObject read(Path report) throws IOException {
        return JsonParser.parseString(Files.readString(report)).getAsJsonObject();
    }
}
