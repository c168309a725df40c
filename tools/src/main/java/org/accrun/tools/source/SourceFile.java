package org.accrun.tools.source;

import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import org.accrun.compiler.diagnostic.Notation;

/**
 * The text of one file, with its loops, directives and functions.
 *
 * @param notForHost the lines of directives, and of the statements that they give to a device
 */
public record SourceFile(
        String name, List<String> lines, List<Statement> statements, List<Definition> definitions, BitSet notForHost) {
    public static SourceFile of(String name, List<String> lines) {
        if (Notation.of(name) == Notation.FORTRAN) {
            FortranScanner scanner = new FortranScanner(name, lines);
            return of(name, lines, scanner.statements(), scanner.definitions());
        }
        Scanner scanner = new Scanner(name, String.join("\n", lines));
        return of(name, lines, scanner.statements(), scanner.definitions());
    }

    private static SourceFile of(
            String name, List<String> lines, List<Statement> statements, List<Definition> definitions) {
        BitSet notForHost = new BitSet();
        for (Statement statement : statements) {
            if (!statement.isLoop()) {
                notForHost.set(statement.line(), (statement.isForDevice() ? statement.end() : statement.headEnd()) + 1);
            }
        }
        return new SourceFile(name, lines, statements, definitions, notForHost);
    }

    /** A line, counted from 1, or nothing for one that the file does not have. */
    public String line(int number) {
        return number >= 1 && number <= lines.size() ? lines.get(number - 1) : "";
    }

    public Optional<Statement> directiveAt(int line) {
        return statements.stream()
                .filter(statement -> !statement.isLoop() && statement.line() <= line && line <= statement.headEnd())
                .findFirst();
    }

    public Optional<Definition> definitionAround(int line) {
        return definitions.stream()
                .filter(function -> function.line() <= line && line <= function.end())
                .findFirst();
    }

    /** The statements that hold a line, the outermost first. */
    public List<Statement> around(int line) {
        return statements.stream().filter(statement -> statement.holds(line)).toList();
    }
}
