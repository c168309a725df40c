package org.accrun.frontend.directive;

import org.accrun.compiler.diagnostic.Position;

/**
 * One token of preprocessed text.
 *
 * @param offset where it starts in the text that was read
 */
public record Token(Kind kind, String text, int offset, String file, int line, int column) {
    /** The classes of token that finding statements and clauses needs. */
    public enum Kind {
        /** An identifier or a keyword. */
        WORD,
        /** A number, a character or a string. */
        LITERAL,
        PUNCTUATION,
        /** A whole {@code #pragma} line. */
        PRAGMA,
        /** Follows the last token. */
        END
    }

    public boolean is(String spelling) {
        return text.equals(spelling);
    }

    public boolean isWord() {
        return kind == Kind.WORD;
    }

    public boolean opens() {
        return is("(") || is("[") || is("{");
    }

    public boolean closes() {
        return is(")") || is("]") || is("}");
    }

    /** Whether this is an assignment, an increment or a decrement. */
    public boolean changesOperand() {
        return switch (text) {
            case "++", "--", "=", "+=", "-=", "*=", "/=", "%=", "<<=", ">>=", "&=", "|=", "^=" -> true;
            default -> false;
        };
    }

    /** Whether this is a pragma whose first words are {@code words}. */
    public boolean isPragma(String words) {
        String start = "#pragma " + words;
        return kind == Kind.PRAGMA
                && text.startsWith(start)
                && (text.length() == start.length() || !Lexer.isWordPart(text.charAt(start.length())));
    }

    public int end() {
        return offset + text.length();
    }

    public Position position() {
        return new Position(file, line, column);
    }
}
