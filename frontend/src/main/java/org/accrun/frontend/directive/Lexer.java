package org.accrun.frontend.directive;

import java.io.ByteArrayOutputStream;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** Splits the output of {@code clang -E}, read as ISO-8859-1, into tokens, and follows its line markers. */
public final class Lexer {
    private static final List<String> LONG_PUNCTUATION = List.of(
            "<<=", ">>=", "::", "->", "++", "--", "<<", ">>", "<=", ">=", "==", "!=", "&&", "||", "+=", "-=", "*=",
            "/=", "%=", "&=", "|=", "^=");
    private static final Set<String> RAW_PREFIXES = Set.of("R", "LR", "uR", "UR", "u8R");

    /** Its bytes in UTF-8. In code, clang takes it for a blank. */
    public static final String NO_BREAK_SPACE = "\u00c2\u00a0";

    private final String text;
    private final List<Token> tokens = new ArrayList<>();
    private String file;
    private int line;
    private int lineStart;
    private int at;

    private Lexer(String text, String file, int line) {
        this.text = text;
        this.file = file;
        this.line = line;
    }

    /** The tokens of a translation unit. The last is {@link Token.Kind#END}. */
    public static List<Token> tokens(String text) {
        return new Lexer(text, "", 1).run();
    }

    /** The tokens of a pragma that follow its {@code #}. Offsets count from the {@code #}. */
    static List<Token> inside(Token pragma) {
        Lexer lexer = new Lexer(pragma.text(), pragma.file(), pragma.line());
        lexer.at = 1;
        return lexer.run();
    }

    /** The tokens of some lines of a source file, the first of which has the number {@code line}. */
    static List<Token> ofSource(String lines, String file, int line) {
        return new Lexer(lines.replace('#', ' ').replace('"', ' '), file, line).run();
    }

    static boolean isWordPart(char c) {
        return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || isDigit(c) || c == '_' || c == '$' || c >= 0x80;
    }

    private static boolean isDigit(char c) {
        return c >= '0' && c <= '9';
    }

    private List<Token> run() {
        while (at < text.length()) {
            char c = text.charAt(at);
            if (c == '\n') {
                line++;
                lineStart = ++at;
            } else if (c <= ' ') {
                at++;
            } else if (text.startsWith(NO_BREAK_SPACE, at)) {
                at += NO_BREAK_SPACE.length();
            } else if (c == '#' && at == lineStart) {
                hashLine();
            } else if (isDigit(c)) {
                add(Token.Kind.LITERAL, numberEnd());
            } else if (isWordPart(c)) {
                word();
            } else if (c == '"' || c == '\'') {
                add(Token.Kind.LITERAL, quotedEnd(at));
            } else {
                add(Token.Kind.PUNCTUATION, at + punctuationLength());
            }
        }
        add(Token.Kind.END, at);
        return tokens;
    }

    private void add(Token.Kind kind, int end) {
        tokens.add(new Token(kind, text.substring(at, end), at, file, line, at - lineStart + 1));
        at = end;
    }

    private char charAt(int index) {
        return index < text.length() ? text.charAt(index) : '\n';
    }

    private void hashLine() {
        int newline = text.indexOf('\n', at);
        int end = newline < 0 ? text.length() : newline;
        if (text.startsWith("#pragma", at)) {
            add(Token.Kind.PRAGMA, end);
            return;
        }
        int quote = text.indexOf('"', at, end);
        if (isDigit(charAt(at + 2)) && quote > 0) {
            line = Integer.parseUnsignedInt(text, at + 2, quote - 1, 10) - 1;
            file = unescape(quote + 1, quotedEnd(quote) - 1);
        }
        at = end;
    }

    /** clang writes the bytes of a file name that are not printable ASCII as three octal digits. */
    private String unescape(int start, int end) {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        int next = start;
        while (next < end) {
            char c = text.charAt(next++);
            if (c != '\\') {
                bytes.write(c);
            } else if (isDigit(charAt(next))) {
                bytes.write(Integer.parseInt(text, next, next + 3, 8));
                next += 3;
            } else {
                char escaped = text.charAt(next++);
                bytes.write(escaped == 't' ? '\t' : escaped == 'n' ? '\n' : escaped);
            }
        }
        return bytes.toString(StandardCharsets.UTF_8);
    }

    private int numberEnd() {
        int end = at;
        while (isWordPart(charAt(end))
                || charAt(end) == '.'
                || (charAt(end) == '\'' && isWordPart(charAt(end + 1)))
                || ((charAt(end) == '+' || charAt(end) == '-') && "eEpP".indexOf(charAt(end - 1)) >= 0)) {
            end++;
        }
        return end;
    }

    private void word() {
        int end = at;
        while (isWordPart(charAt(end)) && !text.startsWith(NO_BREAK_SPACE, end)) {
            end++;
        }
        int rawEnd = charAt(end) == '"' && RAW_PREFIXES.contains(text.substring(at, end)) ? rawStringEnd(end) : -1;
        if (rawEnd < 0) {
            add(Token.Kind.WORD, end);
            return;
        }
        int start = at;
        add(Token.Kind.LITERAL, rawEnd);
        for (int i = start; i < rawEnd; i++) {
            if (text.charAt(i) == '\n') {
                line++;
                lineStart = i + 1;
            }
        }
    }

    private int rawStringEnd(int quote) {
        int open = text.indexOf('(', quote);
        if (open < 0) {
            return -1;
        }
        String closer = ")" + text.substring(quote + 1, open) + '"';
        int close = text.indexOf(closer, open);
        return close < 0 ? -1 : close + closer.length();
    }

    /** A literal that is never closed ends with its line, and clang reports it. */
    private int quotedEnd(int quote) {
        int end = quote + 1;
        while (charAt(end) != text.charAt(quote) && charAt(end) != '\n') {
            end += charAt(end) == '\\' && charAt(end + 1) != '\n' ? 2 : 1;
        }
        return charAt(end) == '\n' ? end : end + 1;
    }

    private int punctuationLength() {
        if ("<>=:+-&|".indexOf(charAt(at + 1)) >= 0) {
            for (String candidate : LONG_PUNCTUATION) {
                if (text.startsWith(candidate, at)) {
                    return candidate.length();
                }
            }
        }
        return 1;
    }
}
