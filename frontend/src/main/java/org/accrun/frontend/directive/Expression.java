package org.accrun.frontend.directive;

import java.util.List;
import java.util.OptionalInt;
import org.accrun.compiler.diagnostic.Position;

/** A run of tokens inside a directive, never empty, whose brackets are balanced. */
public record Expression(List<Token> tokens) {
    public Position position() {
        return tokens.getFirst().position();
    }

    /** The tokens with a blank wherever the user had any. */
    public String text() {
        StringBuilder text = new StringBuilder();
        int end = tokens.getFirst().offset();
        for (Token token : tokens) {
            text.append(token.offset() > end ? " " : "").append(token.text());
            end = token.end();
        }
        return text.toString();
    }

    public boolean isName() {
        return tokens.size() == 1 && tokens.getFirst().isWord();
    }

    /** The value, if this is a small decimal number, in parentheses or not. */
    public OptionalInt literal() {
        String digits = text().replace("(", "").replace(")", "");
        boolean small =
                !digits.isEmpty() && digits.length() < 10 && digits.chars().allMatch(c -> c >= '0' && c <= '9');
        return small ? OptionalInt.of(Integer.parseInt(digits)) : OptionalInt.empty();
    }
}
