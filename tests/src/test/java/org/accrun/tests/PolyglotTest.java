package org.accrun.tests;

import static org.junit.jupiter.api.Assertions.assertEquals;

import com.oracle.truffle.api.Truffle;
import java.io.File;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import org.graalvm.polyglot.Context;
import org.graalvm.polyglot.PolyglotException;
import org.graalvm.polyglot.Source;
import org.junit.jupiter.api.Test;

/** The language without the launcher, in a JVM that has the start script's options. */
class PolyglotTest {
    public static void main(String[] files) throws IOException {
        // With the wrong options Truffle only interprets, and everything still works, many times slower.
        System.out.println(Truffle.getRuntime().getName());
        for (String file : files) {
            try (Context context = Context.newBuilder()
                    .allowAllAccess(true)
                    .err(OutputStream.nullOutputStream())
                    .option("openacc.Device", "multicore")
                    .build()) {
                System.out.println("returned "
                        + context.eval(Source.newBuilder("openacc", new File(file))
                                        .build())
                                .execute());
            } catch (PolyglotException stopped) {
                System.out.println("stopped with " + stopped.getExitStatus()
                        + stopped.getMessage().replaceAll(".*error", ""));
            }
        }
    }

    @Test
    void graalIsOnAndAStoppedProgramLeavesTheJvmRunning() throws IOException {
        ProcessBuilder jvm = new ProcessBuilder(
                        "../target/accrun/lib/jvm",
                        getClass().getName(),
                        "programs/host/failed_assert.c",
                        "../examples/pi.c")
                .redirectErrorStream(true);
        jvm.environment().put("ACCRUN_CLASS_PATH", "target/test-classes");
        assertEquals("""
                GraalVM CE
                before
                stopped with 134: assertion failed: argc == 2
                3.1415926536
                returned 0
                """, new String(jvm.start().getInputStream().readAllBytes(), StandardCharsets.UTF_8));
    }
}
