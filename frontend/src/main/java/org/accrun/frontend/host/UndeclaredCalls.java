package org.accrun.frontend.host;

import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.accrun.frontend.llvm.LlvmModule;
import org.accrun.frontend.llvm.Names;

/**
 * Old C calls a function without its header, and so takes the result for an {@code int}. A native function then loses its
 * upper half, but those that accrun defines in Java give Sulong a value of the wrong type. Such a call asks for the right one.
 */
final class UndeclaredCalls {
    private static final String LONG = "time|clock|times|random|lrand48|acc_get_property";
    private static final String POINTER = "signal|acc_(?:malloc|deviceptr|hostptr|p?copyin|p?create|present_or_\\w+)";
    private static final Pattern CALL = Pattern.compile(
            "  (\\S+) = (?:\\w+ )?call i32( \\(.*?\\.\\.\\.\\) @(?:(" + LONG + ")|" + POINTER + ")\\(.*)");

    private UndeclaredCalls() {}

    static List<String> rewrite(String line, String temporary, LlvmModule module) {
        Matcher call = CALL.matcher(line);
        if (!line.contains("...) @") || !call.matches()) {
            return List.of(line);
        }
        if (module.defines(Names.mentions(line, '@').getFirst().name())) {
            return List.of(line);
        }
        String type = call.group(3) == null ? "ptr" : "i64";
        String narrowing = call.group(3) == null ? "ptrtoint" : "trunc";
        return List.of(
                "  " + temporary + " = call " + type + call.group(2),
                "  " + call.group(1) + " = " + narrowing + " " + type + " " + temporary + " to i32");
    }
}
