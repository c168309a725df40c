package org.accrun.frontend.llvm;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** A place in one instruction, or in one line of other IR. Every method skips the blanks before what it reads. */
final class Cursor {
    private static final Set<String> WITH_OPERAND = Set.of("align", "section", "partition", "gc");

    private final String text;
    private int at;

    Cursor(String text) {
        this.text = text;
    }

    String text() {
        return text;
    }

    /** The next character, or 0 at the end. */
    char peek() {
        while (at < text.length() && text.charAt(at) <= ' ') {
            at++;
        }
        return at < text.length() ? text.charAt(at) : 0;
    }

    /** Where the next thing to read begins. */
    int position() {
        peek();
        return at;
    }

    /** Where the last thing that was read ends. */
    int end() {
        int end = at;
        while (end > 0 && text.charAt(end - 1) <= ' ') {
            end--;
        }
        return end;
    }

    /** What has been read from a position on. */
    String since(int start) {
        return text.substring(start, Math.max(start, end()));
    }

    boolean sees(String prefix) {
        peek();
        return text.startsWith(prefix, at);
    }

    boolean accept(String prefix) {
        boolean found = sees(prefix);
        if (found) {
            at += prefix.length();
        }
        return found;
    }

    void expect(String prefix) {
        if (!accept(prefix)) {
            throw unreadable();
        }
    }

    UnreadableIr unreadable() {
        return new UnreadableIr(text, at);
    }

    /** The next keyword or number, or nothing, without moving past it. */
    String peekWord() {
        peek();
        int end = at;
        while (end < text.length() && (Names.isPart(text.charAt(end)) || text.charAt(end) == '+')) {
            end++;
        }
        return text.substring(at, end);
    }

    String word() {
        String word = peekWord();
        if (word.isEmpty()) {
            throw unreadable();
        }
        at += word.length();
        return word;
    }

    long number() {
        return Long.parseLong(word());
    }

    /** A name with its sigil, as it is spelled. */
    String name() {
        peek();
        int start = at;
        at = Names.end(text, at + 1);
        return text.substring(start, at);
    }

    /** A keyword with its operand, if it has one. */
    String keyword() {
        int start = position();
        if (sees("#")) {
            name();
        } else if (sees("\"")) {
            quoted();
        } else if (WITH_OPERAND.contains(word()) && !sees("(")) {
            operand();
        }
        if (text.startsWith("=", at) && accept("=")) {
            operand();
        } else if (text.startsWith("(", at) && accept("(")) {
            items(")");
        }
        return since(start);
    }

    private void operand() {
        if (sees("\"")) {
            quoted();
        } else {
            word();
        }
    }

    /** The keywords up to one of {@code ends}, or up to something else. */
    Keywords keywords(Set<String> ends) {
        List<String> words = new ArrayList<>();
        while ((Character.isLetter(peek()) || sees("#") || sees("\"")) && !ends.contains(peekWord())) {
            words.add(keyword());
        }
        return words.isEmpty() ? Keywords.NONE : new Keywords(words);
    }

    void quoted() {
        at = Names.end(text, position());
    }

    /** All up to the next comma or closing bracket that is not nested or quoted. */
    String item() {
        peek();
        int start = at;
        int depth = 0;
        for (; at < text.length(); at++) {
            char c = text.charAt(at);
            if (c == '"') {
                at = text.indexOf('"', at + 1);
            } else if ("([{".indexOf(c) >= 0) {
                depth++;
            } else if (")]}".indexOf(c) >= 0 ? depth-- == 0 : c == ',' && depth == 0) {
                break;
            }
        }
        return text.substring(start, at);
    }

    /** The items of a list whose opening bracket has been read. */
    List<String> items(String close) {
        List<String> items = new ArrayList<>();
        while (!accept(close)) {
            items.add(item());
            if (!accept(",") && !sees(close)) {
                throw unreadable();
            }
        }
        return items;
    }
}
