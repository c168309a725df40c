package org.accrun.tests;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Programs from {@code accrun cc} behave as clang's own builds do, which ignore the directives and are the oracle. */
class NativeHostTest {
    @TempDir
    Path directory;

    private Shell shell;

    @BeforeEach
    void copyProject() throws IOException, InterruptedException {
        shell = new Shell(
                directory, Map.of("TESTS", Path.of("").toAbsolutePath().toString(), "ACC_DEVICE_TYPE", "opencl"));
        shell.succeed("cp \"$TESTS\"/projects/native/* .");
    }

    @Test
    void objectsOfAnotherCompilerShareStringsContainersExceptionsAndThreadLocals() throws Exception {
        Outcome expected =
                shell.succeed("clang++-19 -O2 -c shapes.cpp; clang++-19 -o plain mixed.cpp shapes.o; ./plain");
        assertEquals(expected, shell.succeed("accrun c++ -o mixed shapes.o mixed.cpp; ./mixed"));
    }

    @Test
    void signalsJumpsForksAndExitsAreTheProgramsOwn() throws Exception {
        Outcome expected = shell.succeed("clang-19 -o plain process.c; ./plain");
        assertEquals(expected, shell.succeed("accrun cc -o process process.c; LC_ALL=C.UTF-8 ./process"));
        Outcome refused = shell.succeed("./process in-child");
        assertTrue(refused.errors().startsWith("process.c:19:13: error: a process that was forked"), refused.errors());
        assertTrue(refused.output().contains("status 1"), refused.output());
    }

    @Test
    void looserArithmeticForTheDeviceLeavesHostCodeExact() throws Exception {
        Files.writeString(directory.resolve("exact.c"), """
                int main(int count, char **words) {
                    volatile double tiny = 1e-310, zero = count - 1;
                    double undefined = zero / zero;
                    return (undefined != undefined) + 2 * (tiny * 2 > 0);
                }
                """);
        assertEquals(
                3,
                shell.run("accrun cc -ta=nvidia,fastmath -Mfprelaxed -o exact exact.c; ./exact")
                        .status());
    }

    @Test
    void arraysMayBeHuge() throws Exception {
        Files.writeString(directory.resolve("huge.c"), """
                double first[300000000], second[300000000];
                int main(int count, char **words) {
                    volatile char local[count == 1 ? 300L << 20 : 1L << 42];
                    local[0] = first[count] = second[count] = 3;
                #pragma acc wait if (count > 5)
                    return local[0] + first[count] + second[count];
                }
                """);
        assertEquals(9, shell.run("accrun cc -o huge huge.c; ./huge").status());
        assertTrue(shell.run("./huge overflow").errors().contains("stack overflow"));
    }

    /** NVIDIA's driver is of no use after its exit handler, and a report needs it to the last. */
    @Test
    void aDriversExitHandlerNeverRuns() throws Exception {
        Files.writeString(directory.resolve("driver.c"), """
                #include <stdio.h>
                #include <stdlib.h>
                static void end(void) { puts("ended"); }
                __attribute__((constructor)) static void start(void) { atexit(end), puts("loaded"), fflush(stdout); }
                """);
        Files.writeString(directory.resolve("start.c"), """
                #include <openacc.h>
                int main(void) { acc_init(acc_get_device_type()); }
                """);
        shell.succeed(
                "clang-19 -shared -fPIC -Wl,-z,nodelete -o driver.so driver.c; accrun cc -o start start.c; cp /etc/OpenCL/vendors/* .; echo $PWD/driver.so >driver.icd");
        for (String options : List.of("", "--report=run.json")) {
            assertEquals(
                    "loaded\n",
                    shell.succeed("OCL_ICD_VENDORS=$PWD ACCRUN_OPTIONS='" + options + "' ./start")
                            .output(),
                    options);
        }
    }

