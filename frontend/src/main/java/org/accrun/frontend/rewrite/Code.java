package org.accrun.frontend.rewrite;

import java.nio.charset.StandardCharsets;
import org.accrun.compiler.diagnostic.Position;
import org.accrun.frontend.directive.Expression;

/** A growing list of generated declarations and statements. */
final class Code {
    /** Beyond this, padding would make a long line with many edits cost its length for each. */
    private static final int LAST_EXACT_COLUMN = 500;

    private final TranslationUnit unit;
    private final StringBuilder text = new StringBuilder();

    Code(TranslationUnit unit) {
        this.unit = unit;
    }

    /** Makes the next character appear to clang at this place of the current file. */
    static String moveTo(int line, int column) {
        return "\n#line " + line + "\n" + " ".repeat(Math.clamp(column - 1, 0, LAST_EXACT_COLUMN));
    }

    /** The user's expression in parentheses, placed so that clang's messages about it point into the directive. */
    static String of(Expression expression) {
        return "(" + moveTo(expression.position().line(), expression.position().column()) + expression.text() + ")";
    }

    /** A file name as the bytes of its UTF-8 form, a character each, like all text that is read and written here. */
    static String bytesOf(String file) {
        return new String(file.getBytes(StandardCharsets.UTF_8), StandardCharsets.ISO_8859_1);
    }

    static String textOf(String bytes) {
        return new String(bytes.getBytes(StandardCharsets.ISO_8859_1), StandardCharsets.UTF_8);
    }

    /** It avoids numeric escapes, which C++ forbids in the message of an assertion. */
    static String literal(String bytes) {
        StringBuilder literal = new StringBuilder("\"");
        for (int i = 0; i < bytes.length(); i++) {
            char c = bytes.charAt(i);
            if (c == '\n') {
                literal.append("\\n");
            } else if (c == '"' || c == '\\' || c == '?') {
                literal.append('\\').append(c);
            } else if (c < ' ' && c != '\t') {
                literal.append('\\').append(c >> 6).append((c >> 3) & 7).append(c & 7);
            } else {
                literal.append(c);
            }
        }
        return literal.append('"').toString();
    }

    Dialect dialect() {
        return unit.dialect();
    }

    Code add(String code) {
        text.append(code).append(' ');
        return this;
    }

    /** Declares a variable that holds {@code value} and that messages never name, and returns its name. */
    String let(String value) {
        return declare("__auto_type", "", value);
    }

    String declare(String type, String suffix, String value) {
        String name = unit.freshName();
        add("__extension__ " + type + " " + name + suffix + " __attribute__((unused, nodebug))"
                + (value.isEmpty() ? ";" : " = " + value + ";"));
        return name;
    }

    /** Declares a static variable, through whose debug information the lifter sees the type, and returns its name. */
    String witness(String type) {
        String name = unit.freshName();
        add("static " + type + " " + name + ";");
        return name;
    }

    /** Makes clang report {@code message} at {@code position} unless the constant {@code condition} holds. */
    void require(String condition, Position position, String message) {
        // clang points at the condition, and quotes it unless it is a literal or a variable.
        String holds = unit.freshName();
        add("__extension__ enum { " + holds + " = (" + condition + ") ? 1 : 0 };");
        add("__extension__ _Static_assert(" + moveTo(position.line(), position.column()) + holds + ", "
                + literal(message) + ");");
    }

    boolean isEmpty() {
        return text.isEmpty();
    }

    @Override
    public String toString() {
        return text.toString();
    }
}
