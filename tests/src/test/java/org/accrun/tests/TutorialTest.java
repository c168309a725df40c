package org.accrun.tests;

import static org.accrun.tests.ToolSession.accrun;
import static org.accrun.tests.ToolSession.explore;
import static org.accrun.tests.ToolSession.file;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Arrays;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

/** Runs the commands of the tutorial, and looks for each line that it shows, but for the figures that timing decides. */
class TutorialTest {
    private static final Pattern COMMAND = Pattern.compile("(?m)^\\$ (.*)\n((?:(?!\\$ |```).*\n)*)");
    private static final Pattern MEASURED = Pattern.compile("\\.\\.\\.|[\\d.]+ (?:us|ms|s)\\b.*|#{2,}");

    @Test
    void itsCommandsDoWhatItShows() throws Exception {
        Files.copy(
                Path.of("../examples/plate.c"),
                Files.createDirectories(file("examples")).resolve("plate.c"),
                StandardCopyOption.REPLACE_EXISTING);
        List<MatchResult> commands = COMMAND.matcher(Files.readString(Path.of("../docs/guide/tutorial.md")))
                .results()
                .toList();
        assertTrue(commands.size() >= 10);
        for (MatchResult command : commands) {
            String printed = squeezed(run(command.group(1), command.group(2)));
            for (String shown : command.group(2).lines().toList()) {
                for (String part : MEASURED.split(shown, -1)) {
                    assertTrue(
                            printed.contains(squeezed(part)),
                            command.group(1) + " lacks `" + part + "` in:\n" + printed);
                }
            }
        }
    }

    private static String run(String command, String shown) throws Exception {
        String[] words = command.split(" ", -1);
        if (!words[0].equals("accrun")) {
            Process shell = new ProcessBuilder("sh", "-c", command)
                    .directory(file("").toFile())
                    .inheritIO()
                    .start();
            assertEquals(0, shell.waitFor(), command);
            return "";
        }
        String typed = shown.lines()
                .filter(line -> line.startsWith("accrun> "))
                .map(line -> line.substring(8) + "\n")
                .collect(Collectors.joining());
        Outcome outcome = words[1].equals("explore")
                ? explore(typed, Arrays.copyOfRange(words, 2, words.length))
                : accrun(Arrays.copyOfRange(words, 1, words.length));
        assertEquals(shown.contains(": error: ") ? 1 : 0, outcome.status(), outcome.toString());
        return outcome.output() + outcome.errors();
    }

    private static String squeezed(String text) {
        return text.replaceAll("\\s+", " ").strip();
    }
}
