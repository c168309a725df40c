package org.accrun.tools.source;

import java.util.BitSet;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.NavigableMap;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.accrun.compiler.diagnostic.Position;

/** Source with remarks, for a terminal. It shows the statements that hold a remark, and leaves out the rest. */
public final class Listing {
    private static final int WIDTH = 110;
    private static final int MOST_INDENT = 40;

    /** A longer stretch of a statement that has no remark is left out too. */
    private static final int MOST_PLAIN_LINES = 12;

    private Listing() {}

    public static String of(Sources sources, Collection<Remark> remarks) {
        StringJoiner text = new StringJoiner("\n");
        remarks.stream()
                .map(remark -> remark.position().file())
                .distinct()
                .forEach(name -> text.add(name + "\n" + ofFile(sources.file(name), byLine(name, remarks))));
        return text.toString();
    }

    /** The distinct remarks on each line of a file, in the order in which they are shown. */
    public static NavigableMap<Integer, List<Remark>> byLine(String file, Collection<Remark> remarks) {
        return remarks.stream()
                .filter(remark -> remark.position().file().equals(file))
                .map(r -> new Remark(
                        new Position(file, r.position().line(), r.position().column()), r.kind(), r.text()))
                .distinct()
                .sorted(Comparator.comparingInt(
                                (Remark remark) -> remark.position().column())
                        .thenComparing(Remark::kind))
                .collect(Collectors.groupingBy(remark -> remark.position().line(), TreeMap::new, Collectors.toList()));
    }

    private static String ofFile(SourceFile file, NavigableMap<Integer, List<Remark>> remarks) {
        BitSet shown = new BitSet();
        for (Statement statement : file.statements()) {
            if (!remarks.subMap(statement.line(), statement.end() + 1).isEmpty()) {
                shown.set(statement.line(), Math.min(statement.end(), statement.headEnd() + MOST_PLAIN_LINES) + 1);
                shown.set(statement.end());
            }
        }
        remarks.keySet().forEach(shown::set);
        StringBuilder text = new StringBuilder();
        int previous = -1;
        for (int line = shown.nextSetBit(0); line >= 0; line = shown.nextSetBit(line + 1)) {
            if (previous >= 0 && line > previous + 1) {
                text.append(line == previous + 2 ? numbered(file, line - 1) : "  ... |\n");
            }
            text.append(numbered(file, line));
            for (Remark remark : remarks.getOrDefault(line, List.of())) {
                String code = file.line(line);
                int column = code.strip().startsWith("#")
                        ? code.indexOf('#')
                        : remark.position().column() - 1;
                String before = code.substring(0, Math.clamp(column, 0, code.length()));
                String margin =
                        "      | " + " ".repeat(Math.min(expanded(before).length(), MOST_INDENT));
                text.append(
                        wrapped(margin + "^ ", margin + "    ", remark.kind().label() + ": " + remark.text()));
            }
            previous = line;
        }
        return text.toString();
    }

    private static String numbered(SourceFile file, int line) {
        return String.format(Locale.ROOT, "%5d | %s", line, expanded(file.line(line)))
                        .stripTrailing() + "\n";
    }

    private static String expanded(String line) {
        return line.replace("\t", "    ");
    }

    /** Text broken into lines at its spaces, but not inside code in backquotes. */
    public static String wrapped(String firstMargin, String margin, String text) {
        StringBuilder lines = new StringBuilder();
        StringBuilder line = new StringBuilder(firstMargin);
        String separator = "";
        for (Matcher word = Pattern.compile("(?:`[^`]*+`|\\S)++").matcher(text); word.find(); separator = " ") {
            if (!separator.isEmpty() && line.length() + word.group().length() >= WIDTH) {
                lines.append(line).append('\n');
                line = new StringBuilder(margin);
                separator = "";
            }
            line.append(separator).append(word.group());
        }
        return lines.append(line).append('\n').toString();
    }
}
