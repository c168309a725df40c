package org.accrun.frontend.host;

import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import org.accrun.frontend.llvm.Instruction;
import org.accrun.frontend.llvm.LlvmCode;
import org.accrun.frontend.llvm.LlvmFunction;
import org.accrun.frontend.llvm.LlvmModule;
import org.accrun.frontend.llvm.LlvmType;

/**
 * Points host code at accrun's host library: for the intrinsics and atomic operations that Sulong lacks, and for the
 * allocators, whose work the runtime must hear of. The library's names say what it stands in for.
 */
public final class Substitutes {
    private static final String FREXP = "@llvm.frexp.f";

    /** How the names of the stream library's functions begin. */
    public static final String READ = "@__accrun_read_";

    private static final Pattern READS_REAL =
            Pattern.compile("@_ZNSt3__113basic_istreamIcNS_11char_traitsIcEEErsER[fde]");

    private final LlvmModule library;

    private final Set<String> declarations = new TreeSet<>();

    private Substitutes(LlvmModule library) {
        this.library = library;
    }

    public static LlvmModule apply(LlvmModule module, LlvmModule library, boolean trackAllocations) {
        Substitutes substitutes = new Substitutes(library);
        Map<String, String> renamed = new HashMap<>();
        for (LlvmFunction function : module.functions()) {
            String name = function.name();
            String substitute = "@__accrun_" + (name.startsWith("@llvm.") ? "" : "tracked_")
                    + name.substring(1).replace('.', '_');
            boolean wanted = !function.isDefined() && (trackAllocations || name.startsWith("@llvm."));
            if (IntegerIntrinsics.defines(name)) {
                substitutes.declarations.add(IntegerIntrinsics.definition(function, substitute));
            } else if (name.startsWith(FREXP)) {
                substitutes.declarations.add(frexp(function, substitute));
            } else if (!function.isDefined() && READS_REAL.matcher(name).matches()) {
                substitute = READ + name.charAt(name.length() - 1);
            } else if (!wanted || !library.defines(substitute)) {
                continue;
            }
            renamed.put(name, substitute);
        }
        return module.mapFunctions(function -> renamed.containsKey(function.name())
                        // Only an intrinsic may have this attribute.
                        ? function.with(function.header()
                                .mapParameters(p -> p.with(p.attributes().without("immarg"))))
                        : substitutes.rewrite(function, module))
                .renamed(renamed)
                .with(String.join("\n", substitutes.declarations));
    }

    /** C cannot return this pair as the intrinsic does, so the library gives the exponent through a pointer. */
    private static String frexp(LlvmFunction intrinsic, String name) {
        LlvmType pair = intrinsic.signature().result();
        LlvmType real = pair.member(0);
        String inLibrary = name.replace("_llvm", "").replace("_i32", "");
        return String.join(
                "\n",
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

    private LlvmFunction rewrite(LlvmFunction function, LlvmModule module) {
        return SulongFaults.avoid(function)
                .rewrite("%.atomic", this::rewriteAtomic)
                .rewrite("%.converted", (instruction, code) -> WideConversions.rewrite(instruction, code, declarations))
                .mapInstructions(StackPadding::insert)
                .rewrite("%.whole", (instruction, code) -> UndeclaredCalls.rewrite(instruction, code, module));
    }

    private void rewriteAtomic(Instruction atomic, LlvmCode code) {
        String function = atomic.is("atomicrmw")
                ? "@__accrun_atomic_" + atomic.modifiers().getLast() + "_" + atomic.type()
                : "";
        if (!library.defines(function)) {
            code.add(atomic);
            return;
        }
        declarations.add("declare " + atomic.type() + " " + function + "(ptr, " + atomic.type() + ")");
        code.replace(
                atomic,
                "call " + atomic.type() + " " + function + "("
                        + atomic.operand(0).typed() + ", " + atomic.operand(1).typed() + ")");
    }
}
