package org.accrun.frontend.fortran;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.accrun.compiler.diagnostic.Position;
import org.accrun.frontend.Lifting;
import org.accrun.frontend.mlir.Operation;

/** What MLIR does not tell of a {@code loop} directive: whether its {@code independent} was written, or is only implied. */
final class WrittenClauses {
    static final String INDEPENDENT = "accrun.independent";

    private static final Pattern WORD = Pattern.compile("(?i)\\$acc.*\\bindependent\\b");

    private WrittenClauses() {}

    /** Marks the loops for which the word stands between the start of the directive and the {@code do}. */
    static void mark(FortranUnit unit) {
        Map<String, List<String>> files = new HashMap<>();
        for (Operation function : unit.functions()) {
            for (Operation loop : function.inside()) {
                if (loop.is("acc.loop") && loop.has("independent")) {
                    Position position = unit.position(loop);
                    boolean written = files
                            .computeIfAbsent(
                                    position.file(),
                                    file -> Lifting.sourceText(file)
                                            .orElse("")
                                            .lines()
                                            .toList())
                            .stream()
                            .skip(Math.max(0, position.line() - 1))
                            .takeWhile(line -> line.isBlank() || line.matches("(?s)([cC*#]|\\s*!).*"))
                            .anyMatch(WORD.asPredicate());
                    if (written) {
                        loop.with(INDEPENDENT, "unit");
                    }
                }
            }
        }
    }
}
