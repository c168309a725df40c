package org.accrun.frontend.driver;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The rule for Make that {@code -M} and its like ask for. */
final class Dependencies {
    /** A rule is written beside the other output. */
    boolean wanted;

    /** The rule is the only output. */
    boolean only;

    boolean systemHeaders;

    @Nullable
    Path file;

    private boolean phonyTargets;
    private final List<String> targets = new ArrayList<>();

    /** Gives whether the flag, which is joined to its value, is one of these. */
    boolean take(String flag) {
        if (List.of("-M", "-MM", "-MD", "-MMD").contains(flag)) {
            wanted = true;
            only |= !flag.endsWith("D");
            systemHeaders = !flag.startsWith("-MM");
        } else if (flag.equals("-MP")) {
            phonyTargets = true;
        } else if (flag.startsWith("-MF")) {
            file = Path.of(flag.substring(3));
        } else if (flag.startsWith("-MT") || flag.startsWith("-MQ")) {
            targets.add(flag.startsWith("-MT") ? flag.substring(3) : quoted(flag.substring(3)));
        } else {
            return false;
        }
        return true;
    }

    /** {@code files} begins with the source. */
    String rule(Path output, List<String> files) {
        StringBuilder rule =
                new StringBuilder(targets.isEmpty() ? quoted(output.toString()) : String.join(" ", targets));
        List<String> names = files.stream().map(Dependencies::quoted).toList();
        rule.append(": ").append(String.join(" \\\n ", names)).append('\n');
        if (phonyTargets) {
            names.stream().skip(1).forEach(header -> rule.append(header).append(":\n"));
        }
        return rule.toString();
    }

    private static String quoted(String name) {
        return name.replace("$", "$$").replace(" ", "\\ ").replace("#", "\\#");
    }
}
