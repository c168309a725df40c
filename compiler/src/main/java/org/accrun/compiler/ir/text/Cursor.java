package org.accrun.compiler.ir.text;

import java.util.Arrays;
import java.util.Locale;
import org.accrun.compiler.diagnostic.Failure;
import org.accrun.compiler.diagnostic.Position;
import org.accrun.compiler.ir.Access;
import org.accrun.compiler.ir.Type;
import org.jspecify.annotations.Nullable;

/** Reads the small pieces of the text. Blanks, semicolons and {@code #} comments between pieces are skipped. */
final class Cursor {
    private final String text;
    private int at;
    private int depth;
    private String file = "";

    Cursor(String text) {
        this.text = text;
    }

    /** The next character after any blanks, or 0 at the end. */
    char peek() {
        for (; at < text.length(); at++) {
            char c = text.charAt(at);
            if (c == '#') {
                int end = text.indexOf('\n', at);
                at = end < 0 ? text.length() - 1 : end;
            } else if (c > ' ' && c != ';') {
                return c;
            }
        }
        return 0;
    }

    private char adjacent() {
        return at < text.length() ? text.charAt(at) : 0;
    }

    /** Takes {@code c} if it touches what was read last. */
    boolean takeAdjacent(char c) {
        boolean found = adjacent() == c;
        at += found ? 1 : 0;
        return found;
    }

    boolean atEndOfStatement() {
        while (adjacent() == ' ') {
            at++;
        }
        return adjacent() < ' ' || "};#".indexOf(adjacent()) >= 0;
    }

    boolean take(char c) {
        peek();
        return takeAdjacent(c);
    }

    void expect(char c) {
        if (!take(c)) {
            throw error("expected '" + c + "'");
        }
    }

    void expectEnd() {
        if (peek() != 0) {
            throw error("expected the end of the text");
        }
    }

    /** Takes an operator of at least this precedence, if one comes next. */
    @Nullable
    Infix infix(int precedence) {
        if ("<>=!+-*/%&^|".indexOf(peek()) < 0) {
            return null;
        }
        for (Infix infix : Infix.ALL) {
            if (text.startsWith(infix.symbol, at)) {
                if (infix.precedence < precedence) {
                    return null;
                }
                at += infix.symbol.length();
                return infix;
            }
        }
        return null;
    }

    /** The next word, not yet taken. Empty if there is none, or if it is the name in {@code name.7}. */
    String peekWord() {
        if (!Vocabulary.startsWord(peek())) {
            return "";
        }
        int end = endOfWord();
        return text.startsWith(".", end) ? "" : text.substring(at, end);
    }

    /** Whether the next word is followed by {@code c} with no blank between. */
    boolean wordIsFollowedBy(char c) {
        int end = endOfWord();
        return end < text.length() && text.charAt(end) == c;
    }

    private int endOfWord() {
        int end = at;
        while (end < text.length() && Vocabulary.continuesWord(text.charAt(end))) {
            end++;
        }
        return end;
    }

    boolean take(String word) {
        boolean found = peekWord().equals(word);
        at += found ? word.length() : 0;
        return found;
    }

    void expect(String word) {
        if (!take(word)) {
            throw error("expected '" + word + "'");
        }
    }

    String word() {
        if (!Vocabulary.startsWord(peek())) {
            throw error("expected a name");
        }
        int start = at;
        at = endOfWord();
        return text.substring(start, at);
    }

    /** A word or a string. */
    String name() {
        return peek() == '"' ? string() : word();
    }

    <E extends Enum<E>> E oneOf(E[] constants) {
        String word = word();
        for (E constant : constants) {
            if (constant.name().equalsIgnoreCase(word)) {
                return constant;
            }
        }
        throw error("expected one of " + Arrays.toString(constants).toLowerCase(Locale.ROOT));
    }

    Type type() {
        Type type = Vocabulary.type(word());
        if (type == null) {
            throw error("expected a type");
        }
        return type;
    }

    String string() {
        expect('"');
        StringBuilder value = new StringBuilder();
        for (char c = next(); c != '"'; c = next()) {
            value.append(c == '\\' ? escaped() : c);
        }
        return value.toString();
    }

    private char escaped() {
        char c = next();
        if (c != 'u') {
            return c == 'n' ? '\n' : c;
        }
        int code = 0;
        for (int i = 0; i < 4; i++) {
            int digit = Character.digit(next(), 16);
            if (digit < 0) {
                throw error("expected four hexadecimal digits");
            }
            code = code * 16 + digit;
        }
        return (char) code;
    }

    private char next() {
        if (at == text.length()) {
            throw error("the string does not end");
        }
        return text.charAt(at++);
    }

    /** The characters of a literal, with its suffix letter if it has one. */
    String numeral() {
        peek();
        int start = at;
        takeAdjacent('-');
        while (Vocabulary.continuesWord(adjacent()) || adjacent() == '.' || atNegativeExponent()) {
            at++;
        }
        return text.substring(start, at);
    }

    private boolean atNegativeExponent() {
        return adjacent() == '-' && at > 0 && Character.toLowerCase(text.charAt(at - 1)) == 'e';
    }

    long longInteger() {
        try {
            return Long.parseLong(numeral());
        } catch (NumberFormatException _) {
            throw error("expected an integer");
        }
    }

    int integer() {
        long value = longInteger();
        if (value != (int) value) {
            throw error("the number is too large");
        }
        return (int) value;
    }

    int label() {
        expect('L');
        return integer();
    }

    /** An optional position. One that names no file lies in the file that was named last. */
    Position position() {
        return take('@') ? place() : Position.UNKNOWN;
    }

    private Position place() {
        descend();
        if (adjacent() == '"') {
            file = string();
            expect(':');
        }
        String own = file;
        int line = integer();
        int column = takeAdjacent(':') ? integer() : 0;
        Position position = new Position(own, line, column, takeAdjacent('@') ? place() : null);
        ascend(1);
        return position;
    }

    /** The optional position, name and element size of an access. */
    Access access() {
        Access access = aligned();
        return take("packed") ? access.asPacked() : access;
    }

    private Access aligned() {
        if (peek() != '@' && peek() != '"') {
            return Access.INTERNAL;
        }
        Position position = position();
        String name = peek() == '"' ? string() : "";
        long elementBytes = Vocabulary.isDigit(peek()) ? longInteger() : 0;
        return new Access(
                position, name, elementBytes, elementBytes != 0 && takeAdjacent('/') ? longInteger() : 0, false);
    }

    void descend() {
        if (++depth > IrParser.MAX_NESTING) {
            throw error("the code is nested more than " + IrParser.MAX_NESTING + " deep");
        }
    }

    void ascend(int levels) {
        depth -= levels;
    }

    Failure error(String message) {
        int line = 1;
        for (int i = 0; i < at; i++) {
            line += text.charAt(i) == '\n' ? 1 : 0;
        }
        int column = at - text.lastIndexOf('\n', at - 1);
        return Failure.program(
                Position.UNKNOWN, "cannot read line " + line + ", column " + column + " of the kernel IR: " + message);
    }
}
