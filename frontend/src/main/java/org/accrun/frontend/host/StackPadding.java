package org.accrun.frontend.host;

import java.util.ArrayList;
import java.util.List;
import org.accrun.frontend.llvm.Instruction;
import org.accrun.frontend.llvm.Keywords;
import org.accrun.frontend.llvm.LlvmType;
import org.accrun.frontend.llvm.Parameter;
import org.accrun.frontend.llvm.Value;

/**
 * Sulong lays variable arguments end to end, where {@code va_arg} looks for a {@code long double} at the next multiple of
 * 16 bytes. So a call fills each such gap with an argument, which a native callee takes for the gap too.
 */
final class StackPadding {
    private static final int INTEGER_REGISTERS = 6;
    private static final int REAL_REGISTERS = 8;

    private StackPadding() {}

    static Instruction insert(Instruction call) {
        List<Parameter> parameters = call.parameters();
        if (!(call.subject() instanceof LlvmType.Variadic(List<LlvmType> named))
                || parameters.stream().noneMatch(StackPadding::isAlignedWidely)) {
            return call;
        }
        List<Parameter> padded = new ArrayList<>();
        int integers = 0;
        int reals = 0;
        long stack = 0;
        Value copied = new Value.Zero(LlvmType.Primitive.POINTER);
        for (int i = 0; i < parameters.size(); i++) {
            LlvmType type = parameters.get(i).value().type();
            if (parameters.get(i).copiedBytes() > 0) {
                stack += Math.ceilDiv(parameters.get(i).copiedBytes(), 8) * 8;
                copied = parameters.get(i).value();
            } else if (type.equals(LlvmType.Primitive.LONG_DOUBLE)) {
                if (stack % 16 != 0 && i >= named.size()) {
                    padded.add(filler(integers, reals, copied));
                }
                stack += stack % 16 + 16;
            } else if (type instanceof LlvmType.Int || type.equals(LlvmType.Primitive.POINTER)) {
                stack += integers++ < INTEGER_REGISTERS ? 0 : 8;
            } else {
                stack += reals++ < REAL_REGISTERS ? 0 : 8;
            }
            padded.add(parameters.get(i));
        }
        // Sulong's area for them ends at a multiple of 16 bytes, and must begin at one.
        if (stack % 16 != 0) {
            padded.add(filler(integers, reals, copied));
        }
        return call.withParameters(padded);
    }

    private static boolean isAlignedWidely(Parameter argument) {
        return argument.value().type().equals(LlvmType.Primitive.LONG_DOUBLE)
                || (argument.copiedBytes() > 0 && argument.alignment() >= 16);
    }

    /** Eight bytes that go to the stack, as the argument before them did. */
    private static Parameter filler(int integers, int reals, Value copied) {
        return integers >= INTEGER_REGISTERS
                ? Parameter.of(Value.Int.of(Long.SIZE, 0))
                : reals >= REAL_REGISTERS
                        ? Parameter.of(new Value.Zero(LlvmType.Primitive.DOUBLE))
                        : new Parameter(copied, new Keywords(List.of("byval(i64)", "align 8")), Long.BYTES);
    }
}
