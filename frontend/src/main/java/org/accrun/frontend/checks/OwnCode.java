package org.accrun.frontend.checks;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import org.accrun.frontend.llvm.Keywords;
import org.accrun.frontend.llvm.LlvmFunction;
import org.accrun.frontend.llvm.LlvmModule;

/**
 * Lets a native program tell its functions with checks from all others. Each that other files can reach has a mark before its
 * first instruction. An inline function gets a name of its own, or else the linker might choose another compiler's copy.
 */
final class OwnCode {
    /** It stands twice, because UBSan may put eight bytes of its own behind it. */
    private static final long MARK = 0x6e75_7263_6361_0bebL;

    private static final String SUFFIX = ".checked";

    private final LlvmModule module;
    private final Set<String> addressTaken;
    private final Map<String, String> renamed = new LinkedHashMap<>();

    OwnCode(LlvmModule module) {
        this.module = module;
        this.addressTaken = module.addressTaken();
        for (LlvmFunction function : module.functions()) {
            String name = function.name();
            if (function.keywords().has("linkonce_odr")
                    && !addressTaken.contains(name)
                    && function.header().placement().operand("comdat").isEmpty()) {
                renamed.put(
                        name,
                        name.endsWith("\"") ? name.substring(0, name.length() - 1) + SUFFIX + "\"" : name + SUFFIX);
            }
        }
    }

    static String lacksMark(String callee, CheckCode code) {
        return code.let("icmp ne i64 "
                + code.let("load i64, ptr " + code.let("getelementptr i8, ptr " + callee + ", i64 -16")
                        + ", align 1, !nosanitize !{}")
                + ", " + MARK);
    }

    /** Whether a call of this defined function may end up in another file's. */
    boolean mayBeReplaced(String function) {
        return !renamed.containsKey(function)
                && module.function(function)
                        .orElseThrow()
                        .keywords()
                        .hasAny("weak", "weak_odr", "linkonce", "linkonce_odr");
    }

    /** Whether code without checks may call it. */
    boolean isReachable(LlvmFunction function) {
        return addressTaken.contains(function.name()) || !(function.isLocal() || renamed.containsKey(function.name()));
    }

    /** A defined function with the mark and the new names. */
    LlvmFunction apply(LlvmFunction function) {
        boolean marked = !function.isLocal() || addressTaken.contains(function.name());
        return (marked
                        ? function.with(function.header().withPrefix("[2 x i64] [i64 " + MARK + ", i64 " + MARK + "]"))
                        : function)
                .renamed(renamed);
    }

    /** A file that uses a template without seeing its definition still finds the old name. */
    String oldNames() {
        StringBuilder text = new StringBuilder();
        renamed.forEach((name, own) -> {
            Keywords visibility = module.function(name).orElseThrow().keywords().only("hidden");
            text.append("$" + own.substring(1) + " = comdat any\n" + name + " = linkonce_odr " + visibility
                    + "alias void (), ptr " + own + "\n");
        });
        return text.toString();
    }
}
