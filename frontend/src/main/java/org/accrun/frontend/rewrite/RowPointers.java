package org.accrun.frontend.rewrite;

import java.util.List;
import org.accrun.frontend.directive.Expression;
import org.accrun.frontend.directive.Token;

/**
 * In C++, clang takes no two variable-length types for the same, and so refuses {@code float (*u)[n] = (float (*)[n]) p}, which GCC
 * and nvc accept. Such a cast gets the type of the variable that it is assigned to.
 */
final class RowPointers {
    private RowPointers() {}

    static void mend(TranslationUnit unit, int equals) {
        Tokens tokens = unit.tokens();
        if (!tokens.get(equals + 1).is("(") || !isRowPointer(tokens, equals + 2, tokens.closing(equals + 1))) {
            return;
        }
        boolean deduced =
                tokens.get(equals - 2).is("auto") && tokens.get(equals - 1).isWord();
        if (deduced) {
            // clang crashes on a region that uses a variable whose length it has deduced.
            unit.edits()
                    .replace(
                            equals - 2,
                            Dialect.typeOf(
                                    new Expression(tokens.range(equals + 2, tokens.closing(equals + 1) - 1)).text()));
        }
        String variable = deduced ? tokens.get(equals - 1).text() : target(tokens, equals - 1);
        for (int at = equals + 2; !variable.isEmpty() && at < tokens.closing(equals + 1); at++) {
            unit.edits().replace(at, at == equals + 2 ? Dialect.typeOf(variable) : "");
        }
    }

    /** Whether the tokens end in {@code (*)[...]}, with a name in the brackets. */
    private static boolean isRowPointer(Tokens tokens, int first, int end) {
        int at = first;
        while (at < end && !tokens.get(at).is("(")) {
            at++;
        }
        return at > first
                && at < end
                && tokens.get(at + 1).is("*")
                && tokens.get(tokens.closing(at) + 1).is("[")
                && tokens.get(end - 1).is("]")
                && tokens.range(tokens.closing(at), end - 1).stream().anyMatch(Token::isWord);
    }

    /** The name that is declared or assigned before an {@code =}, or nothing. */
    private static String target(Tokens tokens, int last) {
        if (tokens.get(last).isWord()) {
            return List.of(";", "{", "}", ")").contains(tokens.before(last).text())
                    ? tokens.get(last).text()
                    : "";
        }
        int at = last;
        while (tokens.get(at).is(")") && tokens.get(tokens.parent(at) - 1).is("__attribute__")) {
            at = tokens.parent(at) - 2;
        }
        int subscripts = at;
        while (tokens.get(at).is("]") && !tokens.get(at - 1).is("[")) {
            at = tokens.parent(at) - 1;
        }
        boolean declares = at < subscripts
                && tokens.get(at).is(")")
                && tokens.get(at - 1).isWord()
                && tokens.get(tokens.parent(at) + 1).is("*")
                && tokens.get(tokens.parent(at) - 1).isWord();
        return declares ? tokens.get(at - 1).text() : "";
    }
}
