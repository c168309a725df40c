package org.accrun.frontend.host;

import java.util.ArrayList;
import java.util.List;
import org.accrun.frontend.llvm.LlvmModule;
import org.accrun.frontend.llvm.LlvmType;
import org.accrun.frontend.llvm.Parameter;
import org.accrun.frontend.llvm.VariadicCall;

/**
 * Sulong lays variable arguments end to end, where {@code va_arg} looks for a {@code long double} at the next multiple of
 * 16 bytes. So a call fills each such gap with an argument, which a native callee takes for the gap too.
 */
final class StackPadding {
    private static final int INTEGER_REGISTERS = 6;
    private static final int REAL_REGISTERS = 8;

    private StackPadding() {}

    static String insert(String line, LlvmModule module) {
        if (!line.contains("x86_fp80") || !(VariadicCall.of(line) instanceof VariadicCall call)) {
            return line;
        }
        // An invoke is read as the call that it is, without its labels.
        List<Parameter> parameters =
                module.instruction(line.replaceFirst("\\binvoke ", "call ")).parameters();
        List<String> padded = new ArrayList<>();
        int integers = 0;
        int reals = 0;
        long stack = 0;
        String copied = "";
        for (int i = 0; i < parameters.size(); i++) {
            LlvmType type = parameters.get(i).value().type();
            if (parameters.get(i).copiedBytes() > 0) {
                stack += Math.ceilDiv(parameters.get(i).copiedBytes(), 8) * 8;
                copied = call.arguments()
                        .get(i)
                        .substring(call.arguments().get(i).lastIndexOf(' '));
            } else if (type.equals(LlvmType.Primitive.LONG_DOUBLE)) {
                if (stack % 16 != 0 && i >= call.named()) {
                    padded.add(filler(integers, reals, copied));
                }
                stack += stack % 16 + 16;
            } else if (type instanceof LlvmType.Int || type.equals(LlvmType.Primitive.POINTER)) {
                stack += integers++ < INTEGER_REGISTERS ? 0 : 8;
            } else {
                stack += reals++ < REAL_REGISTERS ? 0 : 8;
            }
            padded.add(call.arguments().get(i));
        }
        // Sulong's area for them ends at a multiple of 16 bytes, and must begin at one.
        if (stack % 16 != 0) {
            padded.add(filler(integers, reals, copied));
        }
        return call.with(padded);
    }

    /** Eight bytes that go to the stack, as the argument before them did. */
    private static String filler(int integers, int reals, String copied) {
        return integers >= INTEGER_REGISTERS
                ? "i64 0"
                : reals >= REAL_REGISTERS ? "double 0.0" : "ptr byval(i64) align 8" + copied;
    }
}
