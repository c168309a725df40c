package org.accrun.tests;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Code without checks cannot tell that data stays on the device. A native build, which ignores the directives, is the oracle. */
class UncheckedCodeTest {
    @TempDir
    Path directory;

    private Shell shell;

    @BeforeEach
    void copyProject() throws IOException, InterruptedException {
        shell = new Shell(
                directory, Map.of("TESTS", Path.of("").toAbsolutePath().toString(), "ACC_DEVICE_TYPE", "opencl"));
        shell.succeed("cp \"$TESTS\"/projects/foreign/* .");
    }

    @ParameterizedTest
    @ValueSource(strings = {"calls.cpp", "variable.cpp"})
    void aLibraryOfAnotherCompiler(String program) throws Exception {
        Outcome expected = shell.succeed("clang-19 -shared -fPIC -fno-exceptions -o libnative.so native.cpp;"
                + " clang-19 -fno-exceptions -o plain " + program + " ./libnative.so; ./plain");
        assertEquals(expected, shell.succeed("accrun " + program + " -L. -lnative"));
        assertEquals(expected, shell.succeed("accrun c++ -o linked " + program + " ./libnative.so; ./linked"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"sulong", "native"})
    void aLibraryThatIsGivenAnAddressAsAnotherType(String host) throws Exception {
        String runs = "; for way in m v b g; do %s $way; done";
        assertEquals(
                shell.succeed("clang-19 -shared -fPIC -fno-exceptions -o libnative.so native.cpp;"
                        + " clang-19 -fno-exceptions -o plain disguised.cpp ./libnative.so"
                        + runs.formatted("./plain")),
                shell.succeed(
                        host.equals("native")
                                ? "accrun c++ -o linked disguised.cpp ./libnative.so" + runs.formatted("./linked")
                                : "accrun compile -o p.bc disguised.cpp -L. -lnative"
                                        + runs.formatted("accrun p.bc --")));
    }

    @Test
    void aLibrarysOwnThreadCannotCallAProgramOnSulong() throws Exception {
        Files.writeString(directory.resolve("later.c"), """
                #include <pthread.h>
                void later(void *(*task)(void *)) { pthread_t t; pthread_create(&t, 0, task, 0); pthread_join(t, 0); }
                """);
        Files.writeString(directory.resolve("asks.c"), """
                void later(void *(*)(void *));
                static void *task(void *given) { return given; }
                int main(void) { later(task); }
                """);
        shell.succeed("clang-19 -shared -fPIC -o liblater.so later.c");
        Outcome outcome = shell.run("accrun asks.c -L. -llater");
        assertNotEquals(0, outcome.status());
        assertTrue(outcome.errors().contains("a thread that a library has started calls"), outcome.errors());
    }

    @Test
    void theCallerOfALibrary() throws Exception {
        assertEquals(
                shell.succeed("clang-19 -o plain caller.c solver.c; ./plain"),
                shell.succeed(
                        "accrun cc -shared -o libsolver.so solver.c; clang-19 -o caller caller.c ./libsolver.so; ./caller"));
    }

    @Test
    void aProgramOfFormat1() throws Exception {
        assertEquals(
                "1 2 3\n3 6 9\n7 14 21\n15 30 45\n",
                shell.succeed("accrun \"$TESTS\"/projects/format1/steps.bc").output());
    }
}
