package org.accrun.tests;

import static org.junit.jupiter.api.Assertions.assertEquals;

import com.oracle.truffle.api.Truffle;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import org.junit.jupiter.api.Test;

/** With the wrong JVM options Truffle only interprets, and everything still works, many times slower. */
class OptimisingRuntimeTest {
    public static void main(String[] arguments) {
        System.out.print(Truffle.getRuntime().getName());
    }

    @Test
    void theStartScriptTurnsGraalOn() throws IOException {
        ProcessBuilder jvm =
                new ProcessBuilder("../target/accrun/lib/jvm", getClass().getName()).redirectErrorStream(true);
        jvm.environment().put("ACCRUN_CLASS_PATH", "target/test-classes");
        assertEquals("GraalVM CE", new String(jvm.start().getInputStream().readAllBytes(), StandardCharsets.UTF_8));
    }
}
