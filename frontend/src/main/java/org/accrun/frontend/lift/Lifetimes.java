package org.accrun.frontend.lift;

import java.util.HashMap;
import java.util.Map;
import org.accrun.frontend.llvm.LlvmFunction;
import org.accrun.frontend.llvm.LlvmType;

/**
 * Marks where each local variable of an unoptimised function comes to life: at its declaration, or for a temporary at
 * its first use. That is where it is allocated, if it stays in memory, and so what makes it private to an iteration.
 */
final class Lifetimes {
    static final String START = "llvm.lifetime.start.p0";
    static final String DECLARATION = "declare void @" + START + "(i64, ptr)\n";

    /** LLVM splits a store of an aggregate into one for each element, so large ones are left alone. */
    private static final long MOST_BYTES_TO_CLEAR = 128;

    private Lifetimes() {}

    static LlvmFunction mark(LlvmFunction function) {
        if (!function.subprogram().exists()) {
            return function;
        }
        Map<String, LlvmType> unborn = new HashMap<>();
        return function.rewrite("", (instruction, code) -> {
            for (String local : instruction.locals()) {
                LlvmType type = unborn.remove(local);
                if (type != null && !instruction.leadsBlock()) {
                    code.add("call void @" + START + "(i64 -1, ptr " + local + ")");
                    if (instruction.isDebugRecord() && type.bytes() <= MOST_BYTES_TO_CLEAR) {
                        // Or else a variable that is not always assigned would seem to flow from one iteration to the
                        // next.
                        code.add("store " + type + " undef, ptr " + local);
                    }
                }
            }
            if (instruction.is("alloca") && instruction.operands().isEmpty()) {
                unborn.put(instruction.result(), instruction.subject());
            }
            code.add(instruction);
        });
    }
}
