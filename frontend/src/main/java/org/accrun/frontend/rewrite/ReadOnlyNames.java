package org.accrun.frontend.rewrite;

import java.util.Set;

/**
 * Finds the private scalars that a loop reads and never sets, such as the counter of the loop around it. The specification leaves them
 * undefined, but programs rely on other compilers giving them the value from outside. A wrong guess only costs a copy.
 */
final class ReadOnlyNames {
    private static final Set<String> SETTING =
            Set.of("=", "+=", "-=", "*=", "/=", "%=", "&=", "|=", "^=", "<<=", ">>=", "++", "--");
    private static final Set<String> INTO_OBJECT = Set.of("[", ".", "(");
    private static final Set<String> BEFORE_OBJECT = Set.of("&", "++", "--");
    private static final Set<String> AROUND_ARGUMENT = Set.of("(", ",", ")");

    private ReadOnlyNames() {}

    static boolean isOnlyRead(TranslationUnit unit, String name, ForLoop loop) {
        Tokens tokens = unit.tokens();
        boolean read = false;
        boolean passed = false;
        for (int at = loop.keyword(); at <= loop.end(); at++) {
            if (!isMention(tokens, at, name)) {
                continue;
            }
            int first = at;
            int last = at;
            while (tokens.get(first - 1).is("(")
                    && tokens.get(last + 1).is(")")
                    && !tokens.get(first - 2).isWord()) {
                first--;
                last++;
            }
            String before = tokens.get(first - 1).text();
            String after = tokens.get(last + 1).text();
            if (SETTING.contains(after) || INTO_OBJECT.contains(after) || BEFORE_OBJECT.contains(before)) {
                return false;
            }
            passed |= AROUND_ARGUMENT.contains(before) && AROUND_ARGUMENT.contains(after);
            read = true;
        }
        // A function may fill an array, or in C++ any variable. It is unlikely to set a counter.
        return read && (!passed || isSteppedBefore(tokens, name, loop));
    }

    private static boolean isSteppedBefore(Tokens tokens, String name, ForLoop loop) {
        for (int at = tokens.functionBody(loop.keyword()); at < loop.start(); at++) {
            if (isMention(tokens, at, name) && tokens.get(tokens.parent(at) - 1).is("for")) {
                return true;
            }
        }
        return false;
    }

    private static boolean isMention(Tokens tokens, int at, String name) {
        return tokens.get(at).is(name)
                && !tokens.get(at - 1).is(".")
                && !tokens.get(at - 1).is("->");
    }
}
