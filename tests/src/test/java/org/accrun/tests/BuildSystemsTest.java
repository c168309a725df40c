package org.accrun.tests;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Builds tests/projects/heat, which has an archive, a shared library and a native object. */
class BuildSystemsTest {
    @TempDir
    Path directory;

    private Shell shell;

    @BeforeEach
    void copyProject() throws IOException, InterruptedException {
        shell = new Shell(
                directory,
                Map.of("PROJECT", Path.of("projects/heat").toAbsolutePath().toString()));
        shell.succeed("cp \"$PROJECT\"/* .");
    }

    @Test
    void makeBuildsAProgramAndALibraryThatOtherCompilersCanCall() throws Exception {
        Outcome made = shell.succeed("make CC='accrun cc' NATIVE=clang-19 heat caller");
        assertTrue(made.errors().contains("parallel: min reduction on least"), made.errors());
        assertEquals("main.o: main.c \\\n heat.h\nheat.h:\n", Files.readString(directory.resolve("main.d")));

        // The device has its own memory, so the library finds the program's data only if they share a present table.
        assertEquals(
                new Outcome(7, "new place/heat a b: mean 14, 11 calls, -1\n101 steps\n", ""),
                shell.run("mkdir 'new place'; cp heat libcool.so 'new place'; mv main.c main.old;"
                        + " ACCRUN_CLANG=/none ACCRUN_OPTIONS=--device=opencl 'new place/heat' 'a b'"));
        assertEquals(new Outcome(0, "1 4.5 2.5 4 121\n121 steps\n", ""), shell.run("./caller"));

        // The program is not linked again, and yet its own region calls the new routine.
        assertEquals(
                new Outcome(7, "./heat x: mean 10.5, 11 calls, -1\n101 steps\n", ""),
                shell.run("accrun cc -shared -DKEPT=0.25 -o libcool.so cool.c; accrun --device=host ./heat -- x"));
    }

    @Test
    void cmakeFindsOpenAcc() throws Exception {
        Outcome configured = shell.succeed("CC='accrun cc' cmake -B build && make -C build cool");
        assertTrue(configured.output().contains("Found OpenACC_C: -fopenacc"), configured.output());
        assertTrue(Files.isExecutable(directory.resolve("build/libcool.so")));
    }

    @Test
    void aLinkedProgramObeysOrRefusesEachFlagAmongItsOptions() throws Exception {
        Path source = Path.of("programs/memory/managed_present.c").toAbsolutePath();
        shell.succeed("accrun cc -o present '" + source + "'");
        assertEquals(
                new Outcome(0, Files.readString(source.resolveSibling("managed_present.out")), ""),
                shell.run("ACCRUN_OPTIONS='--device=opencl -gpu=managed' ./present"));
        Outcome refused = shell.run("ACCRUN_OPTIONS=-DN=8 ./present");
        assertEquals(1, refused.status());
        assertTrue(refused.errors().contains("give them to `accrun cc`"), refused.errors());
    }

    @Test
    void aFailedLinkNamesTheLineAndLeavesNoOutput() throws Exception {
        Outcome outcome = shell.run("accrun cc -o lonely spare.c");
        assertEquals(1, outcome.status());
        assertTrue(
                outcome.errors().matches("spare.c:3: error: undefined reference to 'nowhere'.*\n"), outcome.errors());
        assertFalse(Files.exists(directory.resolve("lonely")));
    }
}
