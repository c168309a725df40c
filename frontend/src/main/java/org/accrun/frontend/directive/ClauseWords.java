package org.accrun.frontend.directive;

import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Hides OpenACC's own words from the preprocessor, for a program that has a macro such as {@code copy} or {@code dim}. */
public final class ClauseWords {
    private static final String PREFIX = "__accrun_word_";
    private static final Pattern DEFINITION = Pattern.compile("(?m)^[ \\t]*#[ \\t]*define[ \\t]+(\\w+)");
    private static final Pattern DIRECTIVE =
            Pattern.compile("(?m)^[ \\t]*#[ \\t]*pragma[ \\t]+(?=acc\\b)(?:[^\\\\\\n]++|\\\\[ \\t\\r]*+\\n|\\\\)*+");

    private final Set<String> macros;
    private final SortedSet<String> hidden = new TreeSet<>();
    private final String text;

    /**
     * Reads a translation unit whose includes are inlined, and whose macros are not expanded.
     *
     * @param predefined the macros of the command line
     */
    public ClauseWords(String source, List<String> predefined) {
        macros = DEFINITION
                .matcher(source)
                .results()
                .map(m -> m.group(1))
                .collect(Collectors.toCollection(HashSet::new));
        macros.addAll(predefined);
        text = DIRECTIVE.matcher(source).replaceAll(this::hide);
    }

    /** The macros whose names stand where a directive has a word of its own. */
    public SortedSet<String> hidden() {
        return hidden;
    }

    /** The unit, with those words renamed. */
    public String text() {
        return text;
    }

    /** Gives the words their names back, after preprocessing. */
    public static String reveal(String preprocessed) {
        return preprocessed.replace(PREFIX, "");
    }

    private String hide(MatchResult directive) {
        StringBuilder line = new StringBuilder(directive.group());
        List<Token> tokens = Lexer.ofSource(directive.group(), "", 1);
        String clause = "";
        int depth = 0;
        int shift = 0;
        for (int at = 1; at + 1 < tokens.size(); at++) {
            Token token = tokens.get(at);
            clause = depth == 0 && token.isWord() ? token.text() : clause;
            boolean own =
                    depth == 0 ? isName(token.text()) : depth == 1 && isKeyword(clause, token, tokens.get(at + 1));
            if (own && macros.contains(token.text())) {
                hidden.add(token.text());
                line.insert(token.offset() + shift, PREFIX);
                shift += PREFIX.length();
            }
            depth += token.opens() ? 1 : token.closes() ? -1 : 0;
        }
        return Matcher.quoteReplacement(line.toString());
    }

    private static boolean isName(String word) {
        return word.equals("acc")
                || ClauseKind.named(word).isPresent()
                || Arrays.stream(DirectiveKind.values())
                        .anyMatch(kind -> List.of(kind.spelling().split(" ")).contains(word));
    }

    private static boolean isKeyword(String clause, Token word, Token next) {
        List<String> labels =
                switch (clause) {
                    case "reduction" -> ClauseParser.REDUCTION_OPERATORS;
                    case "wait" -> List.of("devnum", "queues");
                    default -> ClauseKind.named(clause).map(ClauseKind::labels).orElse(List.of());
                };
        return clause.equals("default") || (labels.contains(word.text()) && (next.is(":") || next.is(",")));
    }
}
