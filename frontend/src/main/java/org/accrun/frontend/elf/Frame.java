package org.accrun.frontend.elf;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import org.accrun.frontend.llvm.LlvmFunction;
import org.accrun.frontend.llvm.LlvmType;
import org.accrun.frontend.llvm.Names;

/**
 * Both halves of a call from native code into bitcode. The native half puts the arguments in a struct, and the other half
 * takes them out and leaves the result there. So LLVM alone deals with the calling convention, whatever the types.
 */
final class Frame {
    /** It is the undefined symbol that another linker names when it is given accrun's objects. */
    static final String CALL = "__link_with_accrun_cc";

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
        // The other names with this sigil are those of types, which stand in brackets or begin a parameter.
        int start = name.end() + 1;
        for (Names.Mention local : Names.mentions(header, '%')) {
            String text = local.start() > start ? header.substring(start, local.start()) : "";
            if (text.endsWith(" ") && isClosed(text)) {
                parameters.add(text + "%p" + (parameters.size() + 1));
                start = local.end() + ", ".length();
            }
        }
    }

    private static boolean isClosed(String text) {
        return text.chars()
                        .map(c -> "([{".indexOf(c) >= 0 ? 1 : ")]}".indexOf(c) >= 0 ? -1 : 0)
                        .sum()
                == 0;
    }

    /** Defines {@code name} natively. {@code label} is a constant that spells it. */
    String nativeHalf(String linkage, String name, String label) {
        StringBuilder text = new StringBuilder("define " + linkage + result + " " + name + list() + " uwtable {\n");
        text.append("  %frame = alloca " + struct + "\n");
        for (int i = 1; i < types.size(); i++) {
            text.append(field(i)).append("  store " + types.get(i) + " %p" + i + ", ptr %f" + i + "\n");
        }
        text.append("  call void @" + CALL + "(ptr " + label + ", ptr %frame)\n");
        return text
                + (hasResult
                        ? "  %r = load " + types.getFirst() + ", ptr %frame\n  ret " + types.getFirst() + " %r\n}\n"
                        : "  ret void\n}\n");
    }

    /** Defines {@code entry}, which takes the address of a frame and calls {@code callee}. */
    String bitcodeHalf(String entry, String callee) {
        StringBuilder text = new StringBuilder("define void " + entry + "(i64 %address) {\n");
        text.append("  %frame = inttoptr i64 %address to ptr\n");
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
