package org.accrun.tests;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;

import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.spi.ToolProvider;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.FieldSource;

/** What each module's classes may refer to, besides the JDK. Maven alone would allow all that is inherited. */
class ModulesTest {
    private static final Pattern USED =
            Pattern.compile("(?m)(?<=-> )(org\\.accrun\\.\\S+|org\\.graalvm\\S+|com\\.oracle\\S+)(?= +not found)");
    private static final Pattern USE = Pattern.compile("(?m)^ +(org\\.accrun\\S*) +-> (\\S+) ");
    private static final Map<String, String> LISTINGS = new ConcurrentHashMap<>();
    static final List<String> MODULES = List.of(
            "compiler",
            "frontend",
            "runtime",
            "multicore-backend",
            "native-backend",
            "tornado-backend",
            "tools",
            "language",
            "api",
            "launcher");

    @ParameterizedTest
    @CsvSource({
        "compiler, ''",
        "frontend, org.accrun.compiler",
        "runtime, org.accrun.compiler",
        "multicore-backend, org.accrun.compiler org.accrun.runtime",
        "native-backend, org.accrun.compiler org.accrun.runtime",
        "tornado-backend, org.accrun.compiler org.accrun.runtime org.accrun.backend",
        "tools, org.accrun.compiler org.accrun.runtime org.accrun.frontend",
        "language, org.accrun.tools org.accrun.compiler org.accrun.runtime org.accrun.frontend org.graalvm com.oracle.truffle",
        "api, org.graalvm.polyglot",
        "launcher, org.accrun.tools org.accrun.compiler org.accrun.runtime org.accrun.frontend org.graalvm.polyglot",
    })
    void dependenciesPointDown(String module, String allowed) {
        List<String> prefixes = allowed.isEmpty() ? List.of() : List.of(allowed.split(" "));
        List<String> forbidden = USED.matcher(listing(module))
                .results()
                .map(MatchResult::group)
                .filter(name -> prefixes.stream().noneMatch(name::startsWith))
                .toList();
        assertEquals(List.of(), forbidden);
    }

    @ParameterizedTest
    @FieldSource("MODULES")
    void noModuleHasTwoClassesOfOneName(String module) throws IOException {
        try (Stream<Path> files = Files.walk(Path.of("..", module, "src/main/java"))) {
            Set<String> seen = new HashSet<>();
            assertEquals(
                    List.of(),
                    files.map(file -> file.getFileName().toString())
                            .filter(name -> name.matches("[A-Z]\\w*\\.java") && !seen.add(name))
                            .toList());
        }
    }

    /** The classes show every use, whether the source imports the name or spells it out. */
    @ParameterizedTest
    @FieldSource("MODULES")
    void noPackagesDependOnEachOther(String module) {
        Map<String, Set<String>> uses = new TreeMap<>();
        USE.matcher(listing(module))
                .results()
                .forEach(use ->
                        uses.computeIfAbsent(use.group(1), _ -> new TreeSet<>()).add(use.group(2)));
        assertFalse(uses.isEmpty());
        for (int before = -1; before != uses.size(); ) {
            before = uses.size();
            uses.values().forEach(used -> used.retainAll(uses.keySet()));
            uses.values().removeIf(Set::isEmpty);
            uses.keySet().retainAll(uses.values().stream().flatMap(Set::stream).toList());
        }
        assertEquals(Map.of(), uses);
    }

    /** What jdeps says that each package of the module uses. */
    private static String listing(String module) {
        return LISTINGS.computeIfAbsent(module, _ -> {
            StringWriter listing = new StringWriter();
            PrintWriter out = new PrintWriter(listing);
            String classes = Path.of("..", module, "target/classes").toString();
            assertEquals(
                    0,
                    ToolProvider.findFirst("jdeps").orElseThrow().run(out, out, "-verbose:package", classes),
                    listing.toString());
            return listing.toString();
        });
    }
}
