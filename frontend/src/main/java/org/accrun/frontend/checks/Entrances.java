package org.accrun.frontend.checks;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.accrun.frontend.llvm.BasicBlock;
import org.accrun.frontend.llvm.LlvmCode;
import org.accrun.frontend.llvm.LlvmFunction;
import org.accrun.frontend.llvm.LlvmType;
import org.accrun.frontend.llvm.Parameter;
import org.accrun.frontend.llvm.Value;

/**
 * Has a native function tell the runtime when its thread comes in from code without checks, and when it goes back, by a return
 * or by an exception. A thread that is inside already pays for one test.
 */
final class Entrances {
    private static final String REST = "%.entered";

    /** The functions that make a call from outside, by their text. Functions of one type share one. */
    private final Map<String, String> wrappers = new LinkedHashMap<>();

    /** A function with an unusual convention gets no entrance, and so keeps no data. */
    LlvmFunction add(LlvmFunction function, String unlikely) {
        boolean main = function.name().equals("@main");
        if (!main
                && (function.signature().variadic()
                        || function.keywords().words().stream().anyMatch(word -> word.endsWith("cc")))) {
            return function;
        }
        BasicBlock entry = function.blocks().getFirst();
        int start = Body.start(entry);
        return function.rewrite(
                "%.entrance",
                (instruction, code) -> {
                    if (code.blocks().size() == 1
                            && code.current().instructions().size() == start) {
                        if (main) {
                            code.add("call void @__accrun_enter_main()");
                        } else {
                            addTest(function, code, unlikely);
                        }
                    }
                    code.add(
                            !main && instruction.is("phi")
                                    ? instruction.mapLabels(source -> source.equals(entry.label()) ? REST : source)
                                    : instruction);
                });
    }

    private void addTest(LlvmFunction function, LlvmCode code, String unlikely) {
        String outside = code.let("icmp eq i8 " + code.let("load i8, ptr @__accrun_inside, align 1") + ", 0");
        code.add("br i1 " + outside + ", label %.enter, label " + REST + unlikely);
        code.begin("%.enter");
        String arguments =
                function.signature().parameters().stream().map(p -> p + ", ").collect(Collectors.joining());
        code.add(named(
                function,
                "call " + result(function) + " " + wrapper(function) + "(" + arguments + "ptr " + function.name()
                        + ")"));
        code.add(returning(function));
        code.begin(REST);
    }

    private static String result(LlvmFunction function) {
        return function.keywords().only("signext", "zeroext").toString()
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
        for (Parameter parameter : function.signature().parameters()) {
            parameters.add(parameter
                    .with(new Value.Local(parameter.value().type(), "%p" + parameters.size()))
                    .toString());
        }
        String list = String.join(", ", parameters);
        String text = "define internal %s @(%s) %spersonality ptr @__gcc_personality_v0 {\n"
                        .formatted(
                                result(function),
                                list + (list.isEmpty() ? "" : ", ") + "ptr %callee",
                                function.header().attributes().groups())
                + "  call void @__accrun_enter()\n  "
                + named(
                        function,
                        "invoke " + result(function) + " %callee(" + list + ") to label %returned unwind label %thrown")
                + "\nreturned:\n  call void @__accrun_leave()\n  " + returning(function)
                + "\nthrown:\n  %exception = landingpad {ptr, i32} cleanup\n  call void @__accrun_leave()\n  resume {ptr, i32} %exception\n}\n";
        return wrappers.computeIfAbsent(text, _ -> "@__accrun_from_outside." + wrappers.size());
    }

    String definitions() {
        StringBuilder text = new StringBuilder("""
            @__accrun_inside = external thread_local(initialexec) global i8
            declare void @__accrun_enter_main() nounwind
            declare void @__accrun_enter() nounwind
            declare void @__accrun_leave() nounwind
            declare i32 @__gcc_personality_v0(...)
            """);
        wrappers.forEach((definition, name) -> text.append(definition.replace(" @(", " " + name + "(")));
        return text.toString();
    }
}
