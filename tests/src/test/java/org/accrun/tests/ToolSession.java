package org.accrun.tests;

import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** A warm accrun in a directory of its own, which the tests of the tools share. It ends with the JVM. */
final class ToolSession {
    private static final Path DIRECTORY = Path.of("target", "tools").toAbsolutePath();
    private static WorkerProcess worker;

    private ToolSession() {}

    static Outcome accrun(String... arguments) throws IOException, InterruptedException {
        return run(List.of(arguments), Optional.empty());
    }

    /** Pipes commands into {@code accrun explore}. */
    static Outcome explore(String commands, String... arguments) throws IOException, InterruptedException {
        return run(
                Stream.concat(Stream.of("explore"), Stream.of(arguments)).toList(),
                Optional.of(file(write("commands", commands))));
    }

    private static synchronized Outcome run(List<String> arguments, Optional<Path> input)
            throws IOException, InterruptedException {
        if (worker == null) {
            worker = new WorkerProcess(
                    Path.of("../target/accrun").toAbsolutePath(),
                    Files.createDirectories(DIRECTORY),
                    Map.of(),
                    Duration.ofMinutes(3));
        }
        return worker.run(arguments, input);
    }

    static Path file(String name) throws IOException {
        return Files.createDirectories(DIRECTORY).resolve(name);
    }

    static String write(String name, String text) throws IOException {
        Files.writeString(file(name), text);
        return name;
    }

    /** Asserts that the parts come in this order, however the lines are broken. */
    static void assertInOrder(String text, String... parts) {
        String joined = text.replaceAll("\n +\\| {4,}(?=[^ ^])", " ").replaceAll("\\s+", " ");
        int at = 0;
        for (String part : parts) {
            at = joined.indexOf(part, at);
            assertTrue(at >= 0, "`" + part + "` is missing or out of order in:\n" + text);
        }
    }
}
