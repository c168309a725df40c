package org.accrun.tools.source;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.accrun.compiler.diagnostic.Position;
import org.jspecify.annotations.Nullable;

/** Finds the loops, directives and procedures of a Fortran source as it is written, by how its lines begin. Unbalanced text does no harm. */
public final class FortranScanner {
    private static final Pattern DIRECTIVE = Pattern.compile("(?:\\s*!|[c*])\\$(acc|omp)(\\s*&|\\S?)([^!]*).*");
    private static final Pattern LOOP =
            Pattern.compile("(\\s*(?:\\d+\\s+)?(?:\\w+\\s*:\\s*)?)do(?:\\s+(\\d+)\\b.*|\\s+[a-z].*|\\s*)");
    private static final Pattern END_OF_LOOP = Pattern.compile("\\s*(\\d+\\s+)?end\\s*do\\b.*|.*;\\s*end\\s*do\\s*");
    private static final Pattern LABEL = Pattern.compile("\\s*(\\d+)\\s.*");
    private static final Pattern PROCEDURE =
            Pattern.compile("(?!\\s*end)(?:[^'\"]*\\s)?(?:subroutine|function|program)\\s+(\\w+)\\s*(?:\\(([^)]*))?.*");
    private static final Pattern END_OF_PROCEDURE =
            Pattern.compile("\\s*(\\d+\\s+)?end\\s*((subroutine|function|program)\\b.*)?");
    private static final Pattern OF_LOOP = Pattern.compile("acc (\\w+ )?loop\\b.*|omp (parallel )?(do|simd)\\b.*");
    private static final Pattern OF_BLOCK =
            Pattern.compile("(acc (parallel|kernels|serial|data|host_data)|omp parallel)\\b.*");

    /** A statement whose end may be still to come. A loop may have the label of its last statement. */
    private static final class Open {
        final Position position;
        final String label;
        final @Nullable Open parent;
        String text;
        int headEnd;
        int end;

        Open(Position position, String text, String label, @Nullable Open parent) {
            this.position = position;
            this.text = text;
            this.label = label;
            this.parent = parent;
            headEnd = end = position.line();
        }
    }

    private final String file;
    private final List<Open> all = new ArrayList<>();
    private final Deque<Open> around = new ArrayDeque<>();
    private final Deque<Definition> procedures = new ArrayDeque<>();
    private final List<Definition> definitions = new ArrayList<>();
    private boolean continued;

    FortranScanner(String file, List<String> lines) {
        this.file = file;
        boolean fixed = isFixedForm(file);
        for (int number = 1; number <= lines.size(); number++) {
            String line = lines.get(number - 1).toLowerCase(Locale.ROOT);
            Matcher directive = DIRECTIVE.matcher(line);
            if (directive.matches()) {
                directive(number, directive);
            } else if (!fixed || !line.matches("[c*].*")) {
                String code = uncommented(line);
                // The parameters of a procedure often go on over many lines.
                for (int next = number;
                        code.endsWith("&")
                                && next < lines.size()
                                && PROCEDURE.matcher(code).matches();
                        next++) {
                    String more = uncommented(lines.get(next).toLowerCase(Locale.ROOT));
                    code = more.isEmpty()
                            ? code
                            : code.substring(0, code.length() - 1) + more.replaceFirst("^\\s*&", "");
                }
                code(number, code);
            }
        }
    }

    private static String uncommented(String line) {
        return line.split("!", -1)[0].stripTrailing();
    }

    public static boolean isFixedForm(String file) {
        return file.matches("(?is).*\\.(f|for|ftn|fpp|f77)");
    }

    private void directive(int line, Matcher found) {
        String words = found.group(3).replace("&", " ").replaceAll("\\s+", " ").strip();
        String text = found.group(1) + " " + words;
        if (!all.isEmpty() && (continued || !found.group(2).isEmpty())) {
            Open last = all.getLast();
            last.text += " " + words;
            last.headEnd = last.end = line;
        } else if (words.startsWith("end")) {
            String opening =
                    found.group(1) + " " + words.substring("end".length()).strip();
            if (OF_BLOCK.matcher(opening).matches()
                    && !around.isEmpty()
                    && around.peek().text.startsWith(opening)
                    && !OF_LOOP.matcher(around.peek().text).matches()) {
                around.pop().end = line;
            }
        } else {
            all.add(new Open(new Position(file, line, found.start(1) - 1), text, "", around.peek()));
            if (OF_LOOP.matcher(text).matches() || OF_BLOCK.matcher(text).matches()) {
                around.push(all.getLast());
            }
        }
        continued = found.group(3).strip().endsWith("&");
    }

    private void code(int line, String code) {
        Matcher loop = LOOP.matcher(code);
        Matcher label = LABEL.matcher(code);
        Matcher procedure = PROCEDURE.matcher(code);
        if (loop.matches()) {
            String keyword = code.contains("=") && !code.matches(".*\\bwhile\\s*\\(.*") ? "for" : "while";
            all.add(new Open(
                    new Position(file, line, loop.end(1) + 1),
                    keyword,
                    Objects.requireNonNullElse(loop.group(2), ""),
                    around.peek()));
            around.push(all.getLast());
        }
        if (label.matches() && !around.isEmpty() && around.peek().label.equals(label.group(1))) {
            while (!around.isEmpty() && around.peek().label.equals(label.group(1))) {
                endLoop(line);
            }
        } else if (END_OF_LOOP.matcher(code).matches() && !around.isEmpty()) {
            endLoop(line);
        } else if (END_OF_PROCEDURE.matcher(code).matches() && !procedures.isEmpty()) {
            Definition begun = procedures.pop();
            definitions.add(new Definition(begun.name(), begun.parameters(), begun.line(), line));
            around.clear();
        } else if (procedure.matches()) {
            procedures.push(new Definition(
                    procedure.group(1),
                    procedure.group(2) == null ? List.of() : Statement.items(procedure.group(2) + ")"),
                    line,
                    line));
        }
    }

    private void endLoop(int line) {
        around.pop().end = line;
        if (!around.isEmpty() && OF_LOOP.matcher(around.peek().text).matches()) {
            around.pop().end = line;
        }
    }

    /** An internal procedure comes before its host. */
    List<Definition> definitions() {
        return definitions;
    }

    /** In source order, each before those in it. A {@code routine} holds its whole procedure. */
    List<Statement> statements() {
        Map<Open, Statement> made = new LinkedHashMap<>();
        Statement routine = null;
        for (Open open : all) {
            int line = open.position.line();
            boolean holds = open.text.matches("acc routine(?! ?\\().*");
            int end = holds
                    ? definitions.stream()
                            .filter(own -> own.line() <= line && line <= own.end())
                            .findFirst()
                            .map(Definition::end)
                            .orElse(line)
                    : open.end;
            Statement parent = open.parent != null
                    ? made.get(open.parent)
                    : routine != null && line <= routine.end() ? routine : null;
            made.put(open, new Statement(open.position, open.text, open.headEnd, end, parent));
            routine = holds ? made.get(open) : routine;
        }
        return List.copyOf(made.values());
    }
}
