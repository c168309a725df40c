package org.accrun.tests;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.TimeUnit;

/** Runs commands in a directory as a user would, with accrun on the {@code PATH}. */
record Shell(Path directory, Map<String, String> environment) {
    private static final Path BIN = Path.of("../target/accrun/bin").toAbsolutePath();

    Outcome run(String command) throws IOException, InterruptedException {
        Path output = directory.resolve("shell.out");
        Path errors = directory.resolve("shell.err");
        ProcessBuilder builder = new ProcessBuilder("bash", "-ec", command)
                .directory(directory.toFile())
                .redirectOutput(output.toFile())
                .redirectError(errors.toFile());
        builder.environment().merge("PATH", BIN.toString(), (rest, bin) -> bin + ":" + rest);
        // These runs are too short for the optimising compiler to pay.
        builder.environment().put("ACCRUN_JAVA_OPTIONS", "-XX:TieredStopAtLevel=1");
        builder.environment().putAll(environment);
        Process process = builder.start();
        boolean ended = process.waitFor(10, TimeUnit.MINUTES);
        process.descendants().forEach(ProcessHandle::destroyForcibly);
        process.destroyForcibly();
        assertTrue(ended, command + " did not end");
        return new Outcome(process.exitValue(), Files.readString(output), Files.readString(errors));
    }

    Outcome succeed(String command) throws IOException, InterruptedException {
        Outcome outcome = run(command);
        assertEquals(0, outcome.status(), outcome.toString());
        return outcome;
    }
}
