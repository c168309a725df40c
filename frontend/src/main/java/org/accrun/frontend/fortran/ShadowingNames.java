package org.accrun.frontend.fortran;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.accrun.compiler.diagnostic.Failure;

/**
 * Inside an OpenACC construct, flang 22 looks each name up again in the scope of the directive. A variable of a {@code block}, or the name
 * in an {@code associate} or a {@code select type}, then silently becomes the outer one that it hides. So those get names that hide nothing.
 */
final class ShadowingNames {
    private static final String MARK = "_accrun_own";
    private static final Pattern OWN = Pattern.compile(MARK + "\\d+");
    private static final Pattern TOKEN = Pattern.compile(
            "\\w*'[^']*'|\\w*\"[^\"]*\"|\\.[a-z]+\\.|\\d+\\.?\\d*(?:[ed][-+]?\\d+)?_?|[\\w$]+|=[=>]?|\\S",
            Pattern.CASE_INSENSITIVE);
    private static final String START = "(?:\\d+ )?(?:\\w+ : )?";
    private static final String SELECT_TYPE = START + "select ?type .*";
    private static final Pattern CONSTRUCT =
            Pattern.compile("! \\$acc (data|host_data|parallel|kernels|serial|loop).*");
    private static final Pattern END_OF_PROCEDURE =
            Pattern.compile("(\\d+ )?end( ?(subroutine|function|program|procedure)( \\w+)?)?");
    private static final Pattern OPENING =
            Pattern.compile(START + "(block$|associate|select ?(type|rank|case))( \\( .* \\))?");
    private static final Pattern GUARD = Pattern.compile("(type ?is|class ?is|class ?default)( \\( .* \\))?( \\w+)?");
    private static final Pattern CLOSING = Pattern.compile("(\\d+ )?end ?(block|associate|select)( \\w+)?");
    private static final Pattern DEFINITION = Pattern.compile("type( ,.*| : :.*| \\w+)|(abstract )?interface( \\w+)?");
    private static final Pattern END_OF_DEFINITION = Pattern.compile("end ?(type|interface)( \\w+)?");
    private static final Pattern DECLARATION = Pattern.compile(
            "(?:integer|real|complex|logical|character|double ?precision|double ?complex|type|class|dimension)(?: \\* \\d+)?(?:.* : :)? ([a-z].*)");

    private static final class Scope {
        /** Its names, and what stands for them. */
        final Map<String, String> names = new HashMap<>();

        /** What a {@code select type} selects, or empty. */
        String selected = "";

        /** What must come before its next guard, or its end. */
        String ending = "";
    }

    /** The constructs around the statement in hand. */
    private final Deque<Scope> scopes = new ArrayDeque<>();

    private boolean hasDirective;

    /** An OpenACC construct has begun in this procedure. */
    private boolean afterDirective;
    /** How many definitions of types and interfaces are open in the innermost construct. */
    private int definitions;

    private int renamed;

    private ShadowingNames() {}

    /** The text of a source with those names changed, if it has any. */
    static Optional<String> rename(List<SourceLine> lines) {
        ShadowingNames names = new ShadowingNames();
        List<SourceLine> changed = lines.stream().map(names::rewrite).toList();
        return names.renamed == 0 || !names.hasDirective ? Optional.empty() : Optional.of(SourceLine.text(changed));
    }

    /** What flang has written, with the source's own names. */
    static String restore(String text) {
        return OWN.matcher(text).replaceAll("");
    }

    private SourceLine rewrite(SourceLine line) {
        List<MatchResult> all = TOKEN.matcher(line.code()).results().toList();
        StringBuilder code = new StringBuilder();
        int copied = 0;
        for (int from = 0, to = 0; from < all.size(); from = ++to) {
            while (to < all.size() && !all.get(to).group().equals(";")) {
                to++;
            }
            List<String> words = statement(
                    all.subList(from, to).stream()
                            .map(token -> token.group().toLowerCase(Locale.ROOT))
                            .toList(),
                    line);
            for (int at = from; at < to; at++) {
                if (!words.get(at - from).equalsIgnoreCase(all.get(at).group())) {
                    code.append(line.code(), copied, all.get(at).start()).append(words.get(at - from));
                    copied = all.get(at).end();
                }
            }
        }
        return line.with(code + line.code().substring(copied));
    }

