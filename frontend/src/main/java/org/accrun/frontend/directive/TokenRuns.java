package org.accrun.frontend.directive;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.stream.IntStream;
import org.accrun.compiler.diagnostic.Failure;

/** Cuts runs of tokens, whose brackets are balanced, at the separators that lie outside any bracket. */
public final class TokenRuns {
    private TokenRuns() {}

    /** The index of the first {@code separator}, or -1. The colon of a conditional expression is not one. */
    public static int indexOf(List<Token> tokens, String separator) {
        int depth = 0;
        int conditionals = 0;
        for (int i = 0; i < tokens.size(); i++) {
            Token token = tokens.get(i);
            if (depth == 0 && token.is("?")) {
                conditionals++;
            } else if (depth == 0 && conditionals > 0 && token.is(":")) {
                conditionals--;
            } else if (depth == 0 && conditionals == 0 && token.is(separator)) {
                return i;
            }
            depth += token.opens() ? 1 : token.closes() ? -1 : 0;
        }
        return -1;
    }

    public static List<List<Token>> split(List<Token> tokens, String separator) {
        List<List<Token>> parts = new ArrayList<>();
        int start = 0;
        while (true) {
            int length = indexOf(tokens.subList(start, tokens.size()), separator);
            if (length < 0) {
                parts.add(from(tokens, start));
                return parts;
            }
            parts.add(tokens.subList(start, start + length));
            start += length + 1;
        }
    }

    public static List<Token> from(List<Token> tokens, int start) {
        return tokens.subList(start, tokens.size());
    }

    public static long count(List<Token> tokens, String spelling) {
        return tokens.stream().filter(token -> token.is(spelling)).count();
    }

    public static boolean same(List<Token> a, List<Token> b) {
        return a.size() == b.size()
                && IntStream.range(0, a.size())
                        .allMatch(i -> a.get(i).is(b.get(i).text()));
    }

    /** The index of the bracket that closes the one at {@code open}. */
    public static int closing(List<Token> tokens, int open) {
        Deque<Token> unclosed = new ArrayDeque<>();
        for (int i = open; i < tokens.size(); i++) {
            Token token = tokens.get(i);
            if (token.opens()) {
                unclosed.push(token);
            } else if (token.closes()) {
                if ("([{".indexOf(unclosed.element().text()) != ")]}".indexOf(token.text())) {
                    break;
                }
                unclosed.pop();
                if (unclosed.isEmpty()) {
                    return i;
                }
            }
        }
        throw Failure.program(
                unclosed.element().position(), "this '" + unclosed.element().text() + "' is never closed");
    }
}
