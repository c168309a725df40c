package org.accrun.tests.fuzz;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * What one command of accrun did.
 *
 * @param lines the output's lines that give a seed's result
 * @param errors how it ended, and its first messages other than warnings and notes
 */
public record Run(boolean succeeded, List<String> lines, String errors) {
    private static final long SECONDS_PER_COMMAND = 600;

    /** While the command runs, its output lies in files whose names begin with {@code stem}. */
    public static Run of(Path accrun, List<String> arguments, String javaOptions, Path stem)
            throws IOException, InterruptedException {
        Path stdout = Path.of(stem + ".stdout");
        Path stderr = Path.of(stem + ".stderr");
        ProcessBuilder builder = new ProcessBuilder(Stream.concat(Stream.of(accrun.toString()), arguments.stream())
                        .toList())
                .redirectOutput(stdout.toFile())
                .redirectError(stderr.toFile());
        builder.environment().merge("ACCRUN_JAVA_OPTIONS", javaOptions, (given, added) -> added + " " + given);
        Process process = builder.start();
        boolean ended = process.waitFor(SECONDS_PER_COMMAND, TimeUnit.SECONDS);
        int status = process.destroyForcibly().waitFor();
        String errors = Files.readAllLines(stderr, StandardCharsets.ISO_8859_1).stream()
                .filter(line -> !line.contains(": warning: ") && !line.contains(": note: "))
                .limit(20)
                .collect(Collectors.joining("\n"));
        List<String> lines = Files.readAllLines(stdout, StandardCharsets.ISO_8859_1).stream()
                .filter(line -> line.startsWith("seed "))
                .toList();
        Files.delete(stdout);
        Files.delete(stderr);
        return new Run(
                status == 0,
                lines,
                (ended ? "exit status " + status : "no end after " + SECONDS_PER_COMMAND + " seconds") + "\n" + errors);
    }
}
