package org.accrun.tests;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

class ProgramsTest {
    private static final Path ROOT = Path.of("programs");
    private static final Suite SUITE = new Suite(
            Path.of("../target/accrun"),
            ROOT,
            null,
            Math.min(8, Runtime.getRuntime().availableProcessors()));

    @TestFactory
    List<DynamicTest> everyProgramOnEveryDevice() throws IOException {
        List<DynamicTest> tests = new ArrayList<>();
        for (TestDevice device : TestDevice.all()) {
            SUITE.runAll(TestProgram.under(ROOT), device)
                    .forEach((name, pending) ->
                            tests.add(DynamicTest.dynamicTest(name, () -> check(name, pending.get()))));
        }
        return tests;
    }

    private static void check(String name, Suite.Result result) {
        assumeFalse(result.verdict() == Suite.Verdict.SKIPPED, result.details());
        assertEquals(Suite.Verdict.PASSED, result.verdict(), name + "\n" + result.details());
    }

    @AfterAll
    static void stopWorkers() {
        SUITE.close();
    }
}
