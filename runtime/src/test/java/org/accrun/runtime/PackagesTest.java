package org.accrun.runtime;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;

import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.spi.ToolProvider;
import org.junit.jupiter.api.Test;

/** The module's own package is left out: it holds both the entry class and the options that all read. */
class PackagesTest {
    private static final Pattern USE =
            Pattern.compile("org\\.accrun\\.runtime\\.(\\w+) +-> org\\.accrun\\.runtime\\.(\\w+) ");

    @Test
    void noPackagesDependOnEachOther() {
        StringWriter listing = new StringWriter();
        PrintWriter out = new PrintWriter(listing);
        assertEquals(
                0, ToolProvider.findFirst("jdeps").orElseThrow().run(out, out, "-verbose:package", "target/classes"));
        Map<String, Set<String>> uses = new HashMap<>();
        USE.matcher(listing.toString())
                .results()
                .forEach(use ->
                        uses.computeIfAbsent(use.group(1), _ -> new HashSet<>()).add(use.group(2)));
        assertFalse(uses.isEmpty());
        for (int before = -1; before != uses.size(); ) {
            before = uses.size();
            uses.values().forEach(used -> used.retainAll(uses.keySet()));
            uses.values().removeIf(Set::isEmpty);
        }
        assertEquals(Map.of(), uses);
    }
}
