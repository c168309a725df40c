package org.accrun.compiler.ir.text;

import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import org.accrun.compiler.diagnostic.Position;
import org.accrun.compiler.ir.Access;
import org.accrun.compiler.ir.Type;
import org.accrun.compiler.ir.Var;

/** Writes the small pieces of the text, all in ASCII: the counterpart of {@link Cursor} and {@link VariableReader}. */
final class TextWriter {
    /** Deeper lines are indented no further, which keeps the text's size linear. */
    private static final int MAX_INDENT = 32;

    private final StringBuilder text = new StringBuilder();
    private final Map<Integer, Spelling> spellings = new HashMap<>();
    private final Set<String> bareNames = new HashSet<>();
    private int nextId;
    private String file = "";

    private record Spelling(String text, Type type) {}

    void put(String piece) {
        text.append(piece);
    }

    void put(String before, long number) {
        text.append(before).append(number);
    }

    void put(String before, Enum<?> word) {
        text.append(before).append(Vocabulary.of(word));
    }

    void indent(int depth) {
        text.repeat(' ', 2 * Math.min(depth, MAX_INDENT));
    }

    void string(String before, String value) {
        text.append(before).append(quoted(value));
    }

    void name(String before, String name) {
        text.append(before).append(wordOrString(name));
    }

    private static String wordOrString(String name) {
        return Vocabulary.isWord(name) ? name : quoted(name);
    }

    private static String quoted(String value) {
        StringBuilder quoted = new StringBuilder("\"");
        for (int i = 0; i < value.length(); i++) {
            char c = value.charAt(i);
            if (c == '"' || c == '\\' || c == '\n') {
                quoted.append('\\').append(c == '\n' ? 'n' : c);
            } else if (c < ' ' || c > '~') {
                quoted.append("\\u").append(Integer.toHexString(0x10000 | c), 1, 5);
            } else {
                quoted.append(c);
            }
        }
        return quoted.append('"').toString();
    }

    /** Forgets the variables of the previous function. */
    void startFunction() {
        spellings.clear();
        bareNames.clear();
        nextId = 0;
    }

    void variable(Var variable) {
        Spelling known = spellings.get(variable.id());
        String spelling = known == null ? spell(variable) : known.text();
        text.append(spelling);
        if (known == null || known.type() != variable.type()) {
            put(":", variable.type());
            spellings.put(variable.id(), new Spelling(spelling, variable.type()));
            nextId = Math.max(nextId, variable.id() + 1);
        }
    }

    private String spell(Var variable) {
        String name = variable.name();
        if (name.isEmpty()) {
            return "$" + variable.id();
        }
        boolean bare = variable.id() == nextId
                && Vocabulary.isWord(name)
                && !Vocabulary.isReserved(name)
                && bareNames.add(name);
        return bare ? name : wordOrString(name) + "." + variable.id();
    }

    void position(Position position) {
        if (position.file().isEmpty()
                && position.line() == 0
                && position.column() == 0
                && position.inlinedAt() == null) {
            return;
        }
        text.append(' ');
        for (Position place = position; place != null; place = place.inlinedAt()) {
            text.append('@');
            if (!place.file().equals(file)) {
                file = place.file();
                text.append(quoted(file)).append(':');
            }
            text.append(place.line());
            if (place.column() != 0) {
                put(":", place.column());
            }
        }
    }

    void access(Access access) {
        position(access.position());
        if (!access.name().isEmpty() || access.elementBytes() != 0) {
            string(" ", access.name());
        }
        if (access.elementBytes() != 0) {
            put(" ", access.elementBytes());
        }
        if (access.structBytes() != 0) {
            put("/", access.structBytes());
        }
        put(access.packed() ? " packed" : "");
    }

    @Override
    public String toString() {
        return text.toString();
    }
}
