package org.accrun.frontend.rewrite;

import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.TreeMap;
import org.accrun.frontend.directive.Token;
import org.jspecify.annotations.Nullable;

/** Changes to the text, each at a token. Constructs are rewritten outermost first. */
final class Edits {
    /** What ends the constructs that end at the token comes before what starts those that follow it. */
    private static final class Edit {
        private @Nullable String replacement;
        private final StringBuilder closers = new StringBuilder();
        private final StringBuilder openers = new StringBuilder();
    }

    private final Tokens tokens;
    private final NavigableMap<Integer, Edit> edits = new TreeMap<>();

    Edits(Tokens tokens) {
        this.tokens = tokens;
    }

    void replace(int token, String text) {
        at(token).replacement = text;
    }

    boolean isReplaced(int token) {
        Edit edit = edits.get(token);
        return edit != null && edit.replacement != null;
    }

    void insertAfter(int token, String text) {
        at(token).openers.append(' ').append(text);
    }

    /** Surrounds the tokens that follow {@code previous}, up to and including {@code last}. */
    void surround(int previous, int last, String opener, String closer) {
        insertAfter(previous, opener);
        at(last).closers.insert(0, " " + closer);
    }

    /** Puts the tokens that follow {@code previous}, up to {@code last}, in a block that starts with {@code code}. */
    void enclose(int previous, int last, Code code) {
        if (!code.isEmpty()) {
            surround(previous, last, "{ " + code, "}");
        }
    }

    private Edit at(int token) {
        return edits.computeIfAbsent(token, _ -> new Edit());
    }

    String apply(String text) {
        StringBuilder out = new StringBuilder(text.length());
        int copied = 0;
        for (Map.Entry<Integer, Edit> entry : edits.entrySet()) {
            Token token = tokens.get(entry.getKey());
            Edit edit = entry.getValue();
            boolean pragma = token.kind() == Token.Kind.PRAGMA;
            String kept = pragma ? token.text() + "\n" : token.text();
            String changed = Objects.requireNonNullElse(edit.replacement, kept) + edit.closers + edit.openers;
            out.append(text, copied, token.offset()).append(changed);
            copied = token.end();
            boolean endsLine = copied == text.length() || text.charAt(copied) == '\n';
            if (changed.contains("\n") || (!endsLine && changed.length() != kept.length())) {
                out.append(Code.moveTo(token.line(), pragma ? 1 : token.column() + kept.length()));
            }
        }
        return out.append(text, copied, text.length()).toString();
    }
}
