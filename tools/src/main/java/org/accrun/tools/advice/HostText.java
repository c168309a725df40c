package org.accrun.tools.advice;

import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.accrun.compiler.diagnostic.Notation;
import org.accrun.compiler.diagnostic.Position;
import org.accrun.tools.source.Definition;
import org.accrun.tools.source.SourceFile;
import org.accrun.tools.source.Sources;
import org.accrun.tools.source.Statement;

/**
 * What the host runs of some lines. Directives, regions, strings and comments are left out, but no line is. Fortran is in lower case.
 *
 * @param first the line at which the text starts
 */
record HostText(SourceFile file, int first, String text) {
    private static final Pattern NO_C =
            Pattern.compile("\"(?:\\\\.|[^\"\\\\\\n])*+\"|'(?:\\\\.|[^'\\\\\\n])*+'|//.*|/\\*(?s:.*?)\\*/");
    private static final Pattern NO_FORTRAN = Pattern.compile("\"[^\"\\n]*\"|'[^'\\n]*'|!.*|&");
    private static final Pattern CALL = Pattern.compile(
            "\\b(?!(?:for|while|if|switch|return|sizeof|int|long|float|double)\\b)([A-Za-z_]\\w*)\\s*(?:<[\\w\\s,:*]*>)?\\(|(?<=\\bcall )\\s*(\\w+)");
    private static final Pattern EXIT = Pattern.compile("\\b(return|go ?to|throw)\\b");

    /** A function that the sources define. Its text starts after its parameters. */
    record Callee(List<String> parameters, HostText body) {}

    static HostText of(SourceFile file, Statement loop) {
        return of(file, loop.line(), loop.end());
    }

    static HostText of(SourceFile file, int first, int last) {
        String lines = IntStream.rangeClosed(first, last)
                .mapToObj(line -> file.notForHost().get(line) ? "" : file.line(line))
                .collect(Collectors.joining("\n"));
        boolean fortran = Notation.of(file.name()) == Notation.FORTRAN;
        String code = (fortran ? NO_FORTRAN : NO_C)
                .matcher(lines)
                .replaceAll(gone -> gone.group().replaceAll(".+", " "));
        return new HostText(file, first, fortran ? code.toLowerCase(Locale.ROOT) : code);
    }

    static Optional<Callee> callee(Sources sources, String name) {
        for (SourceFile file : sources.known()) {
            for (Definition function : file.definitions()) {
                if (function.name().equals(name)) {
                    return Optional.of(new Callee(function.parameters(), bodyOf(file, function)));
                }
            }
        }
        return Optional.empty();
    }

    static HostText bodyOf(SourceFile file, Definition function) {
        HostText whole = of(file, function.line(), function.end());
        String head = !whole.isFortran() ? "^[^{]*" : function.parameters().isEmpty() ? "^.*" : "^[^)]*";
        return new HostText(
                file,
                function.line(),
                Pattern.compile(head)
                        .matcher(whole.text)
                        .replaceFirst(gone -> gone.group().replaceAll(".+", " ")));
    }

    boolean isFortran() {
        return Notation.of(file.name()) == Notation.FORTRAN;
    }

    /** Each name that is called, and where. In Fortran, arrays are among them. */
    List<MatchResult> calls() {
        return CALL.matcher(text).results().toList();
    }

    static String called(MatchResult call) {
        return call.group(1) != null ? call.group(1) : call.group(2);
    }

    /** In Fortran, whether that is no array and no function. */
    boolean callsSubroutine(MatchResult call) {
        return text.substring(text.lastIndexOf('\n', call.start()) + 1, call.start())
                .matches(".*\\bcall\\s*");
    }

    /** Whether a jump may lead out of it, which no construct allows. */
    boolean canBeLeft() {
        return EXIT.matcher(text).find();
    }

    Position at(int offset) {
        return new Position(
                file.name(),
                first + (int) text.chars().limit(offset).filter(c -> c == '\n').count(),
                0);
    }
}
