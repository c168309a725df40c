package org.accrun.tests;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.google.gson.JsonElement;
import com.google.gson.JsonParser;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CommandLineTest {
    private static final Path HOME = Path.of("../target/accrun").toAbsolutePath();
    private static final String SUM = """
            #include <stdio.h>
            int main(int argc, char **argv) {
                int sum = 0;
            #pragma acc parallel loop reduction(+:sum)
                for (int i = 0; i < 10; i++) sum += i;
                printf("%d %s\\n", sum, argv[argc - 1]);
            }
            """;

    @TempDir
    static Path directory;

    private static WorkerProcess worker;

    @BeforeAll
    static void startWorker() throws IOException {
        worker = new WorkerProcess(HOME, directory, Map.of(), Duration.ofMinutes(3));
        write("sum.c", SUM);
    }

    @AfterAll
    static void stopWorker() {
        worker.close();
    }

    @Test
    void bitcodeRunsWithoutClangThroughALinkFromAnotherDirectory() throws Exception {
        assertEquals(new Outcome(0, "", ""), accrun("compile", "-o", "naïve sum.bc", "sum.c"));
        Files.createSymbolicLink(directory.resolve("link"), HOME.resolve("bin/accrun"));
        assertEquals(
                new Outcome(0, "45 --größe x\n", ""),
                shell("ACCRUN_CLANG=/none ./link --device=host 'naïve sum.bc' -- '--größe x'"));
    }

    @Test
    void compilerFlagsApplyInOrder() throws Exception {
        Files.createDirectory(directory.resolve("include"));
        write("include/own.h", "#define OWN 4");
        write("flags.c", """
                #include <own.h>
                #ifdef GONE
                #error
                #endif
                int main(void) { return OWN + N + (__STDC_VERSION__ == 199901L); }
                """);
        assertEquals(
                new Outcome(25, "", ""),
                accrun("-I", "include", "-DGONE", "-UGONE", "-UN", "-D", "N=20", "-std=c99", "flags.c", "-lm"));
    }

    @Test
    void nativeLibrariesAreLinked() throws Exception {
        write("twice.c", "int twice(int x) { return 2 * x; }");
        write("caller.c", "int twice(int); int main(void) { return twice(21); }");
        assertEquals(0, shell("clang-19 -shared -fPIC -o libtwice.so twice.c").status());
        assertEquals(new Outcome(42, "", ""), accrun("caller.c", "-L.", "-ltwice"));
        assertRefused(accrun("caller.c", "-lthrice"), "thrice");
    }

    @Test
    void plainBitcodeRunsWithANote() throws Exception {
        assertEquals(0, shell("clang-19 -c -emit-llvm -o plain.bc sum.c").status());
        Outcome outcome = accrun("plain.bc");
        assertEquals("45 plain.bc\n", outcome.output());
        assertTrue(outcome.errors().matches("plain.bc: note: .*discarded.*accrun compile.*\n"), outcome.errors());
    }

    @Test
    void plainBitcodeMayUseWhatSulongLacks() throws Exception {
        write("cut.c", "int main(int n, char **a) { return __builtin_trunc(n * 2.5) + ((__int128) -n >> 100); }");
        assertEquals(0, shell("clang-19 -O2 -c -emit-llvm cut.c").status());
        assertEquals(4, accrun("cut.bc", "--", "two").status());
    }

    @Test
    void anUndefinedFunctionOfPlainBitcodeIsNamed() throws Exception {
        write("lonely.c", "int elsewhere(void);\nint main(void) { return elsewhere(); }");
        assertEquals(0, shell("clang-19 -g -c -emit-llvm lonely.c").status());
        assertRefused(accrun("lonely.bc"), "lonely.c:2:", "undefined reference to 'elsewhere'");
    }

    @Test
    void aMistypedCommandGetsASuggestion() throws Exception {
        Outcome outcome = accrun("explian", "any.c");
        assertEquals(2, outcome.status());
        assertTrue(outcome.errors().contains("did you mean 'explain'?"), outcome.errors());
    }

    @Test
    void everyCommandTakesACompilersFlags() throws Exception {
        write("macros.c", """
                #include <stdio.h>
                int main(void) {
                #ifdef _OPENMP
                    printf("omp ");
                #endif
                #ifdef _OPENACC
                    printf("acc ");
                #endif
                    printf("%d\\n", (char) -1);
                }
                """);
        assertEquals(
                new Outcome(0, "omp acc 255\n", ""),
                shell("\"$0\" -O3 -fast -mp -Minline -tp px -funsigned-char macros.c -lm"));
        assertEquals(
                "acc -1\nacc -1\nomp -1\n",
                shell("for f in -fno-openmp -U_OPENMP -noacc; do \"$0\" $f macros.c; done")
                        .output());
        assertEquals(
                new Outcome(0, "acc -1\n", ""),
                shell("\"$0\" compile -hacc -hnoomp --restrict -o macros.bc macros.c; \"$0\" macros.bc"));
        Outcome refused = shell("\"$0\" -nonsense macros.c");
        assertEquals(2, refused.status());
        assertTrue(refused.errors().contains("unknown option '-nonsense'"), refused.errors());
    }

    @Test
    void hotHostCodeBecomesBytecode() throws Exception {
        write("hot.c", "int main(void) { for (volatile int i = 0; i < 300000; i++) {} }");
        Outcome outcome = shell("ACCRUN_JAVA_OPTIONS=-Dpolyglot.log.openacc.host.level=FINE \"$0\" hot.c");
        assertTrue(outcome.errors().contains("a loop of main is bytecode"), outcome.errors());
    }

    @Test
    void graalCompilesHotHostCodeThatCannotBeBytecode() throws Exception {
        write("hot.c", "int main(void) { for (volatile int i = 0; i < 300000; i++) __asm__ volatile(\"nop\"); }");
        String options = "-Dpolyglot.engine.TraceCompilation=true -Dpolyglot.engine.BackgroundCompilation=false";
        Outcome outcome = shell("ACCRUN_JAVA_OPTIONS='" + options + "' \"$0\" hot.c");
        assertTrue(outcome.errors().matches("(?s).*opt done[^\n]* main.*"), outcome.errors());
    }

    @Test
    void mainEndsThreadsThatStillRun() throws Exception {
        write("detached.c", """
                #include <pthread.h>
                #include <unistd.h>
                static void *wait_forever(void *unused) { for (;;) pause(); }
                int main(void) { pthread_t thread; pthread_create(&thread, 0, wait_forever, 0); return 6; }
                """);
        assertEquals(new Outcome(6, "", ""), shell("timeout 60 \"$0\" detached.c"));
    }

    @Test
    void aTerminatedRunFlushesAndReports() throws Exception {
        write("killed.c", """
                #include <signal.h>
                #include <stdio.h>
                #include <unistd.h>
                int main(void) { printf("so far"); kill(getpid(), SIGTERM); for (;;) pause(); }
                """);
        assertEquals(new Outcome(143, "so far", ""), shell("timeout 60 \"$0\" --report killed.json killed.c"));
        assertTrue(Files.readString(directory.resolve("killed.json")).contains("\"format\""));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            parallel loop  | paralel loop      | bad.c:4: | paralel
            reduction(+:sum) | reductoin(+:sum) | bad.c:4: | reductoin
            sum += i       | sum += j          | bad.c:5: | undeclared
            int main       | int mian          | error:   | main
            """)
    void wrongSourceIsRefusedAndReported(String right, String wrong, String place, String word) throws Exception {
        write("bad.c", SUM.replace(right, wrong));
        assertRefused(accrun("--report", "bad.json", "bad.c"), place, word);
        assertTrue(Files.readString(directory.resolve("bad.json")).contains(word));
    }

    @Test
    void damagedBitcodeIsRefused() throws Exception {
        accrun("compile", "-o", "whole.bc", "sum.c");
        byte[] whole = Files.readAllBytes(directory.resolve("whole.bc"));
        Files.write(directory.resolve("half.bc"), Arrays.copyOf(whole, whole.length / 2));
        write("empty.bc", "");
        for (String file : List.of("half.bc", "empty.bc", "missing.bc", "missing.c")) {
            assertRefused(accrun(file), file);
        }
    }

    @ParameterizedTest
    @CsvSource({"--device=auto, 9", "--hot-launches=4, 4", "--hot-work=0, 0"})
    void regionStaysOnTheHostUntilItIsHot(String option, int cold) throws Exception {
        write("steps.c", """
                int main(void) {
                    int cells[8] = {0};
                    for (int step = 0; step < 9; step++)
                #pragma acc parallel loop
                        for (int i = 0; i < 8; i++) cells[i] += i;
                    return cells[7];
                }
                """);
        assertEquals(new Outcome(63, "", ""), accrun(option, "--report", "steps.json", "steps.c"));
        Map<String, JsonElement> launches = JsonParser.parseString(Files.readString(directory.resolve("steps.json")))
                .getAsJsonObject()
                .getAsJsonArray("regions")
                .get(0)
                .getAsJsonObject()
                .getAsJsonObject("launches")
                .asMap();
        assertEquals(
                9, launches.values().stream().mapToInt(JsonElement::getAsInt).sum());
        assertEquals(cold, launches.containsKey("host") ? launches.get("host").getAsInt() : 0);
    }

    @Test
    void absentDevicesAreRefused() throws Exception {
        assertRefused(accrun("--device=opencl:99", "sum.c"), "opencl", "99");
        assertRefused(accrun("--device=abacus", "sum.c"), "abacus", "multicore");
    }

    @Test
    void absentDataIsRefused() throws Exception {
        write("absent.c", """
                int main(void) {
                    int cells[8];
                #pragma acc parallel loop present(cells)
                    for (int i = 0; i < 8; i++) cells[i] = i;
                }
                """);
        assertRefused(accrun("--device=opencl", "absent.c"), "absent.c:3:", "cells");
    }

    @Test
    void exhaustedDeviceMemoryIsRefused() throws Exception {
        write("huge.c", """
                #include <sys/mman.h>
                int main(void) {
                    char *huge = mmap(0, 1L << 42, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
                #pragma acc enter data create(huge[0:1L << 42])
                }
                """);
        assertRefused(accrun("--device=opencl", "huge.c"), "huge.c:4:", "memory");
    }

    @Test
    void wrongCommandLinesAreRefused() throws Exception {
        assertRefused(accrun(), "no file");
        assertRefused(accrun("--devcie=host", "sum.c"), "--devcie", "--device");
        assertRefused(accrun("compile", "-o", "nowhere/sum.bc", "sum.c"), "nowhere/sum.bc");
        assertRefused(accrun("--device=host", "--report", "nowhere/run.json", "sum.c"), "nowhere/run.json");
    }

    @Test
    void describesItself() throws Exception {
        assertTrue(accrun("--version").output().matches("accrun \\d+\\.\\d+\\.\\d+\n"));
        assertTrue(accrun("--help").output().contains("Examples:"));
        String devices = accrun("devices").output();
        TestDevice.all().forEach(device -> assertTrue(devices.contains(device.kind()), devices));
    }

    private static void assertRefused(Outcome outcome, String... words) {
        assertNotEquals(0, outcome.status(), outcome.toString());
        assertTrue(
                outcome.errors().contains("error: ") && outcome.errors().lines().count() <= 6, outcome.errors());
        assertFalse(
                outcome.errors().contains("Exception") || outcome.errors().contains("bug in accrun"), outcome.errors());
        for (String word : words) {
            assertTrue(outcome.errors().contains(word), outcome.errors());
        }
    }

    private static Outcome accrun(String... arguments) throws IOException, InterruptedException {
        return worker.run(List.of(arguments), Optional.empty());
    }

    /** Runs a shell command in which $0 is accrun. It goes through a file, since this JVM's locale may be ASCII. */
    private static Outcome shell(String command) throws IOException, InterruptedException {
        write("command.sh", command);
        Path errors = directory.resolve("errors");
        Process process = new ProcessBuilder(
                        "sh", "-c", ". ./command.sh", HOME.resolve("bin/accrun").toString())
                .directory(directory.toFile())
                .redirectError(errors.toFile())
                .start();
        String output = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
        return new Outcome(process.waitFor(), output, Files.readString(errors));
    }

    private static void write(String name, String text) throws IOException {
        Files.writeString(directory.resolve(name), text);
    }
}
