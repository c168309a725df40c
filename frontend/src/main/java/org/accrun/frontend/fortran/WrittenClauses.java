package org.accrun.frontend.fortran;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.accrun.compiler.diagnostic.Position;
import org.accrun.frontend.files.InputFiles;
import org.accrun.frontend.mlir.Operation;

/** What MLIR tells only in words, or not at all, of how a clause was written. */
final class WrittenClauses {
    static final String INDEPENDENT = "accrun.independent";

    static final String FROM_FIRST = "accrun.from_first";
    private static final Pattern WORD = Pattern.compile("(?i)\\$acc.*\\bindependent\\b");

    private WrittenClauses() {}

    /** Has each element that a data clause names stand for the section up to it, as it did for PGI. */
    static void widenElements(FortranUnit unit) {
        unit.functions().stream()
                .flatMap(function -> function.inside().stream())
                .filter(item -> item.has("dataClause") && item.text("name").matches("[^:]*\\)"))
                .filter(item -> !item.name().matches("acc\\.(reduction|private|firstprivate|cache)"))
                .forEach(item -> item.with(FROM_FIRST, "unit"));
    }

    /** Marks the loops whose {@code independent} is not only implied: the word stands between the start of the directive and the {@code do}. */
    static void mark(FortranUnit unit) {
        Map<String, List<String>> files = new HashMap<>();
        for (Operation function : unit.functions()) {
            for (Operation loop : function.inside()) {
                if (loop.is("acc.loop") && loop.has("independent")) {
                    Position position = unit.position(loop);
                    boolean written = files
                            .computeIfAbsent(
                                    position.file(),
                                    file -> InputFiles.sourceText(file)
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
