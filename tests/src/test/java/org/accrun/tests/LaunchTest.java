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
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What the report tells of how regions were launched. */
class LaunchTest {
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
        Path source = Path.of("programs", "jit", "fused_regions.c").toAbsolutePath();
        Path file = directory.resolve("run.json");
        ProcessBuilder builder = new ProcessBuilder(
                        "../target/accrun/bin/accrun",
                        "--device=opencl",
                        "--report",
                        file.toString(),
                        source.toString())
                .redirectErrorStream(true);
        builder.environment().put("ACCRUN_JAVA_OPTIONS", "-Daccrun.anySchedule=1");
        Process process = builder.start();
        assertEquals(
                Files.readString(source.resolveSibling("fused_regions.out")),
                new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8));
        assertEquals(0, process.waitFor());
        JsonObject total = read(file).getAsJsonArray("regions").get(2).getAsJsonObject();
        assertEquals(15, total.get("line").getAsInt());
        assertTrue(total.get("variants").getAsInt() > 1, "the sum has a kernel that also does the work before it");
    }

    private static JsonObject read(Path report) throws IOException {
        return JsonParser.parseString(Files.readString(report)).getAsJsonObject();
    }
}
