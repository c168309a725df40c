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
    record Mention(String name, int start, boolean called) {
        int end() {
            return start + name.length();
        }
    }

    /** The names with one of these sigils in a line, in order. */
    static List<Mention> mentions(String line, String sigils) {
        if (line.indexOf(sigils.charAt(0)) < 0 && line.indexOf(sigils.charAt(sigils.length() - 1)) < 0) {
            return List.of();
        }
        List<Mention> found = new ArrayList<>();
        int at = 0;
        while (at < line.length() && line.charAt(at) != ';') {
            char c = line.charAt(at);
            boolean named = c == '@' || c == '%' || c == '$';
            int next = named ? end(line, at + 1) : Math.max(at + 1, end(line, at));
            if (named && sigils.indexOf(c) >= 0) {
                found.add(new Mention(line.substring(at, next), at, line.startsWith("(", next)));
            }
            at = next;
        }
        return found;
    }

    static List<Reference> references(String text) {
        List<Mention> mentions = mentions(text, "@");
        return mentions.isEmpty()
                ? List.of()
                : mentions.stream()
                        .map(mention -> new Reference(mention.name(), mention.called()))
                        .toList();
    }

    /** The reference to the metadata that a line has attached under this name, or empty. */
    static String attached(String line, String name) {
        String key = " !" + name + " !";
        int start = line.lastIndexOf(key) + key.length() - 1;
        return start < key.length() - 1 ? "" : line.substring(start, end(line, start + 1));
    }

    /** The alignment that a line states last, or 0. */
    static long alignment(String line) {
        String key = ", align ";
        int start = line.lastIndexOf(key) + key.length();
        return start < key.length() ? 0 : Long.parseLong(line, start, end(line, start), 10);
    }

    /** Any text as a string or a quoted name. */
    public static String quote(String text) {
        StringBuilder quoted = new StringBuilder("\"");
        for (byte b : text.getBytes(StandardCharsets.UTF_8)) {
            quoted.append(b < ' ' || b == '"' || b == '\\' ? "\\%02X".formatted(b) : Character.toString(b));
        }
        return quoted.append('"').toString();
    }

    /** The line with each name of a symbol or a comdat that is a key replaced by its value. */
    static String replace(String line, Map<String, String> replacements) {
        String result = line;
        for (Mention mention : mentions(line, "@$").reversed()) {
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
