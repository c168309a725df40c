package org.accrun.frontend.llvm;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Keywords or attributes in their order, each with its operand if it has one, as in {@code align 8} or {@code byval(i64)}. */
public record Keywords(List<String> words) {
    public static final Keywords NONE = new Keywords(List.of());

    public boolean has(String keyword) {
        for (String word : words) {
            if (is(word, keyword)) {
                return true;
            }
        }
        return false;
    }

    public boolean hasAny(String... keywords) {
        return Stream.of(keywords).anyMatch(this::has);
    }

    /** What follows a keyword, without parentheses; empty if either is absent. */
    public String operand(String keyword) {
        for (String word : words) {
            if (is(word, keyword) && word.length() > keyword.length()) {
                return word.substring(keyword.length() + 1, word.length() - (word.endsWith(")") ? 1 : 0));
            }
        }
        return "";
    }

    public Keywords with(String word) {
        return with(words.size(), word);
    }

    public Keywords with(int index, String word) {
        List<String> more = new ArrayList<>(words);
        more.add(index, word);
        return new Keywords(more);
    }

    public Keywords without(String... keywords) {
        return filtered(false, keywords);
    }

    public Keywords only(String... keywords) {
        return filtered(true, keywords);
    }

    /** Those that refer to a group of attributes, as {@code #3} does. */
    public Keywords groups() {
        return new Keywords(words.stream().filter(word -> word.startsWith("#")).toList());
    }

    private Keywords filtered(boolean wanted, String... keywords) {
        return new Keywords(words.stream()
                .filter(word -> Stream.of(keywords).anyMatch(keyword -> is(word, keyword)) == wanted)
                .toList());
    }

    private static boolean is(String word, String keyword) {
        return word.startsWith(keyword)
                && (word.length() == keyword.length() || !Names.isPart(word.charAt(keyword.length())));
    }

    /** Each with a blank behind it. */
    @Override
    public String toString() {
        return words.isEmpty() ? "" : String.join(" ", words) + " ";
    }
}
