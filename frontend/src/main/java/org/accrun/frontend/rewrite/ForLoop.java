package org.accrun.frontend.rewrite;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.accrun.frontend.directive.Token;
import org.accrun.frontend.directive.TokenRuns;

/**
 * A {@code for} statement, by the indices of its tokens.
 *
 * @param start its first token: the keyword, or a pragma before it
 * @param header the index of the parenthesis that closes its header
 * @param parts the initialisation, the condition and the step; one part for a range-based loop
 */
record ForLoop(int start, int keyword, int header, int end, List<List<Token>> parts) {
    /** The loop that is the statement at {@code start}, or all that its braces hold. */
    static Optional<ForLoop> at(TranslationUnit unit, int start) {
        return find(unit, start, true);
    }

    private static Optional<ForLoop> find(TranslationUnit unit, int statement, boolean alone) {
        Tokens tokens = unit.tokens();
        int start = statement;
        List<Integer> children = unit.statements().children(start);
        while (children.size() == 1 && children.getFirst() != start) {
            start = children.getFirst();
            children = unit.statements().children(start);
        }
        if (alone && children.size() != 1) {
            return Optional.empty();
        }
        return children.stream()
                .filter(child -> tokens.get(tokens.skipPragmas(child)).is("for"))
                .findFirst()
                .map(child -> {
                    int keyword = tokens.skipPragmas(child);
                    int end = unit.statements().end(keyword);
                    int header = tokens.closing(keyword + 1);
                    return new ForLoop(
                            child, keyword, header, end, TokenRuns.split(tokens.range(keyword + 2, header - 1), ";"));
                });
    }

    /** The first loop among the statements of the body; if {@code alone}, only a loop that is the whole body. */
    Optional<ForLoop> inner(TranslationUnit unit, boolean alone) {
        return find(unit, header + 1, alone);
    }

    boolean headerMentions(String name) {
        return parts.stream().anyMatch(part -> TokenRuns.count(part, name) > 0);
    }

    /** The variables that the step changes and the condition tests. */
    List<String> counters() {
        if (parts.size() != 3) {
            return List.of();
        }
        List<String> counters = new ArrayList<>();
        for (List<Token> step : expressions(parts.get(2))) {
            if (step.size() >= 2) {
                boolean prefix = step.size() == 2 && !step.getFirst().isWord();
                Token name = step.get(prefix ? 1 : 0);
                if (name.isWord()
                        && step.get(prefix ? 0 : 1).changesOperand()
                        && TokenRuns.count(parts.get(1), name.text()) > 0
                        && !counters.contains(name.text())) {
                    counters.add(name.text());
                }
            }
        }
        return counters;
    }

    /** Whether the initialisation is a declaration of the counter. */
    boolean declares(String counter) {
        List<Token> initialisation = parts.getFirst();
        boolean declaration = initialisation.size() > 2
                && (initialisation.get(0).isWord() || initialisation.get(0).is("::"))
                && (initialisation.get(1).isWord()
                        || List.of("*", "&", "::", "<")
                                .contains(initialisation.get(1).text())
                        || initialisation.get(0).text().contains("typeof")
                        || initialisation.get(0).is("decltype"));
        return declaration
                && IntStream.range(1, initialisation.size())
                        .anyMatch(i -> initialisation.get(i).is(counter) && endsType(initialisation.get(i - 1)));
    }

    private static boolean endsType(Token token) {
        return token.isWord() || List.of("*", "&", ">", ">>", ")", ",").contains(token.text());
    }

    /** Whether the loop sets the counter without reading the value that it had before. */
    boolean overwrites(String counter) {
        return TokenRuns.count(parts.getFirst(), counter) == 1
                && expressions(parts.getFirst()).stream()
                        .anyMatch(part -> part.size() > 2
                                && part.get(0).is(counter)
                                && part.get(1).is("="));
    }

    /** The operands of the comma operator, without the parentheses that macros add. */
    private static List<List<Token>> expressions(List<Token> part) {
        return TokenRuns.split(part, ",").stream()
                .map(tokens -> tokens.stream()
                        .filter(token -> !token.is("(") && !token.is(")"))
                        .toList())
                .toList();
    }
}
