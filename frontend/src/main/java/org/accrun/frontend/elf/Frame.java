package org.accrun.frontend.elf;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.accrun.frontend.llvm.LlvmFunction;
import org.accrun.frontend.llvm.LlvmType;
import org.accrun.frontend.llvm.Names;

/**
 * Both halves of a call between native code and bitcode. The caller's half puts the arguments in a struct, and the callee's
 * takes them out and leaves the result there. So LLVM alone deals with the calling convention, whatever the types.
 */
final class Frame {
    private static final Pattern NAME = Pattern.compile(" %(\"[^\"]*\"|[^ \"]+)$");

    private final LlvmFunction function;
    private final List<LlvmType> types;
    private final List<String> parameters = new ArrayList<>();
    private final boolean hasResult;
    private final String result;
    private final String struct;

    Frame(LlvmFunction function) {
        this.function = function;
        types = function.signature().types();
        hasResult = !types.getFirst().equals(LlvmType.Primitive.VOID);
        struct = types.stream()
                .map(type -> type.equals(LlvmType.Primitive.VOID) ? "i8" : type.toString())
                .collect(Collectors.joining(", ", "{", "}"));
        String header = function.lines().getFirst();
        Names.Mention name = Names.mentions(header, '@').getFirst();
        String before = header.substring(0, name.start());
        result = (before.contains(" signext ") ? "signext " : before.contains(" zeroext ") ? "zeroext " : "")
                + types.getFirst();
        int start = name.end() + 1;
        while (parameters.size() < types.size() - 1) {
            int end = endOfParameter(header, start);
            String parameter = header.substring(start, end).strip();
            parameters.add((function.isDefined() ? NAME.matcher(parameter).replaceFirst("") : parameter) + " %p"
                    + (parameters.size() + 1));
            start = end + 1;
        }
    }

    private static int endOfParameter(String header, int start) {
        int depth = 0;
        for (int at = start; ; at++) {
            char c = header.charAt(at);
            if (c == '"') {
                at = header.indexOf('"', at + 1);
            } else if (depth == 0 && (c == ',' || c == ')')) {
                return at;
            }
            depth += "([{".indexOf(c) >= 0 ? 1 : ")]}".indexOf(c) >= 0 ? -1 : 0;
        }
    }

    /** Whether Sulong cannot call it natively, as with a struct or a complex number by value. */
    boolean isBeyondSulong() {
        return !function.signature().variadic()
                && (types.stream().anyMatch(LlvmType::isAggregate)
                        || function.signature().parameters().stream().anyMatch(p -> p.copiedBytes() > 0));
    }

    /** Defines {@code name}, which fills a frame. {@code call} is an instruction that passes {@code %frame} on. */
    String callersHalf(String linkage, String name, String call) {
        StringBuilder text = new StringBuilder("define " + linkage + result + " " + name + list() + " uwtable {\n");
        text.append("  %frame = alloca " + struct + "\n");
        for (int i = 1; i < types.size(); i++) {
            text.append(field(i)).append("  store " + types.get(i) + " %p" + i + ", ptr %f" + i + "\n");
        }
        text.append("  " + call + "\n");
        return text
                + (hasResult
                        ? "  %r = load " + types.getFirst() + ", ptr %frame\n  ret " + types.getFirst() + " %r\n}\n"
                        : "  ret void\n}\n");
    }

    /** Defines {@code entry}, which takes the address of a frame and calls {@code callee}. */
    String calleesHalf(String linkage, String entry, String callee) {
        StringBuilder text = new StringBuilder("define " + linkage + "void " + entry + "(ptr %frame) {\n");
        for (int i = 1; i < types.size(); i++) {
            text.append(field(i)).append("  %p" + i + " = load " + types.get(i) + ", ptr %f" + i + "\n");
        }
        String call = "call " + result + " " + callee + list() + " noinline\n";
        return text
                + (hasResult ? "  %r = " + call + "  store " + types.getFirst() + " %r, ptr %frame\n" : "  " + call)
                + "  ret void\n}\n";
    }

    String declaration() {
        return "declare " + result + " " + function.name() + list();
    }

    private String list() {
        List<String> all = new ArrayList<>(parameters);
        if (function.signature().variadic()) {
            all.add("...");
        }
        return "(" + String.join(", ", all) + ")";
    }

    private String field(int index) {
        return "  %f" + index + " = getelementptr " + struct + ", ptr %frame, i32 0, i32 " + index + "\n";
    }
}
