package org.accrun.frontend.fortran;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.accrun.compiler.diagnostic.Failure;
import org.accrun.compiler.diagnostic.Position;
import org.accrun.frontend.files.InputFiles;
import org.accrun.frontend.mlir.Operation;

/** What MLIR tells only in words, or not at all, of how a clause was written. */
final class WrittenClauses {
    static final String INDEPENDENT = "accrun.independent";

    static final String FROM_FIRST = "accrun.from_first";
    private static final Pattern UNIT_STRIDE = Pattern.compile(":\\s*1\\s*[,)]");
    private static final Pattern WORD = Pattern.compile("(?i)\\$acc.*\\bindependent\\b");

    private static final Pattern DIRECTIVE = Pattern.compile("(?i)\\s*[!c*]\\$acc");
    private static final Pattern DATA_CLAUSE =
            Pattern.compile("(?i)\\b(\\w*copy\\w*|\\w*create|present|delete|self|host|device|\\w*private)\\s*\\(");

    private WrittenClauses() {}

    /** flang drops the stride of a section, mostly without a word, so that the elements in the gaps would be copied too. */
    static void refuseStrides(List<SourceLine> lines) {
        for (SourceLine line : lines) {
            if (DIRECTIVE.matcher(line.code()).lookingAt()
                    && DATA_CLAUSE
                            .matcher(line.code())
                            .results()
                            .anyMatch(clause -> hasStride(line.code().substring(clause.end())))) {
                throw Failure.program(
                        line.position(),
                        "a section in a clause cannot have a stride; name the range that holds it, or its parts one by one");
            }
        }
    }

    /** The text begins with a clause's list, whose subscripts lie one pair of brackets deep. */
    private static boolean hasStride(String list) {
        int colons = 0;
        for (int at = 0, depth = 0; at < list.length() && depth >= 0; at++) {
            char next = list.charAt(at);
            depth += next == '(' ? 1 : next == ')' ? -1 : 0;
            colons = depth == 0 || (depth == 1 && next == ',') ? 0 : colons;
            if (depth == 1
                    && next == ':'
                    && ++colons == 2
                    && !UNIT_STRIDE.matcher(list).region(at, list.length()).lookingAt()) {
                return true;
            }
        }
        return false;
    }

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
