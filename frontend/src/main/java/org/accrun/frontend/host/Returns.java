package org.accrun.frontend.host;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import org.accrun.frontend.llvm.Names;
import java.util.Set;
/**
 * Works round a fault in Sulong 25's bitcode reader, which takes {@code ret %v} for {@code ret void} when {@code %v} is
 * the first value defined after it. No pass may run afterwards.
 */
final class Returns {
    private Returns() {}

    /** The function, with a copy before each return of a value whose definition comes later in the text. */
    static List<String> afterDefinitions(List<String> function) {
        List<String> lines = new ArrayList<>();
        Set<String> defined = new HashSet<>();
        for (String line : function) {
            if (line.startsWith("define ")) {
                Names.mentions(line, '%').forEach(mention -> defined.add(mention.name()));
            } else if (line.startsWith("  %")) {
                defined.add(Names.mentions(line, '%').getFirst().name());
            }
            String operand = line.startsWith("  ret ") ? line.substring("  ret ".length()).split(", !", -1)[0] : "";
            int value = operand.lastIndexOf(" %") + 1;
            if (value > 0 && !operand.endsWith("}") && !defined.contains(operand.substring(value))) {
                String copy = "%.returned" + lines.size();
                lines.add("  " + copy + " = freeze " + operand);
                lines.add("  ret " + operand.substring(0, value) + copy);
            } else {
                lines.add(line);
            }
        }
        return lines;
    }
}
