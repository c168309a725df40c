package org.accrun.tests.fuzz;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;

/**
 * A random region, with some of its parts left out.
 *
 * @param parts how many it had at first
 */
record Case(long seed, Set<Integer> omitted, String text, int parts) {
    static Case of(long seed) {
        return of(seed, Set.of());
    }

    private static Case of(long seed, Set<Integer> omitted) {
        Dice dice = new Dice(seed, omitted);
        return new Case(seed, omitted, new RandomCase(dice).generate(), dice.parts());
    }

    Case without(Set<Integer> more) {
        Set<Integer> all = new HashSet<>(omitted);
        all.addAll(more);
        return of(seed, all);
    }

    /** A program that prints one line for each case, from the one whose index is its argument. */
    static String program(List<Case> cases) {
        StringBuilder text = new StringBuilder(prelude());
        StringBuilder calls = new StringBuilder();
        for (int i = 0; i < cases.size(); i++) {
            text.append('\n').append(indented(cases.get(i).text().replace("@", Integer.toString(i))));
            calls.append("    if (first <= %d) case_%1$d(), finish(%d);\n"
                    .formatted(i, cases.get(i).seed()));
        }
        return text + "\nint main(int argc, char **argv) {\n    int first = argc > 1 ? atoi(argv[1]) : 0;\n" + calls
                + "}\n";
    }

    private static String prelude() {
        try (InputStream stream = Objects.requireNonNull(Case.class.getResourceAsStream("prelude.c"))) {
            return new String(stream.readAllBytes(), StandardCharsets.UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static String indented(String text) {
        StringBuilder result = new StringBuilder();
        int depth = 0;
        for (String line : text.lines().toList()) {
            depth -= line.startsWith("}") ? 1 : 0;
            result.repeat("    ", line.startsWith("#") ? 0 : depth).append(line).append('\n');
            depth += line.endsWith("{") ? 1 : 0;
        }
        return result.toString();
    }
}
