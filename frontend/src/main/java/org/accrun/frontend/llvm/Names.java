package org.accrun.frontend.llvm;

import java.io.ByteArrayOutputStream;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** The spelling of names and strings. A name is kept as it is spelled: with its sigil, and its quotes if it has any. */
public final class Names {
    private Names() {}

    /**
     * A name in a line.
     *
     * @param called an opening parenthesis follows it
     */
    public record Mention(String name, int start, boolean called) {
        public int end() {
            return start + name.length();
        }
    }

    /** The names with this sigil in a line, in order. */
    public static List<Mention> mentions(String line, char sigil) {
        if (line.indexOf(sigil) < 0) {
            return List.of();
        }
        List<Mention> found = new ArrayList<>();
        int at = 0;
        while (at < line.length() && line.charAt(at) != ';') {
            char c = line.charAt(at);
            int next = c == '"' ? end(line, at) : c == sigil ? end(line, at + 1) : at + 1;
            if (c == sigil) {
                found.add(new Mention(line.substring(at, next), at, line.startsWith("(", next)));
            }
            at = next;
        }
        return found;
    }

    /** The line with each global name that is a key replaced by its value. */
    public static String replace(String line, Map<String, String> replacements) {
        String result = line;
        for (Mention mention : mentions(line, '@').reversed()) {
            String replacement = replacements.get(mention.name());
            if (replacement != null) {
                result = result.substring(0, mention.start()) + replacement + result.substring(mention.end());
            }
        }
        return result;
    }

    /** The name without its sigil, quotes and escapes. */
    public static String plain(String name) {
        return name.endsWith("\"") ? unquote(name) : name.substring(1);
    }

    /** The text between the first quote and the one that ends {@code quoted}. */
    static String unquote(String quoted) {
        return new String(bytes(quoted), StandardCharsets.UTF_8);
    }

    static byte[] bytes(String quoted) {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        int at = quoted.indexOf('"') + 1;
        while (at < quoted.length() - 1) {
            char c = quoted.charAt(at);
            boolean hex = c == '\\' && quoted.charAt(at + 1) != '\\';
            bytes.write(hex ? Integer.parseInt(quoted, at + 1, at + 3, 16) : c);
            at += hex ? 3 : c == '\\' ? 2 : 1;
        }
        return bytes.toByteArray();
    }

    /** Where the bare or quoted name that begins at {@code start} ends. */
    static int end(String line, int start) {
        if (line.startsWith("\"", start)) {
            return line.indexOf('"', start + 1) + 1;
        }
        int at = start;
        while (at < line.length() && isPart(line.charAt(at))) {
            at++;
        }
        return at;
    }

    static boolean isPart(char c) {
        return Character.isLetterOrDigit(c) || c == '.' || c == '_' || c == '$' || c == '-';
    }
}
