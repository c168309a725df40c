package org.accrun.frontend.checks;

import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.accrun.frontend.llvm.LlvmFunction;
import org.accrun.frontend.llvm.LlvmModule;
import org.accrun.frontend.llvm.Names;

/**
 * Lets a native program tell its functions with checks from all others. Each that other files can reach has a mark before its
 * first instruction. An inline function gets a name of its own, or else the linker might choose another compiler's copy.
 */
final class OwnCode {
    /** It stands twice, because UBSan may put eight bytes of its own behind it. */
    private static final long MARK = 0x6e75_7263_6361_0bebL;

    private static final String SUFFIX = ".checked";
    private static final Pattern AFTER_PREFIX = Pattern.compile(" (prologue |personality |!|\\{$)");
    private static final Set<String> REPLACEABLE = Set.of("weak", "weak_odr", "linkonce", "linkonce_odr");

    private final LlvmModule module;
    private final Set<String> addressTaken;
    private final Map<String, String> renamed = new LinkedHashMap<>();

    OwnCode(LlvmModule module) {
        this.module = module;
        this.addressTaken = module.addressTaken();
        for (LlvmFunction function : module.functions()) {
            String name = function.name();
            if (function.keywords().contains("linkonce_odr")
                    && !addressTaken.contains(name)
                    && !function.lines().getFirst().contains(" comdat(")) {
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
                && !Collections.disjoint(module.function(function).orElseThrow().keywords(), REPLACEABLE);
    }

    /** Whether code without checks may call it. */
    boolean isReachable(LlvmFunction function) {
        return addressTaken.contains(function.name()) || !(function.isLocal() || renamed.containsKey(function.name()));
    }

    /** The lines of a defined function, with the mark and the new names. */
    List<String> apply(LlvmFunction function, List<String> lines) {
        List<String> result = new ArrayList<>(lines);
        if (!function.isLocal() || addressTaken.contains(function.name())) {
            String header = lines.getFirst();
            Matcher after = AFTER_PREFIX.matcher(header);
            int at = after.find(header.indexOf(function.name() + "(")
                            + function.name().length())
                    ? after.start()
                    : header.length();
            result.set(
                    0,
                    header.substring(0, at) + " prefix [2 x i64] [i64 " + MARK + ", i64 " + MARK + "]"
                            + header.substring(at));
        }
        result.replaceAll(line -> Names.replace(line, renamed));
        return result;
    }

    /** A file that uses a template without seeing its definition still finds the old name. */
    String oldNames() {
        StringBuilder text = new StringBuilder();
        renamed.forEach((name, own) -> {
            String visibility = module.function(name).orElseThrow().keywords().contains("hidden") ? "hidden " : "";
            text.append("$" + own.substring(1) + " = comdat any\n" + name + " = linkonce_odr " + visibility
                    + "alias void (), ptr " + own + "\n");
        });
        return text.toString();
    }
}
