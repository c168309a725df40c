package org.accrun.tests;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.spi.ToolProvider;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What each module's classes may refer to, besides the JDK. Maven alone would allow all that is inherited. */
class ModulesTest {
    private static final Pattern USED =
            Pattern.compile("(?m)(?<=-> )(org\\.accrun\\.\\S+|org\\.graalvm\\S+|com\\.oracle\\S+)(?= +not found)");

    @ParameterizedTest
    @CsvSource({
        "compiler, ''",
        "frontend, org.accrun.compiler",
        "runtime, org.accrun.compiler",
        "multicore-backend, org.accrun.compiler org.accrun.runtime",
        "native-backend, org.accrun.compiler org.accrun.runtime",
        "tornado-backend, org.accrun.compiler org.accrun.runtime",
        "tools, org.accrun.compiler org.accrun.runtime org.accrun.frontend",
        "language, org.accrun.tools org.accrun.compiler org.accrun.runtime org.accrun.frontend org.graalvm com.oracle.truffle",
        "api, org.graalvm.polyglot",
        "launcher, org.accrun.tools org.accrun.compiler org.accrun.runtime org.accrun.frontend org.graalvm.polyglot",
    })
    void dependenciesPointDown(String module, String allowed) throws IOException {
        StringWriter listing = new StringWriter();
        PrintWriter out = new PrintWriter(listing);
        try (Stream<Path> files = Files.list(Path.of("..", module, "target"))) {
            String jar = files.map(Path::toString)
                    .filter(name -> name.endsWith(".jar"))
                    .findFirst()
                    .orElseThrow();
            assertEquals(
                    0,
                    ToolProvider.findFirst("jdeps").orElseThrow().run(out, out, "-verbose:package", jar),
                    listing.toString());
        }
        List<String> prefixes = allowed.isEmpty() ? List.of() : List.of(allowed.split(" "));
        List<String> forbidden = USED.matcher(listing.toString())
                .results()
                .map(MatchResult::group)
                .filter(name -> prefixes.stream().noneMatch(name::startsWith))
                .toList();
        assertEquals(List.of(), forbidden);
    }

    @Test
    void noModuleHasTwoClassesOfOneName() throws IOException {
        for (String module : List.of(
                "compiler",
                "frontend",
                "runtime",
                "multicore-backend",
                "native-backend",
                "tornado-backend",
                "tools",
                "language",
                "api",
                "launcher")) {
            try (Stream<Path> files = Files.walk(Path.of("..", module, "src/main/java"))) {
                Set<String> seen = new HashSet<>();
                assertEquals(
                        List.of(),
                        files.map(file -> file.getFileName().toString())
                                .filter(name -> name.matches("[A-Z]\\w*\\.java") && !seen.add(name))
                                .toList(),
                        module);
            }
        }
    }
}