    /** Without directives it replaces nothing of the C library, so the JVM's exit handlers run. Another library's may then take a while. */
    @Test
    void theRuntimeIsAtRestWhenAProgramWithoutDirectivesEnds() throws Exception {
        Files.writeString(directory.resolve("slow.c"), """
            #include <stdlib.h>
            #include <unistd.h>
            static void end(int status, void *unused) { usleep(1500000); }
            __attribute__((constructor)) static void start(void) { on_exit(end, NULL); }
            """);
        Files.writeString(directory.resolve("brief.c"), "int main(void) { return 7; }");
        shell.succeed(
                "clang-19 -shared -fPIC -o libslow.so slow.c; accrun cc -o brief brief.c -L. -Wl,--no-as-needed -lslow");
        assertEquals(
                7,
                shell.run(
                                "ACCRUN_STARTUP_CACHE=off ACCRUN_JAVA_OPTIONS=-XX:ActiveProcessorCount=16 ACCRUN_OPTIONS='--device=opencl --report=run.json' ./brief")
                        .status());
    }

    @Test
    void openMpHasRealTeams() throws Exception {
        assertEquals(
                shell.succeed("clang-19 -fopenmp -o plain teams.c; ./plain"),
                shell.succeed("accrun cc -fopenmp -o teams teams.c; ./teams"));
    }

    @Test
    void vectorisedAndUnoptimisedAndSanitizedCodeSeesTheDevicesData() throws Exception {
        Outcome expected = shell.succeed("clang-19 -o plain vectors.c; ./plain");
        for (String flags : List.of("-O3 -march=native", "-O0 -g", "-g -fsanitize=address,undefined")) {
            assertEquals(expected, shell.succeed("accrun cc " + flags + " -o vectors vectors.c; ./vectors"), flags);
        }
        String errors = shell.run("./vectors past-the-end").errors();
        assertTrue(errors.contains("heap-buffer-overflow") && errors.contains("vectors.c:36"), errors);
    }

    @Test
    void librariesThatAreLoadedLateShareTheDataOnTheDevice() throws Exception {
        assertEquals(
                new Outcome(0, "10 52\n", ""),
                shell.run(
                        "for n in 2 3; do accrun cc -shared -DFACTOR=$n -o $n.so plugin.c; done; accrun cc -o plugins plugins.c; ./plugins ./2.so ./3.so"));
    }

    @Test
    void aProgramThatReachesNoDirectiveNeedsNoJava() throws Exception {
        Files.writeString(directory.resolve("idle.c"), """
            int main(int count, char **words) {
                if (count > 1) {
            #pragma acc serial
                    ;
                }
                return 5;
            }
            """);
        shell.succeed(
                "accrun cc -o idle idle.c; mkdir -p broken/lib; cp \"$(dirname \"$(command -v accrun)\")\"/../lib/libaccrun.so broken/lib; : >broken/lib/jvm");
        assertEquals(new Outcome(5, "", ""), shell.run("ACCRUN_HOME=broken ./idle"));
        assertTrue(shell.run("ACCRUN_HOME=broken ./idle now").errors().contains("cannot start Java"));
    }

    @Test
    void theToolsTakeALinkedProgram() throws Exception {
        shell.succeed("accrun cc --bitcode -o vectors vectors.c");
        String output = shell.succeed("./vectors").output();
        assertEquals(output, shell.succeed("accrun vectors.bc").output());
        assertTrue(shell.succeed("accrun explain ./vectors").output().contains("parallel"));
        assertTrue(shell.succeed("accrun --profile ./vectors").errors().contains("vectors.c:9 parallel"));
        assertTrue(shell.succeed("accrun --check-launches=1 ./vectors")
                .errors()
                .contains("only in files that were compiled with `accrun cc --check`"));
    }

    @Test
    void filesOfTheFirstReleaseAreToldToRebuild() throws Exception {
        // A unit of format 1, and the one call that such a program makes.
        Files.writeString(directory.resolve("old.c"), """
            __attribute__((section(".accrun.units"), used)) static const char unit[8] = {0, 0, 0, 1};
            void accrun_main(void);
            int main(void) { accrun_main(); }
            """);
        Outcome linked = shell.run("clang-19 -c old.c; accrun cc -o old old.o");
        assertTrue(linked.errors().contains("another release of accrun; build it again"), linked.errors());
        assertFalse(Files.exists(directory.resolve("old")));
        Outcome run = shell.run(
                "lib=$(dirname \"$(command -v accrun)\")/../lib; clang-19 -o old old.o -L\"$lib\" -laccrun; LD_LIBRARY_PATH=$lib ./old");
        assertEquals(1, run.status());
        assertTrue(run.errors().contains("built by accrun 0.1.0; build it again"), run.errors());
    }
}
