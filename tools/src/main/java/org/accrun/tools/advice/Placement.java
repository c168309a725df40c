package org.accrun.tools.advice;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.accrun.compiler.diagnostic.Notation;
import org.accrun.compiler.diagnostic.Position;
import org.accrun.runtime.data.Section;
import org.accrun.tools.source.Definition;
import org.accrun.tools.source.SourceFile;
import org.accrun.tools.source.Sources;
import org.accrun.tools.source.Statement;

/**
 * The loop around which an array could stay on the device, found in the text of the source.
 *
 * @param section the array as a clause before that loop would name it
 * @param reassigned the loop assigns to the pointer, as in a swap
 */
record Placement(Statement loop, String name, String section, HostUses hostUses, boolean reassigned) {
    private static final int MOST_CALLERS = 4;
    private static final int MOST_LINES_OF_CALL = 60;
    private static final Pattern WORD = Pattern.compile("(?<![\\w.>])[A-Za-z_]\\w*");

    /** For a section that the directive at {@code position} maps again and again: one for each call that leads to it. */
    static List<Placement> of(Sources sources, Position position, Section mapped) {
        SourceFile file = sources.file(position.file());
        String written = file.directiveAt(position.line())
                .flatMap(directive -> written(directive, mapped.name()))
                .orElse("");
        return find(sources, file, position.line(), mapped.name(), written, mapped, 0);
    }

    /** {@code subscripts} are those of the user's own clause, or empty. */
    private static List<Placement> find(
            Sources sources, SourceFile file, int line, String name, String subscripts, Section mapped, int depth) {
        List<Placement> candidates = new ArrayList<>();
        for (Statement loop : file.around(line)) {
            String text = HostText.of(file, loop).text();
            if (loop.isLoop() && !loop.isForDevice() && !isMadeIn(text, name)) {
                boolean steady = WORD.matcher(subscripts).results().noneMatch(word -> isAssignedIn(text, word.group()));
                String section =
                        name + (steady && !subscripts.isEmpty() ? subscripts : extent(file, loop, name, mapped));
                candidates.add(new Placement(
                        loop, name, section, HostUses.of(sources, file, loop, name), isAssignedIn(text, name)));
            }
        }
        if (!candidates.isEmpty()) {
            return List.of(candidates.stream()
                    .filter(candidate -> candidate.hostUses().lines.isEmpty()
                            && candidate.hostUses().unknown.isEmpty())
                    .findFirst()
                    .orElse(candidates.getLast()));
        }
        return file.definitionAround(line)
                .filter(_ -> depth < MOST_CALLERS)
                .map(function -> inCallers(sources, function, name, subscripts, mapped, depth))
                .orElse(List.of());
    }

    private static List<Placement> inCallers(
            Sources sources, Definition function, String name, String subscripts, Section mapped, int depth) {
        Pattern call = Pattern.compile("\\b" + Pattern.quote(function.name()) + "\\s*(?:<[^>]*>)?\\(");
        List<Placement> placements = new ArrayList<>();
        for (SourceFile file : sources.known()) {
            for (int line = 1; line <= file.lines().size(); line++) {
                Matcher found = call.matcher(
                        file.line(line)
                                        .toLowerCase(Locale.ROOT)
                                        .contains(function.name().toLowerCase(Locale.ROOT))
                                ? code(file, line)
                                : "");
                int at = line;
                while (found.find()
                        && file.definitionAround(line)
                                .filter(caller -> caller.line() < at && !caller.equals(function))
                                .isPresent()) {
                    List<String> arguments = Statement.items(HostText.of(file, line, line + MOST_LINES_OF_CALL)
                            .text()
                            .substring(found.end()));
                    UnaryOperator<String> passed = text -> WORD.matcher(text).replaceAll(word -> {
                        int index = function.parameters().indexOf(word.group());
                        String value = index < 0 || index >= arguments.size() ? word.group() : arguments.get(index);
                        return Matcher.quoteReplacement(
                                value.matches("[\\w.]+|\\w+\\.data\\(\\)") ? value : "(" + value + ")");
                    });
                    String length = passed.apply(subscripts).replaceAll(":\\(([^()]*)\\)]", ":$1]");
                    placements.addAll(find(sources, file, line, passed.apply(name), length, mapped, depth + 1));
                }
            }
        }
        return placements;
    }

    private static Optional<String> written(Statement directive, String name) {
        return directive.clauses().stream()
                .filter(clause -> clause.contains("("))
                .flatMap(clause ->
                        Statement.items(
                                clause.substring(clause.indexOf('(') + 1).replaceFirst("^[\\w, ]+:", ""))
                                .stream())
                .filter(item -> item.matches(Pattern.quote(name) + "\\s*\\[.*"))
                .map(item -> item.substring(name.length()).strip())
                .findFirst();
    }

    /** The subscripts of the array's allocation if the source shows it, and else those of this run. */
    private static String extent(SourceFile file, Statement loop, String name, Section mapped) {
        if (mapped.elementBytes() == 0 || Notation.of(file.name()) == Notation.FORTRAN) {
            return "";
        }
        String size = "sizeof\\s*(?:\\([^()]*\\)|\\*?\\w+)";
        Pattern allocation = Pattern.compile("\\b" + Pattern.quote(name) + "\\s*=[^;=]*?(?:calloc\\((.+?),\\s*" + size
                + "\\)|malloc\\(([^;=]+?)\\s*\\*\\s*" + size + "\\)|malloc\\(" + size
                + "\\s*\\*\\s*([^;=]+?)\\)\\s*[;,]|new \\w+\\[(.+?)])");
        int first = file.definitionAround(loop.line()).map(Definition::line).orElse(1);
        for (int line = loop.line() - 1; line >= first; line--) {
            Matcher found = allocation.matcher(code(file, line));
            if (found.find()) {
                String count = IntStream.rangeClosed(1, 4)
                        .mapToObj(found::group)
                        .filter(Objects::nonNull)
                        .findFirst()
                        .orElseThrow();
                return "[0:" + count.replace("(size_t)", "").strip() + "]";
            }
        }
        return mapped.toString().substring(mapped.name().length());
    }

    private static boolean isMadeIn(String text, String name) {
        String quoted = Pattern.quote(name);
        return Pattern.compile("\\b" + quoted + "\\s*=[^;]*(alloc\\(|\\bnew\\b)|\\b(?!else|return)\\w+>?[ *]+" + quoted
                        + "\\s*(\\[[^\\]]*])*\\s*[=;(]|(?i:(allocate|move_alloc)\\s*\\(.*\\b" + quoted + "\\b)")
                .matcher(text.replaceAll("[\\w)\\]] \\* ", "+"))
                .find();
    }

    private static boolean isAssignedIn(String text, String name) {
        return Pattern.compile("\\b" + Pattern.quote(name) + "\\s*([-+*/]?=(?!=)|\\+\\+|--)|swap\\([^)]*\\b"
                        + Pattern.quote(name) + "\\b")
                .matcher(text)
                .find();
    }

    private static String code(SourceFile file, int line) {
        return HostText.of(file, line, line).text();
    }
}
