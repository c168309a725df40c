package org.accrun.tools.source;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.accrun.compiler.diagnostic.Position;

/**
 * Finds the loops, directives and functions of a source file as it is written. Compiled programs keep no shape of their host code,
 * and advice has to name the line where a loop starts. Macros are not expanded, and unbalanced text does no harm.
 */
final class Scanner {
    private static final Pattern TOKEN = Pattern.compile(
            "//[^\\n]*+|/\\*(?s:.*?)\\*/|#(?:\\\\[ \\t]*+\\n|[^\\n])*+|R\"(\\w*)\\((?s:.*?)\\)\\1\"|\"(?:\\\\(?s:.)|[^\"\\\\\\n])*+\""
                    + "|'(?:\\\\.|[^'\\\\\\n])*+'|\\d[\\w.']*+|\\w++|[(){};]");
    private static final Pattern PRAGMA = Pattern.compile("# ?pragma ((?:acc|omp) .*)");
    private static final Pattern GOVERNS = Pattern.compile(
            "(acc (parallel|kernels|serial|loop|data|host_data|atomic|routine(?! ?\\())|omp (parallel|for|simd))\\b.*");

    private record Token(String text, int line, int column, int lastLine, int offset) {}

    private final String file;
    private final String text;
    private final List<Token> tokens = new ArrayList<>();
    private final Map<Integer, Integer> closers = new HashMap<>();
    private final Map<Integer, Integer> ends = new HashMap<>();

    Scanner(String file, String text) {
        this.file = file;
        this.text = text;
        split();
        pairBrackets();
    }

    /** Outside a function, a name with parentheses before a brace starts one. */
    List<Definition> definitions() {
        List<Definition> found = new ArrayList<>();
        for (int name = 0; name < tokens.size(); name++) {
            int body = closer(name + 1) + 1;
            while (is(name + 1, "(")
                    && body < tokens.size()
                    && (is(body, "(") || tokens.get(body).text().matches("\\w+"))) {
                body = closer(body) + 1;
            }
            if (is(name + 1, "(") && is(body, "{") && tokens.get(name).text().matches("(?!__attribute__)\\w+")) {
                List<String> parameters =
                        Statement.items(text.substring(
                                        tokens.get(name + 1).offset() + 1,
                                        tokens.get(body).offset()))
                                .stream()
                                .map(parameter -> parameter
                                        .replaceAll("(?s)\\s*[\\[=].*", "")
                                        .replaceAll("(?s).*\\W", ""))
                                .toList();
                found.add(new Definition(
                        tokens.get(name).text(),
                        parameters,
                        tokens.get(name).line(),
                        tokens.get(closer(body)).line()));
                name = closer(body);
            }
        }
        return found;
    }

    private void split() {
        int line = 1;
        int lineStart = 0;
        int counted = 0;
        for (Matcher found = TOKEN.matcher(text); found.find(); ) {
            for (; counted < found.start(); counted++) {
                if (text.charAt(counted) == '\n') {
                    line++;
                    lineStart = counted + 1;
                }
            }
            String word = found.group();
            int column = found.start() - lineStart + 1;
            if (word.startsWith("#")) {
                Matcher pragma = PRAGMA.matcher(word.replaceAll("\\\\[ \\t]*\\n", " ")
                        .replaceAll("//.*|/\\*.*?(\\*/|$)", " ")
                        .replaceAll("\\s+", " ")
                        .strip());
                if (pragma.matches()) {
                    tokens.add(new Token(
                            pragma.group(1),
                            line,
                            column,
                            line + (int) word.lines().count() - 1,
                            found.start()));
                }
            } else if (!word.startsWith("/") && !word.endsWith("\"") && !word.startsWith("'")) {
                tokens.add(new Token(word, line, column, line, found.start()));
            }
        }
    }

    private void pairBrackets() {
        Deque<Integer> open = new ArrayDeque<>();
        for (int i = 0; i < tokens.size(); i++) {
            if (is(i, "(") || is(i, "{")) {
                open.push(i);
            } else if ((is(i, ")") || is(i, "}")) && !open.isEmpty()) {
                closers.put(open.pop(), i);
            }
        }
    }

    /** In source order, each before those in it. */
    List<Statement> statements() {
        List<Statement> all = new ArrayList<>();
        Deque<Statement> around = new ArrayDeque<>();
        Deque<Integer> until = new ArrayDeque<>();
        Set<Integer> endsOfDo = new HashSet<>();
        for (int i = 0; i < tokens.size(); i++) {
            Token token = tokens.get(i);
            while (!until.isEmpty() && until.peek() < i) {
                until.pop();
                around.pop();
            }
            if (is(i, "do")) {
                endsOfDo.add(end(i + 1) + 1);
            }
            if (is(i, "for") || is(i, "do") || (is(i, "while") && !endsOfDo.contains(i)) || isDirective(i)) {
                int last = Math.min(end(i), tokens.size() - 1);
                all.add(new Statement(
                        new Position(file, token.line(), token.column()),
                        token.text(),
                        token.lastLine(),
                        tokens.get(last).lastLine(),
                        around.peek()));
                around.push(all.getLast());
                until.push(last);
            }
        }
        return all;
    }

    /** The last token of the statement that starts at this one. */
    private int end(int start) {
        Integer known = ends.get(start);
        if (known == null) {
            known = start >= tokens.size() ? start : findEnd(start);
            ends.put(start, known);
        }
        return known;
    }

    private int findEnd(int start) {
        if (isDirective(start)) {
            return GOVERNS.matcher(tokens.get(start).text()).matches() ? end(start + 1) : start;
        }
        return switch (tokens.get(start).text()) {
            case "{" -> closer(start);
            case "for", "while", "switch" -> end(closer(start + 1) + 1);
            case "do" -> end(end(start + 1) + 1);
            case "if" -> {
                int then = end(closer(is(start + 1, "(") ? start + 1 : start + 2) + 1);
                yield is(then + 1, "else") ? end(then + 2) : then;
            }
            default -> {
                int at = start;
                while (at < tokens.size() && !is(at, ";") && !is(at, "}") && !is(at, "{")) {
                    at = closer(at) + 1;
                }
                yield closer(at);
            }
        };
    }

    private int closer(int token) {
        return closers.getOrDefault(token, token);
    }

    private boolean isDirective(int token) {
        return tokens.get(token).text().contains(" ");
    }

    private boolean is(int token, String word) {
        return token < tokens.size() && tokens.get(token).text().equals(word);
    }
}
