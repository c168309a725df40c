package org.accrun.frontend.llvm;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** The text of a call of a function with variable arguments, cut around each argument. */
public record VariadicCall(String head, List<String> arguments, String tail) {
    private static final String TYPE_END = "...) ";

    /** Null for any other line. */
    public static @Nullable VariadicCall of(String line) {
        int callee = line.indexOf(TYPE_END) + TYPE_END.length();
        if (callee < TYPE_END.length() || !(line.startsWith("@", callee) || line.startsWith("%", callee))) {
            return null;
        }
        int first = Names.end(line, callee + 1) + 1;
        List<String> arguments = new Cursor(line.substring(first)).items(")");
        int end = first + String.join(", ", arguments).length();
        return new VariadicCall(line.substring(0, first), arguments, line.substring(end));
    }

    /** How many parameters the function declares. */
    public int named() {
        return head.substring(head.lastIndexOf('(', head.indexOf(TYPE_END)), head.indexOf(TYPE_END))
                        .split(",", -1)
                        .length
                - 1;
    }

    public String with(List<String> others) {
        return head + String.join(", ", others) + tail;
    }
}
