package org.accrun.frontend.host;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.accrun.frontend.llvm.LlvmFunction;
import org.accrun.frontend.llvm.Names;

/** Has one function compute the addresses of some globals on entry, where it used them as constants. */
final class ComputedAddresses {
    private final Set<String> moved;
    private final String prefix;
    private final UnaryOperator<String> address;

    /** The instructions that the function begins with, each with the name of its result. */
    private final Map<String, String> hoisted = new LinkedHashMap<>();

    /** {@code address} gives the instruction for a global, and {@code prefix} begins the names of the results. */
    ComputedAddresses(Set<String> moved, String prefix, UnaryOperator<String> address) {
        this.moved = moved;
        this.prefix = prefix;
        this.address = address;
    }

    List<String> rewrite(LlvmFunction function) {
        List<String> lines = new ArrayList<>(function.lines());
        for (int i = 1; i < lines.size(); i++) {
            lines.set(i, rewrite(lines.get(i)));
        }
        if (!hoisted.isEmpty()) {
            lines.addAll(
                    LlvmFunction.isLabel(lines.get(1)) ? 2 : 1,
                    hoisted.entrySet().stream()
                            .map(entry -> "  " + entry.getValue() + " = " + entry.getKey())
                            .toList());
        }
        return lines;
    }

    private String rewrite(String original) {
        String line = original;
        while (true) {
            Optional<Names.Mention> next = Names.mentions(line, '@').stream()
                    .filter(mention -> moved.contains(mention.name()))
                    .findFirst();
            if (next.isEmpty()) {
                return hoistExpressions(line);
            }
            line = line.substring(0, next.get().start())
                    + hoist(address.apply(next.get().name()))
                    + line.substring(next.get().end());
        }
    }

    /**
     * Makes an instruction of each constant expression that now holds a loaded address, innermost first. Such an
     * expression is the only thing that is spelled with a blank before its parenthesis and holds a value.
     */
    private String hoistExpressions(String original) {
        String line = original;
        for (int open = line.lastIndexOf(" ("); open >= 0; open = line.lastIndexOf(" (", open - 1)) {
            int close = closing(line, open + 1);
            String operands = line.substring(open + 2, close);
            if (operands.contains(prefix)) {
                int start = startOfOperator(line, open);
                String operator = line.substring(start, open);
                boolean binary = Stream.of("add", "sub", "mul", "xor", "shl").anyMatch(operator::startsWith);
                String instruction = operator + " " + (binary ? operands.replaceFirst(", i\\d+ ", ", ") : operands);
                line = line.substring(0, start) + hoist(instruction) + line.substring(close + 1);
                open = start;
            }
        }
        return line;
    }

    private static int closing(String line, int open) {
        int depth = 0;
        int at = open;
        do {
            char c = line.charAt(at++);
            depth += c == '(' ? 1 : c == ')' ? -1 : 0;
        } while (depth > 0 && at < line.length());
        return at - 1;
    }

    private static int startOfOperator(String line, int end) {
        int start = line.lastIndexOf(' ', end - 1) + 1;
        boolean flag = Set.of("inbounds", "nuw", "nsw", "nusw").contains(line.substring(start, end));
        return flag ? startOfOperator(line, start - 1) : start;
    }

    private String hoist(String instruction) {
        return hoisted.computeIfAbsent(instruction, _ -> prefix + hoisted.size());
    }
}
