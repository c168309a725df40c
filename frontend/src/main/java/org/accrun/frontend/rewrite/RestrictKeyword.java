package org.accrun.frontend.rewrite;

import java.util.Set;
import java.util.regex.Pattern;
import org.accrun.frontend.directive.Lexer;

/** C's {@code restrict} in C++, which PGI's compiler took without a flag. Other programs use the word as a name. */
public final class RestrictKeyword {
    public static final String FLAG = "-Drestrict=__restrict";

    private static final Pattern WORD = Pattern.compile("[*&\\s]restrict\\s");
    private static final Set<String> BEFORE = Set.of("*", "&", "const");
    private static final Set<String> OPERATORS = Set.of("and", "or", "xor", "bitand", "bitor", "not_eq");

    private RestrictKeyword() {}

    /** Whether preprocessed C++ has the word where no name could stand, as in {@code float *restrict a}. */
    public static boolean isUsed(String preprocessed) {
        if (!WORD.matcher(preprocessed).find()) {
            return false;
        }
        Tokens tokens = new Tokens(Lexer.tokens(preprocessed));
        for (int at = 0; at < tokens.size(); at++) {
            if (tokens.get(at).is("restrict")
                    && BEFORE.contains(tokens.get(at - 1).text())
                    && tokens.get(at + 1).isWord()
                    && !OPERATORS.contains(tokens.get(at + 1).text())) {
                return true;
            }
        }
        return false;
    }
}
