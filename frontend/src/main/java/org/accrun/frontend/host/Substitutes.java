package org.accrun.frontend.host;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.accrun.frontend.llvm.LlvmFunction;
import org.accrun.frontend.llvm.LlvmModule;
import org.accrun.frontend.llvm.LlvmType;
import org.accrun.frontend.llvm.Names;

/**
 * Points host code at accrun's host library: for the intrinsics and atomic operations that Sulong lacks, and for the
 * allocators, whose work the runtime must hear of. The library's names say what it stands in for.
 */
public final class Substitutes {
    private static final Pattern ATOMIC = Pattern.compile(
            "  (\\S+) = atomicrmw (?:volatile )?(\\w+) (ptr .*), (\\w+) (\\S+)(?: syncscope\\S+)? \\w+, align \\d+(, !dbg !\\d+)?.*");

    private static final String FREXP = "@llvm.frexp.f";

    /** How the names of the stream library's functions begin. */
    public static final String READ = "@__accrun_read_";

    private static final Pattern READS_REAL =
            Pattern.compile("@_ZNSt3__113basic_istreamIcNS_11char_traitsIcEEErsER[fde]");

    private final LlvmModule library;
    private final Map<String, String> renamed = new HashMap<>();
    private final Set<String> declarations = new TreeSet<>();

    private Substitutes(LlvmModule library) {
        this.library = library;
    }

    public static String apply(LlvmModule module, LlvmModule library, boolean trackAllocations) {
        Substitutes substitutes = new Substitutes(library);
        for (LlvmFunction function : module.functions()) {
            String name = function.name();
            String substitute = "@__accrun_" + (name.startsWith("@llvm.") ? "" : "tracked_")
                    + name.substring(1).replace('.', '_');
            boolean wanted = !function.isDefined() && (trackAllocations || name.startsWith("@llvm."));
            if (name.startsWith(FREXP) || IntegerIntrinsics.defines(name) || (wanted && library.defines(substitute))) {
                substitutes.renamed.put(name, substitute);
            } else if (!function.isDefined() && READS_REAL.matcher(name).matches()) {
                substitutes.renamed.put(name, READ + name.charAt(name.length() - 1));
            }
        }
        String text = module.print(
                function -> repairCalls(substitutes.rewrite(function), module),
                (_, line) -> Names.replace(line, substitutes.renamed));
        return text + String.join("\n", substitutes.declarations) + "\n";
    }

    private static List<String> repairCalls(List<String> function, LlvmModule module) {
        List<String> lines = new ArrayList<>();
        for (String line : function) {
            lines.addAll(UndeclaredCalls.rewrite(StackPadding.insert(line, module), "%.whole" + lines.size(), module));
        }
        return lines;
    }

    /** C cannot return this pair as the intrinsic does, so the library gives the exponent through a pointer. */
    private static List<String> frexp(LlvmFunction intrinsic, String name) {
        LlvmType pair = intrinsic.signature().result();
        LlvmType real = pair.member(0);
        String inLibrary = name.replace("_llvm", "").replace("_i32", "");
        return List.of(
                "declare " + real + " " + inLibrary + "(" + real + ", ptr)",
                "define internal " + pair + " " + name + "(" + real + " %x) {",
                "  %address = alloca i32",
                "  %fraction = call " + real + " " + inLibrary + "(" + real + " %x, ptr %address)",
                "  %exponent = load i32, ptr %address",
                "  %half = insertvalue " + pair + " undef, " + real + " %fraction, 0",
                "  %both = insertvalue " + pair + " %half, i32 %exponent, 1",
                "  ret " + pair + " %both",
                "}");
    }

    private List<String> rewrite(LlvmFunction function) {
        if (IntegerIntrinsics.defines(function.name())) {
            return IntegerIntrinsics.definition(function, Objects.requireNonNull(renamed.get(function.name())));
        }
        if (function.name().startsWith(FREXP)) {
            return frexp(function, Objects.requireNonNull(renamed.get(function.name())));
        }
        if (renamed.containsKey(function.name())) {
            // Only an intrinsic may have this attribute.
            return List.of(Names.replace(function.lines().getFirst(), renamed).replace(" immarg", ""));
        }
        List<String> lines = new ArrayList<>();
        for (String line : SulongFaults.avoid(function.lines())) {
            String substituted = Names.replace(line.contains(" = atomicrmw ") ? rewriteAtomic(line) : line, renamed);
            lines.addAll(WideConversions.rewrite(substituted, "%.converted" + lines.size(), declarations));
        }
        return lines;
    }

    private String rewriteAtomic(String line) {
        Matcher atomic = ATOMIC.matcher(line);
        if (!atomic.matches()) {
            return line;
        }
        String type = atomic.group(4);
        String function = "@__accrun_atomic_" + atomic.group(2) + "_" + type;
        if (!library.defines(function)) {
            return line;
        }
        declarations.add("declare " + type + " " + function + "(ptr, " + type + ")");
        return "  " + atomic.group(1) + " = call " + type + " " + function + "(" + atomic.group(3) + ", " + type + " "
                + atomic.group(5) + ")" + Objects.requireNonNullElse(atomic.group(6), "");
    }
}
