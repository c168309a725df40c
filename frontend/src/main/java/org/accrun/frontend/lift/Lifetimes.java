package org.accrun.frontend.lift;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.accrun.frontend.llvm.Instruction;
import org.accrun.frontend.llvm.LlvmFunction;
import org.accrun.frontend.llvm.LlvmModule;
import org.accrun.frontend.llvm.LlvmType;
import org.accrun.frontend.llvm.Names;

/**
 * Marks where each local variable of an unoptimised function comes to life: at its declaration, or for a temporary at
 * its first use. That is where it is allocated, if it stays in memory, and so what makes it private to an iteration.
 */
final class Lifetimes {
    static final String START = "llvm.lifetime.start.p0";

    /** LLVM splits a store of an aggregate into one for each element, so large ones are left alone. */
    private static final long MOST_BYTES_TO_CLEAR = 128;

    private Lifetimes() {}

    static String declaration(LlvmModule module) {
        return module.function("@" + START).isPresent() ? "" : "declare void @" + START + "(i64, ptr)\n";
    }

    static List<String> mark(LlvmModule module, LlvmFunction function) {
        if (!function.subprogram().exists()) {
            return function.lines();
        }
        Map<String, LlvmType> unborn = new HashMap<>();
        List<String> lines = new ArrayList<>();
        for (String line : function.lines()) {
            boolean declaration = LlvmFunction.isDebugRecord(line);
            if (line.contains(" = phi ") || !(declaration || LlvmFunction.isInstruction(line))) {
                Names.mentions(line, '%').forEach(mention -> unborn.remove(mention.name()));
            }
            for (Names.Mention mention : Names.mentions(line, '%')) {
                LlvmType type = unborn.remove(mention.name());
                if (type != null) {
                    lines.add("  call void @" + START + "(i64 -1, ptr " + mention.name() + ")");
                    if (declaration && type.bytes() <= MOST_BYTES_TO_CLEAR) {
                        // Or else a variable that is not always assigned would seem to flow from one iteration to the
                        // next.
                        lines.add("  store " + type + " undef, ptr " + mention.name());
                    }
                }
            }
            if (line.contains(" = alloca ")) {
                Instruction alloca = module.instruction(line);
                if (alloca.is("alloca") && alloca.operands().isEmpty()) {
                    unborn.put(alloca.result(), alloca.subject());
                }
            }
            lines.add(line);
        }
        return lines;
    }
}
