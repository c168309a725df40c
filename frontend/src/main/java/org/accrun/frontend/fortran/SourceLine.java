package org.accrun.frontend.fortran;

import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.accrun.compiler.diagnostic.Position;

/**
 * A line of a preprocessed source, with its continuations. Its text has a character for each byte.
 *
 * @param sentinel that of a line which only OpenMP compiles, or empty
 */
record SourceLine(String file, int number, String sentinel, String code) {
    private static final Pattern MARK = Pattern.compile("#line (?:\"(.*)\" )?(\\d+)");

    static List<SourceLine> of(String preprocessed) {
        List<SourceLine> lines = new ArrayList<>();
        String file = "";
        int number = 1;
        Iterator<String> rest = preprocessed.lines().iterator();
        while (rest.hasNext()) {
            String first = rest.next();
            Matcher mark = MARK.matcher(first);
            if (mark.matches()) {
                file = Objects.requireNonNullElse(mark.group(1), file);
                number = Integer.parseInt(mark.group(2));
                continue;
            }
            int start = number++;
            String sentinel = first.startsWith("!$ ") ? "!$" : "";
            StringBuilder code = new StringBuilder(first.substring(sentinel.length()));
            while (!code.isEmpty() && code.charAt(code.length() - 1) == '&' && rest.hasNext()) {
                String next = rest.next();
                code.replace(code.length() - 1, code.length(), next.substring(next.indexOf('&') + 1));
                number++;
            }
            if (!first.isBlank()) {
                lines.add(new SourceLine(file, start, sentinel, code.toString()));
            }
        }
        return lines;
    }

    /** A source in which flang finds each line at its old place, if it allows lines of any length. */
    static String text(List<SourceLine> lines) {
        return lines.stream()
                .map(line -> "#line \"" + line.file + "\" " + line.number + "\n" + line.sentinel + line.code + "\n")
                .collect(Collectors.joining());
    }

    SourceLine with(String other) {
        return new SourceLine(file, number, sentinel, other);
    }

    String path() {
        return new String(file.getBytes(StandardCharsets.ISO_8859_1), StandardCharsets.UTF_8);
    }

    Position position() {
        return new Position(path(), number, 0);
    }
}
