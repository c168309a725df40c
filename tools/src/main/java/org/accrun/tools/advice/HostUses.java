package org.accrun.tools.advice;

import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.accrun.compiler.diagnostic.Position;
import org.accrun.tools.source.SourceFile;
import org.accrun.tools.source.Sources;
import org.accrun.tools.source.Statement;

/**
 * Where the host may use an array in a loop, or in what that calls, by the text of the source. Every mention counts that does not
 * merely pass the pointer on, and so does one of a pointer or macro that may stand for it.
 */
final class HostUses {
    /** These take an array and leave its elements alone. */
    private static final Pattern HARMLESS = Pattern.compile("swap|sizeof|size|lbound|ubound|allocated");

    /** These use it on the host, and have no regions. */
    private static final Pattern LIBRARY = Pattern.compile("mem(cpy|move|set|cmp)|f?(read|write)|qsort|(?i:mpi_)\\w+");

    private static final Pattern DECLARATION =
            Pattern.compile(".*::.*|\\s*(real|integer|double|complex|logical|dimension|common|use)\\b[^=]*");
    private static final Pattern DEFINE = Pattern.compile("\\s*#\\s*define\\s+(\\w+)(.*)");
    private static final String NAME = "(?<![\\w.>%])";

    final Set<Position> lines = new LinkedHashSet<>();

    /** The functions that are given the array, and whose source is not at hand. */
    final Set<String> unknown = new TreeSet<>();

    private final Sources sources;
    private final Set<List<Object>> visited = new HashSet<>();

    private HostUses(Sources sources) {
        this.sources = sources;
    }

    static HostUses of(Sources sources, SourceFile file, Statement loop, String array) {
        HostUses uses = new HostUses(sources);
        HostText text = HostText.of(file, loop);
        uses.search(
                text,
                file.definitionAround(loop.line())
                        .map(function -> HostText.bodyOf(file, function))
                        .orElse(text),
                array.replaceFirst("\\.data\\(\\)$", ""));
        return uses;
    }

    /** Other names for the array may have been made anywhere in {@code function}. */
    private void search(HostText code, HostText function, String array) {
        if (!visited.add(List.of(code.at(0), array))) {
            return;
        }
        for (String name : names(function, array)) {
            String owner = name.replaceFirst("(->|[.%\\[(]).*", "");
            Pattern.compile(NAME + "(?:(" + Pattern.quote(name) + ")(?!\\w)|" + Pattern.quote(owner) + "(?=\\s*[,)]))")
                    .matcher(code.text())
                    .results()
                    .forEach(mention ->
                            judge(code, mention, mention.group(1) != null ? "" : name.substring(owner.length())));
        }
        // It may be a global.
        for (MatchResult call : code.calls()) {
            HostText.callee(sources, HostText.called(call))
                    .filter(callee -> !callee.parameters().contains(array))
                    .ifPresent(callee -> search(callee.body(), callee.body(), array));
        }
    }

    /** {@code member} leads from what is mentioned to the array, if that is not the array itself. */
    private void judge(HostText code, MatchResult mention, String member) {
        String before = code.text().substring(0, mention.start());
        String after = code.text().substring(mention.end()).replaceFirst("^\\.data\\(\\)", "");
        if (onlyPoints(code, before, after)) {
            return;
        }
        Optional<MatchResult> call = code.calls().reversed().stream()
                .filter(candidate -> candidate.end() <= mention.start() && argument(before, candidate) >= 0)
                .findFirst()
                .filter(_ -> before.matches("(?s).*[(,]\\s*" + (member.isEmpty() ? "" : "&?"))
                        && after.matches("(?s)\\s*[,)].*"));
        String function = call.map(HostText::called).orElse("");
        HostText.Callee callee = HostText.callee(sources, function).orElse(null);
        int index = call.map(found -> argument(before, found)).orElse(0);
        if (callee != null && index < callee.parameters().size()) {
            String path = before.endsWith("&") ? member.replaceFirst("^\\.", "->") : member;
            search(callee.body(), callee.body(), callee.parameters().get(index) + path);
        } else if (call.isEmpty() || LIBRARY.matcher(function).matches()) {
            lines.add(code.at(mention.start()));
        } else if (!HARMLESS.matcher(function).matches()) {
            if (code.isFortran() && !code.callsSubroutine(call.get())) {
                lines.add(code.at(mention.start()));
            } else {
                unknown.add(function);
            }
        }
    }

    /** Whether the mention declares the name, or assigns a pointer to it or from it. */
    private static boolean onlyPoints(HostText code, String before, String after) {
        String left = before.substring(before.lastIndexOf('\n') + 1);
        String right = after.lines().findFirst().orElse("");
        if (code.isFortran()) {
            return DECLARATION.matcher(left + "x" + right).matches() || (left + right).contains("=>");
        }
        return (left.matches(".*\\w\\s*=\\s*") && right.matches("\\s*[;,].*"))
                || (right.matches("\\s*=\\s*\\w+\\s*[;,].*") && left.matches("(.*[;,{])?\\s*|.*\\w\\s*\\*\\s*"));
    }

    /** Which of the call's arguments the text ends in, or -1 if the call has ended before. */
    private static int argument(String before, MatchResult call) {
        String rest = before.substring(call.end());
        boolean hasList = call.group().endsWith("(");
        if (!hasList && !rest.stripLeading().startsWith("(")) {
            return -1;
        }
        List<String> items =
                Statement.items((hasList ? rest : rest.stripLeading().substring(1)) + "\0)");
        return !items.isEmpty() && items.getLast().endsWith("\0") ? items.size() - 1 : -1;
    }

    /** The array's name, and those of the pointers and macros that are made from it, or it from them. */
    private static Set<String> names(HostText function, String array) {
        Pattern assignment = function.isFortran()
                ? Pattern.compile("([\\w%]+)\\s*=>\\s*([\\w%]+)")
                : Pattern.compile(
                        NAME + "((?:\\w|\\.|->)+)\\s*=\\s*(?:\\([^()]*\\*\\s*\\)\\s*)?(?:&\\s*((?:\\w|\\.|->)+)"
                                + "|([A-Za-z_](?:\\w|\\.(?!data\\()|->)*+)(?:\\.data\\(\\))?\\s*[-+;,])");
        List<MatchResult> assignments =
                assignment.matcher(function.text()).results().toList();
        Set<String> names = new LinkedHashSet<>(List.of(array));
        for (int known = 0; known < names.size(); ) {
            known = names.size();
            for (MatchResult pair : assignments) {
                List<String> both = List.of(pair.group(1), pair.group(2) != null ? pair.group(2) : pair.group(3));
                if (both.stream().anyMatch(names::contains)) {
                    names.addAll(both);
                }
            }
        }
        Pattern mention = Pattern.compile(NAME + Pattern.quote(array) + "\\b");
        function.file().lines().stream()
                .map(DEFINE::matcher)
                .filter(define ->
                        define.matches() && mention.matcher(define.group(2)).find())
                .forEach(define -> names.add(define.group(1)));
        return names;
    }
}
