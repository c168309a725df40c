package org.accrun.frontend.host;

import java.util.Set;
import org.accrun.frontend.llvm.Instruction;
import org.accrun.frontend.llvm.LlvmCode;
import org.accrun.frontend.llvm.LlvmType;
import org.accrun.frontend.llvm.Value;

/** Sulong cannot convert between 128-bit integers and floating point, so the host library does, on their two halves. */
final class WideConversions {
    private static final LlvmType WIDE = new LlvmType.Int(128);
    private static final Set<LlvmType> REALS =
            Set.of(LlvmType.Primitive.FLOAT, LlvmType.Primitive.DOUBLE, LlvmType.Primitive.LONG_DOUBLE);

    private WideConversions() {}

    /** Adds the code that stands for an instruction. {@code declarations} gains what it calls. */
    static void rewrite(Instruction instruction, LlvmCode code, Set<String> declarations) {
        boolean toReal = instruction.is("sitofp") || instruction.is("uitofp");
        boolean toInteger = instruction.is("fptosi") || instruction.is("fptoui");
        if (toReal && instruction.operand(0).type().equals(WIDE) && REALS.contains(instruction.type())) {
            String callee = instruction.type() + " @__accrun_wide_to_" + instruction.type();
            String value = instruction.operand(0).typed();
            declarations.add("declare " + callee + "(i64, i64, i32)");
            String low = code.let("trunc " + value + " to i64");
            String high = code.let("trunc i128 " + code.let("lshr " + value + ", 64") + " to i64");
            code.replace(
                    instruction,
                    "call " + callee + "(i64 " + low + ", i64 " + high + ", i32 " + (instruction.is("sitofp") ? 1 : 0)
                            + ")");
        } else if (toInteger
                && instruction.type().equals(WIDE)
                && REALS.contains(instruction.operand(0).type())) {
            Value real = instruction.operand(0);
            String callee = "i64 @__accrun_half_of_" + real.type();
            declarations.add("declare " + callee + "(" + real.type() + ", i32)");
            String low =
                    code.let("zext i64 " + code.let("call " + callee + "(" + real.typed() + ", i32 0)") + " to i128");
            String high =
                    code.let("zext i64 " + code.let("call " + callee + "(" + real.typed() + ", i32 1)") + " to i128");
            code.replace(instruction, "or i128 " + code.let("shl i128 " + high + ", 64") + ", " + low);
        } else {
            code.add(instruction);
        }
    }
}
