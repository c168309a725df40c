package org.accrun.tests;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A program's standard output, as a shell sees it. */
class StreamsTest {
    @TempDir
    Path directory;

    @Test
    void aClosedPipeEndsTheProgram() throws Exception {
        Files.writeString(directory.resolve("main.c"), """
                #include <stdio.h>
                int main(void) {
                    for (int line = 0; line < 5000000; line++) printf("%d\\n", line);
                }
                """);
        assertEquals("0\n141\n", run("accrun --device=host main.c | head -n 1; echo ${PIPESTATUS[0]}"));
    }

    @Test
    void aRegionPrintsBytesAsTheyAre() throws Exception {
        Files.writeString(directory.resolve("main.c"), """
                #include <stdio.h>
                int main(void) {
                #pragma acc serial
                    printf("\\xe9%%\\xc3\\xa9%3s%d", "\\xff", 7);
                }
                """);
        assertEquals(" e9 25 c3 a9 20 20 ff 37\n", run("accrun --device=multicore main.c | od -An -tx1"));
    }

    @Test
    void argumentsAndTheEnvironmentKeepTheirBytes() throws Exception {
        Files.writeString(directory.resolve("main.c"), """
                #include <stdio.h>
                #include <stdlib.h>
                int main(int count, char **words) { printf("%s%s%s%s", words[1], words[2], words[3], getenv("LETTER")); }
                """);
        run("accrun cc -o linked main.c");
        for (String program : List.of("main.c", "./linked")) {
            assertEquals(
                    " e9 c3 a9 e8 ff\n",
                    run("LETTER=$'\\xff' accrun " + program + " -- $'\\xe9' $'\\xc3\\xa9' $'\\xe8' | od -An -tx1"),
                    program);
        }
    }

    private String run(String command) throws Exception {
        return new Shell(directory, Map.of()).succeed(command).output();
    }
}
