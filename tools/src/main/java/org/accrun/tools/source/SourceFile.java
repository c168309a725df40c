package org.accrun.tools.source;

import java.util.List;
import java.util.Optional;

/** The text of one file, with its loops, directives and functions. */
public record SourceFile(String name, List<String> lines, List<Statement> statements, List<Definition> definitions) {
    public static SourceFile of(String name, List<String> lines) {
        Scanner scanner = new Scanner(name, String.join("\n", lines));
        return new SourceFile(name, lines, scanner.statements(), scanner.definitions());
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
        return statements.stream()
                .filter(statement -> statement.line() <= line && line <= statement.end())
                .toList();
    }
}
