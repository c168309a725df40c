package org.accrun.frontend.rewrite;

import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.accrun.compiler.diagnostic.Diagnostic;
import org.accrun.compiler.diagnostic.Failure;
import org.accrun.frontend.directive.Token;

/** The tokens of a translation unit, with its brackets paired. */
final class Tokens {
    /** Where a directive stands. A namespace counts as file scope. */
    enum Scope {
        FILE,
        CLASS,
        FUNCTION
    }

    private static final int NONE = -1;

    private final List<Token> list;
    private final int[] partner;
    private final int[] parent;
    private final Map<Integer, Scope> scopes = new HashMap<>();
    private final Set<String> words = new HashSet<>();

    Tokens(List<Token> list) {
        this.list = list;
        this.partner = new int[list.size()];
        this.parent = new int[list.size()];
        int open = NONE;
        for (int at = 0; at < list.size(); at++) {
            Token token = list.get(at);
            parent[at] = open;
            if (token.kind() == Token.Kind.PUNCTUATION && token.opens()) {
                partner[at] = list.size() - 1;
                open = at;
            } else if (token.kind() == Token.Kind.PUNCTUATION && token.closes()) {
                checkPair(open, token);
                partner[open] = at;
                open = parent[open];
            }
        }
        if (open != NONE) {
            throw Failure.program(get(open).position(), "this '" + get(open).text() + "' is never closed");
        }
    }

    private void checkPair(int open, Token close) {
        if (open == NONE) {
            throw Failure.program(close.position(), "this '" + close.text() + "' closes nothing");
        }
        if ("([{".indexOf(get(open).text()) != ")]}".indexOf(close.text())) {
            throw Failure.program(
                    Diagnostic.error(
                            close.position(),
                            "this '" + close.text() + "' does not match the open '"
                                    + get(open).text() + "'"),
                    Diagnostic.note(get(open).position(), "opened here"));
        }
    }

    int size() {
        return list.size();
    }

    /** The token at an index, and {@link Token.Kind#END} outside the unit. */
    Token get(int at) {
        return at >= 0 && at < list.size() ? list.get(at) : list.getLast();
    }

    /** From {@code first} to {@code last}, both included. */
    List<Token> range(int first, int last) {
        return list.subList(first, last + 1);
    }

    /** The bracket that closes the token, or the token itself if it opens none. */
    int closing(int at) {
        return get(at).opens() ? partner[at] : at;
    }

    /** The first token from {@code at} on that is not a pragma. */
    int skipPragmas(int at) {
        int next = at;
        while (get(next).kind() == Token.Kind.PRAGMA) {
            next++;
        }
        return next;
    }

    /** The last token before {@code at} that is not a pragma. */
    Token before(int at) {
        int previous = at - 1;
        while (get(previous).kind() == Token.Kind.PRAGMA) {
            previous--;
        }
        return get(previous);
    }

    /** Whether the word is used anywhere outside pragmas. */
    boolean mentions(String word) {
        if (words.isEmpty()) {
            list.stream().filter(Token::isWord).forEach(token -> words.add(token.text()));
        }
        return words.contains(word);
    }

    Scope scope(int at) {
        return parent[at] == NONE ? Scope.FILE : scopes.computeIfAbsent(parent[at], this::scopeOpenedBy);
    }

    /** The innermost bracket that is open at {@code at}. */
    int parent(int at) {
        return parent[at];
    }

    /** The brace that opens the function around {@code at}. */
    int functionBody(int at) {
        int brace = at;
        while (scope(brace) == Scope.FUNCTION) {
            brace = parent[brace];
        }
        return brace;
    }

    /** The token that ends the innermost namespace around {@code at}, or the unit. */
    int endOfNamespace(int at) {
        int inner = at;
        while (scope(inner) != Scope.FILE) {
            inner = parent[inner];
        }
        return parent[inner] == NONE ? list.size() - 1 : partner[parent[inner]];
    }

    private Scope scopeOpenedBy(int brace) {
        if (get(brace - 2).is("extern") && get(brace - 1).kind() == Token.Kind.LITERAL) {
            return Scope.FILE;
        }
        boolean parameters = false;
        for (int at = brace - 1; at >= 0 && !List.of(";", "{", "}").contains(get(at).text()); at--) {
            switch (get(at).text()) {
                case ")", "]" -> parameters = true;
                case "namespace" -> {
                    return Scope.FILE;
                }
                case "class", "struct", "union" -> {
                    return parameters ? Scope.FUNCTION : Scope.CLASS;
                }
                default -> {}
            }
        }
        return Scope.FUNCTION;
    }
}
