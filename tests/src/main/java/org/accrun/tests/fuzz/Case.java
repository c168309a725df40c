package org.accrun.tests.fuzz;

import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * A random region, with some of its parts left out.
 *
 * @param parts how many it had at first
 */
record Case(long seed, Set<Integer> omitted, String text, int parts) implements Shrinkable<Case> {
    static Case of(long seed) {
        return of(seed, Set.of());
    }

    private static Case of(long seed, Set<Integer> omitted) {
        Dice dice = new Dice(seed, omitted);
        return new Case(seed, omitted, new RandomCase(dice).generate(), dice.parts());
    }

    @Override
    public Case without(Set<Integer> more) {
        Set<Integer> all = new HashSet<>(omitted);
        all.addAll(more);
        return of(seed, all);
    }

    /** A program that prints one line for each case, from the one whose index is its argument. */
    static String program(List<Case> cases) {
        StringBuilder text = new StringBuilder(SourceText.resource(Case.class, "prelude.c"));
        StringBuilder calls = new StringBuilder();
        for (int i = 0; i < cases.size(); i++) {
            text.append('\n').append(SourceText.indented(cases.get(i).text().replace("@", Integer.toString(i))));
            calls.append("    if (first <= %d) case_%1$d(), finish(%d);\n"
                    .formatted(i, cases.get(i).seed()));
        }
        return text + "\nint main(int argc, char **argv) {\n    int first = argc > 1 ? atoi(argv[1]) : 0;\n" + calls
                + "}\n";
    }
}