    /** Gives a word for each word. */
    private List<String> statement(List<String> words, SourceLine line) {
        String text = String.join(" ", words);
        afterDirective |= CONSTRUCT.matcher(text).matches();
        hasDirective |= afterDirective;
        if (OPENING.matcher(text).matches()
                && !topLevel(words).contains("=")
                && (afterDirective || !scopes.isEmpty() || text.matches(SELECT_TYPE))) {
            return open(words, text);
        }
        if (!scopes.isEmpty() && CLOSING.matcher(text).matches()) {
            return after(scopes.pop().ending, words);
        }
        if (!scopes.isEmpty()
                && !scopes.peek().selected.isEmpty()
                && GUARD.matcher(text).matches()) {
            return guard(scopes.peek(), words);
        }
        if (!scopes.isEmpty() && DEFINITION.matcher(text).matches()) {
            definitions++;
        } else if (definitions > 0 && END_OF_DEFINITION.matcher(text).matches()) {
            definitions--;
        } else if (definitions == 0 && END_OF_PROCEDURE.matcher(text).matches()) {
            afterDirective = false;
        } else if (text.matches("include ['\"].*") && scopes.stream().anyMatch(scope -> !scope.names.isEmpty())) {
            throw Failure.program(
                    line.position(),
                    "flang 22 cannot compile an include line in a block, associate or select type that follows an OpenACC construct; write #include");
        } else if (definitions == 0 && !scopes.isEmpty() && text.matches("use .*, only : .*")) {
            return imported(words);
        } else if (definitions == 0 && !scopes.isEmpty()) {
            declare(topLevel(words));
        }
        return text.matches("\\d+ format \\(.*") ? words : substitute(words);
    }

    /** The selectors belong to the scope outside. */
    private List<String> open(List<String> words, String text) {
        List<String> result = substitute(words);
        Scope scope = new Scope();
        scopes.push(scope);
        for (int at = 1; at < words.size(); at++) {
            if (words.get(at).equals("=>")) {
                result.set(at - 1, own(words.get(at - 1)));
            }
        }
        if (text.matches(START + "select ?(type|rank) \\( \\w+ \\)")) {
            int at = words.size() - 2;
            result.set(at, own(words.get(at)) + "=>" + result.get(at));
        }
        if (text.matches(SELECT_TYPE)) {
            scope.selected = String.join("", scope.names.values());
        }
        return result;
    }

    /** A compute construct's clause cannot name what a {@code select type} selects, but it can name the same through an {@code associate}. */
    private static List<String> guard(Scope scope, List<String> words) {
        List<String> result = after(scope.ending, words);
        result.set(words.size() - 1, result.getLast() + ";associate(" + scope.selected + "=>" + scope.selected + ")");
        scope.ending = "end associate;";
        return result;
    }

    private static List<String> after(String statement, List<String> words) {
        List<String> result = new ArrayList<>(words);
        result.set(0, statement + words.getFirst());
        return result;
    }

    private List<String> imported(List<String> words) {
        List<String> result = new ArrayList<>(words);
        for (int at = words.indexOf("only") + 2; at < words.size(); at++) {
            String after = at + 1 < words.size() ? words.get(at + 1) : ",";
            if (words.get(at - 1).matches("[:,]") && !after.equals("(")) {
                result.set(at, own(words.get(at)) + (after.equals("=>") ? "" : "=>" + words.get(at)));
            }
        }
        return result;
    }

    private void declare(List<String> words) {
        Matcher declaration = DECLARATION.matcher(String.join(" ", words));
        if (declaration.matches() && !words.contains("external") && !words.contains("intrinsic")) {
            for (String entity : declaration.group(1).split(" , ", -1)) {
                own(entity.split(" ", -1)[0]);
            }
        }
    }

    private String own(String name) {
        return scopes.getFirst().names.computeIfAbsent(name, _ -> name + MARK + ++renamed);
    }

    /** Leaves out what is in brackets. */
    private static List<String> topLevel(List<String> words) {
        List<String> result = new ArrayList<>();
        int depth = 0;
        for (String word : words) {
            depth += word.equals("(") || word.equals("[") ? 1 : 0;
            if (depth == 0) {
                result.add(word);
            }
            depth -= word.equals(")") || word.equals("]") ? 1 : 0;
        }
        return result;
    }

    /** Spares components, the keywords of arguments, and the words of directives. */
    private List<String> substitute(List<String> words) {
        List<String> result = new ArrayList<>(words);
        Deque<Boolean> inArguments = new ArrayDeque<>();
        for (int at = 0; at < words.size(); at++) {
            String word = words.get(at);
            String before = at == 0 ? "" : words.get(at - 1);
            if (word.equals("(")) {
                inArguments.push(before.matches("[a-z].*") && !before.matches("concurrent|forall|parameter"));
            } else if (word.equals(")")) {
                inArguments.poll();
            }
            boolean keyword = inArguments.isEmpty()
                    ? words.getFirst().equals("!")
                    : inArguments.peek()
                            && at + 1 < words.size()
                            && words.get(at + 1).equals("=");
            if (!keyword && !before.matches("%|select|end")) {
                result.set(
                        at,
                        scopes.stream()
                                .map(scope -> scope.names.get(word))
                                .filter(Objects::nonNull)
                                .findFirst()
                                .orElse(word));
            }
        }
        return result;
    }
}
