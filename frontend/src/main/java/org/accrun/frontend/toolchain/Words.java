package org.accrun.frontend.toolchain;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;

/** A command line as text, the way GCC reads a response file: blanks part the words, but for quotes and backslashes. */
public final class Words {
    private Words() {}

    public static List<String> split(String text) {
        List<String> words = new ArrayList<>();
        StringBuilder word = new StringBuilder();
        boolean begun = false;
        char quote = 0;
        for (int at = text.startsWith("\uFEFF") ? 1 : 0; at < text.length(); at++) {
            char c = text.charAt(at);
            boolean parts = quote == 0 && Character.isWhitespace(c);
            if (parts && begun) {
                words.add(word.toString());
                word.setLength(0);
            } else if (c == '\\' && at + 1 < text.length()) {
                word.append(text.charAt(++at));
            } else if (quote == 0 ? c == '"' || c == '\'' : c == quote) {
                quote = quote == 0 ? c : 0;
            } else if (!parts) {
                word.append(c);
            }
            begun = !parts;
        }
        if (begun) {
            words.add(word.toString());
        }
        return words;
    }

    public static String join(List<String> words) {
        return words.stream()
                .map(word -> '"' + word.replace("\\", "\\\\").replace("\"", "\\\"") + '"')
                .collect(Collectors.joining(" "));
    }
}
