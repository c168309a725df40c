package org.accrun.tests;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A harness that let a wrong run pass would hide every other fault. */
class ExpectationsTest {
    private static final String REPORT = """
            {"regions": [{"line": 4, "construct": "kernels", "launches": {"opencl": 1},
                          "loops": [{"line": 5, "parallel": true}, {"line": 6, "parallel": false}]}]}
            """;

    @TempDir
    Path root;

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            opencl    | // test: parallel 5           | 0 | own    |                        | 0
            opencl    | // test: parallel 6 7         | 0 | own    |                        | 2
            opencl    | // test: sequential 5 6       | 0 | own    |                        | 1
            opencl    | // test(shared): status 3     | 0 | own    |                        | 0
            opencl    | // test(separate): status 3   | 0 | own    |                        | 1
            opencl    | // test: paralel 5            | 0 | own    |                        | 1
            opencl    |                               | 0 | common |                        | 1
            multicore |                               | 0 | common |                        | 1
            multicore | // test: fallback 4           | 0 | common |                        | 0
            opencl    |                               | 0 | own    | p.c:4:1: warning: slow | 1
            opencl    | // test: warning 4: slow      | 0 | own    | p.c:4:1: warning: slow | 0
            opencl    | // test: warning 5: slow      | 0 | own    | p.c:4:1: warning: slow | 2
            opencl    | // test: error 0: bad         | 1 | own    | accrun: error: bad     | 0
            opencl    | // test: error 0: bad         | 0 | own    | accrun: error: bad     | 1
            """)
    void findsEachDifference(String device, String setting, int status, String output, String errors, int problems)
            throws IOException {
        Files.writeString(root.resolve("p.c"), Objects.toString(setting, ""));
        Files.writeString(root.resolve("p.out"), "common");
        Files.writeString(root.resolve("p.separate.out"), "own");
        Outcome outcome = new Outcome(status, output, Objects.toString(errors, ""));
        List<String> found =
                Expectations.check(TestProgram.under(root).getFirst(), new TestDevice(device), outcome, REPORT);
        assertEquals(problems, found.size(), found.toString());
    }
}
