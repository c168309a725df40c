package org.accrun.frontend.mlir;

import java.io.ByteArrayOutputStream;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;

/** A place in MLIR's text, of which each character stands for a byte. Every method skips blanks and comments first. */
public final class MlirScanner {
    private final String text;
    private int at;

    MlirScanner(String text, int at) {
        this.text = text;
        this.at = at;
    }

    /** The members of {@code [a, b]} or of {@code array<i32: a, b>}. An empty text has none. */
    static List<String> list(String attribute) {
        if (attribute.startsWith("[")) {
            return new MlirScanner(attribute, 1).items(']');
        }
        int colon = attribute.indexOf(':');
        return colon < 0 ? List.of() : new MlirScanner(attribute, colon + 1).items('>');
    }

    /** The last word of an attribute such as {@code #acc.device_type<nvidia>}. */
    public static String word(String attribute) {
        String inside = attribute.substring(0, attribute.indexOf('>'));
        return inside.substring(Math.max(inside.lastIndexOf('<'), inside.lastIndexOf(' ')) + 1);
    }

    /** The text of a string, or the name of a symbol. */
    public static String unquote(String literal) {
        int open = literal.indexOf('"');
        if (open < 0) {
            return literal.replace("@", "");
        }
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        int at = open + 1;
        while (literal.charAt(at) != '"') {
            boolean escape = literal.charAt(at) == '\\';
            boolean hex = escape && literal.charAt(at + 1) != '\\';
            bytes.write(hex ? Integer.parseInt(literal, at + 1, at + 3, 16) : literal.charAt(at));
            at += hex ? 3 : escape ? 2 : 1;
        }
        return bytes.toString(StandardCharsets.UTF_8);
    }

    public static String quote(String text) {
        StringBuilder literal = new StringBuilder("\"");
        for (byte b : text.getBytes(StandardCharsets.UTF_8)) {
            literal.append(
                    b < ' ' || b == '"' || b == '\\' ? "\\" + HexFormat.of().toHexDigits(b) : Character.toString(b));
        }
        return literal.append('"').toString();
    }

    char peek() {
        while (at < text.length() && (text.charAt(at) <= ' ' || text.startsWith("//", at))) {
            at = text.charAt(at) == '/' ? text.indexOf('\n', at) : at + 1;
        }
        return at < text.length() ? text.charAt(at) : 0;
    }

    boolean accept(String prefix) {
        peek();
        boolean found = text.startsWith(prefix, at);
        at += found ? prefix.length() : 0;
        return found;
    }

    void expect(String prefix) {
        if (!accept(prefix)) {
            throw new IllegalStateException(
                    "MLIR has no '" + prefix + "' at: " + text.substring(at, Math.min(text.length(), at + 80)));
        }
    }

    /** A string, or a word with its sigil. */
    String name() {
        int start = peek() == 0 ? text.length() : at;
        if (text.charAt(at++) == '"') {
            skipString();
        } else {
            while (Character.isLetterOrDigit(text.charAt(at)) || "_.$#".indexOf(text.charAt(at)) >= 0) {
                at++;
            }
        }
        return text.substring(start, at);
    }

    /** All up to the next comma, closing bracket, location or end of a line that is not nested or quoted. */
    String item() {
        peek();
        int start = at;
        int depth = 0;
        while (at < text.length()) {
            char c = text.charAt(at);
            boolean closes = c == ')' || c == ']' || c == '}' || (c == '>' && text.charAt(at - 1) != '-');
            if (depth == 0 && (closes || c == ',' || c == '\n' || (c == ' ' && text.startsWith(" loc(", at)))) {
                break;
            }
            at++;
            depth += closes ? -1 : c == '(' || c == '[' || c == '{' || c == '<' ? 1 : 0;
            if (c == '"') {
                skipString();
            }
        }
        return text.substring(start, at);
    }

    /** The items of a list whose opening bracket has been read. */
    List<String> items(char close) {
        List<String> items = new ArrayList<>();
        while (peek() != close) {
            items.add(item());
            if (peek() != close) {
                expect(",");
            }
        }
        at++;
        return items;
    }

    private void skipString() {
        while (text.charAt(at) != '"') {
            at += text.charAt(at) == '\\' ? 2 : 1;
        }
        at++;
    }
}
