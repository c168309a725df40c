package org.accrun.frontend.host;

import java.util.Set;
import java.util.regex.Pattern;
import org.accrun.frontend.llvm.Instruction;
import org.accrun.frontend.llvm.LlvmCode;
import org.accrun.frontend.llvm.LlvmModule;
import org.accrun.frontend.llvm.LlvmType;

/**
 * Old C calls a function without its header, and so takes the result for an {@code int}. A native function then loses its
 * upper half, but those that accrun defines in Java give Sulong a value of the wrong type. Such a call asks for the right one.
 */
final class UndeclaredCalls {
    private static final Set<String> LONG = Set.of("time", "clock", "times", "random", "lrand48", "acc_get_property");
    private static final Pattern POINTER =
            Pattern.compile("signal|acc_(malloc|deviceptr|hostptr|p?copyin|p?create|present_or_\\w+)");

    private UndeclaredCalls() {}

    static void rewrite(Instruction call, LlvmCode code, LlvmModule module) {
        boolean number = LONG.contains(call.callee());
        if (!(call.subject() instanceof LlvmType.Variadic)
                || !call.type().equals(new LlvmType.Int(Integer.SIZE))
                || !(number || POINTER.matcher(call.callee()).matches())
                || module.defines(call.operand(0).spelling())) {
            code.add(call);
            return;
        }
        Instruction whole = call.withResult(code.fresh())
                .returning(number ? new LlvmType.Int(Long.SIZE) : LlvmType.Primitive.POINTER);
        code.add(whole);
        code.replace(call, (number ? "trunc " : "ptrtoint ") + whole.value().typed() + " to i32");
    }
}
