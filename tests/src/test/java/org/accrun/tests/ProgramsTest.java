package org.accrun.tests;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Future;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

class ProgramsTest {
    private static final Path ROOT = Path.of("programs");

    /** These folders test what becomes of a region, which is the same on every host. */
    private static final List<String> OF_KERNELS = List.of("schedules/", "loops/", "jit/");

    private final List<Suite> suites = new ArrayList<>();

    @TestFactory
    List<DynamicTest> everyProgramOnEveryDevice() throws IOException {
        Suite suite = suite(TestHost.SULONG);
        List<DynamicTest> tests = new ArrayList<>();
        for (TestDevice device : TestDevice.all()) {
            tests.addAll(tests(suite.runAll(TestProgram.under(ROOT), device)));
        }
        return tests;
    }

    @TestFactory
    List<DynamicTest> everyProgramAsBytecode() throws IOException {
        return onOneDevice(TestHost.BYTECODE);
    }

    @TestFactory
    List<DynamicTest> everyProgramNatively() throws IOException {
        return onOneDevice(TestHost.NATIVE);
    }

    /** One with its own memory where the program is for that, since only there do host code's checks find anything. */
    private List<DynamicTest> onOneDevice(TestHost host) throws IOException {
        Suite suite = suite(host);
        List<DynamicTest> tests = new ArrayList<>();
        for (TestProgram program : TestProgram.under(ROOT)) {
            if (OF_KERNELS.stream().anyMatch(program.name()::startsWith)) {
                continue;
            }
            for (String kind : List.of("opencl", "multicore", "host")) {
                if (program.isFor(new TestDevice(kind, host))) {
                    tests.addAll(tests(suite.runAll(List.of(program), new TestDevice(kind, host))));
                    break;
                }
            }
        }
        return tests;
    }

    private Suite suite(TestHost host) {
        suites.add(new Suite(
                Path.of("../target/accrun"),
                ROOT,
                null,
                Math.min(8, Runtime.getRuntime().availableProcessors()),
                host));
        return suites.getLast();
    }

    private static List<DynamicTest> tests(Map<String, Future<Suite.Result>> pending) {
        return pending.entrySet().stream()
                .map(test -> DynamicTest.dynamicTest(
                        test.getKey(),
                        () -> check(test.getKey(), test.getValue().get())))
                .toList();
    }

    private static void check(String name, Suite.Result result) {
        assumeFalse(result.verdict() == Suite.Verdict.SKIPPED, result.details());
        assertEquals(Suite.Verdict.PASSED, result.verdict(), name + "\n" + result.details());
    }

    @AfterEach
    void stopWorkers() {
        suites.forEach(Suite::close);
    }
}
