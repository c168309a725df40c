package org.accrun.tests;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Future;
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
            for (TestProgram program : TestProgram.under(ROOT)) {
                String name = program.sources().getFirst() + " on " + device.option();
                Future<Suite.Result> pending = SUITE.run(program, device);
                tests.add(DynamicTest.dynamicTest(name, () -> {
                    Suite.Result result = pending.get();
                    assumeFalse(result.verdict() == Suite.Verdict.SKIPPED, result.details());
                    assertEquals(Suite.Verdict.PASSED, result.verdict(), name + "\n" + result.details());
                }));
            }
        }
        return tests;
    }

    @AfterAll
    static void stopWorkers() {
        SUITE.close();
    }
}
