package org.accrun.frontend.checks;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.accrun.frontend.llvm.LlvmFunction;
import org.accrun.frontend.llvm.LlvmModule;
import org.accrun.frontend.llvm.LlvmType;
import org.accrun.frontend.llvm.Names;

/**
 * Has a native function tell the runtime when its thread comes in from code without checks, and when it goes back, by a return
 * or by an exception. A thread that is inside already pays for one test.
 */
final class Entrances {
    private static final String TEST = "%.inside";
    private static final String REST = ".entered";
    private static final Pattern ATTRIBUTES = Pattern.compile("\\)(?: (?:local_)?unnamed_addr)?( #\\d+)");

    /** The functions that make a call from outside, by their text. Functions of one type share one. */
    private final Map<String, String> wrappers = new LinkedHashMap<>();

    /** {@code lines} are the function's own, with its checks. One with an unusual convention gets no entrance, and so keeps no data. */
    List<String> add(LlvmFunction function, List<String> lines, String unlikely) {
        int at = 1;
        while (LlvmFunction.isLabel(lines.get(at)) || Body.isFixedAlloca(lines.get(at))) {
            at++;
        }
        List<String> result = new ArrayList<>(lines);
        if (function.name().equals("@main")) {
            result.add(at, "  call void @__accrun_enter_main()");
            return result;
        } else if (function.signature().variadic()
                || function.keywords().stream().anyMatch(word -> word.endsWith("cc"))) {
            return lines;
        }
        String entry = LlvmFunction.label(lines.get(1));
        result.replaceAll(
                line -> line.contains(" = phi ") ? line.replace(", " + entry + " ]", ", %" + REST + " ]") : line);
        List<String> arguments = new ArrayList<>(function.spelledParameters());
        arguments.add("ptr " + function.name());
        String call = "call " + result(function) + " " + wrapper(function) + "(" + String.join(", ", arguments) + ")";
        result.addAll(
                at,
                List.of(
                        "  " + TEST + " = load i8, ptr @__accrun_inside, align 1",
                        "  %.outside = icmp eq i8 " + TEST + ", 0",
                        "  br i1 %.outside, label %.enter, label %" + REST + unlikely,
                        ".enter:",
                        "  " + named(function, call),
                        "  " + returning(function),
                        REST + ":"));
        return result;
    }

    private static String result(LlvmFunction function) {
        return function.keywords().stream()
                        .filter(word -> word.equals("signext") || word.equals("zeroext"))
                        .map(word -> word + " ")
                        .collect(Collectors.joining())
                + function.signature().result();
    }

    private static String named(LlvmFunction function, String call) {
        return function.signature().result().equals(LlvmType.Primitive.VOID) ? call : "%.result = " + call;
    }

    private static String returning(LlvmFunction function) {
        LlvmType type = function.signature().result();
        return "ret " + type + (type.equals(LlvmType.Primitive.VOID) ? "" : " %.result");
    }

    /** It has the function's attributes, which decide how vectors are passed. */
    private String wrapper(LlvmFunction function) {
        List<String> parameters = new ArrayList<>();
        for (String spelled : function.spelledParameters()) {
            parameters.add(
                    spelled.substring(0, Names.mentions(spelled, '%').getLast().start()) + "%p" + parameters.size());
        }
        Matcher attributes = ATTRIBUTES.matcher(function.lines().getFirst());
        String list = String.join(", ", parameters);
        String text = "define internal %s @(%s)%s personality ptr @__gcc_personality_v0 {\n"
                        .formatted(
                                result(function),
                                list + (list.isEmpty() ? "" : ", ") + "ptr %callee",
                                attributes.find() ? attributes.group(1) : "")
                + "  call void @__accrun_enter()\n  "
                + named(
                        function,
                        "invoke " + result(function) + " %callee(" + list + ") to label %returned unwind label %thrown")
                + "\nreturned:\n  call void @__accrun_leave()\n  " + returning(function)
                + "\nthrown:\n  %exception = landingpad {ptr, i32} cleanup\n  call void @__accrun_leave()\n  resume {ptr, i32} %exception\n}\n";
        return wrappers.computeIfAbsent(text, _ -> "@__accrun_from_outside." + wrappers.size());
    }

    String definitions(LlvmModule module) {
        StringBuilder text = new StringBuilder("""
            @__accrun_inside = external thread_local(initialexec) global i8
            declare void @__accrun_enter_main() nounwind
            declare void @__accrun_enter() nounwind
            declare void @__accrun_leave() nounwind
            """);
        if (module.function("@__gcc_personality_v0").isEmpty()) {
            text.append("declare i32 @__gcc_personality_v0(...)\n");
        }
        wrappers.forEach((definition, name) -> text.append(definition.replace(" @(", " " + name + "(")));
        return text.toString();
    }
}
