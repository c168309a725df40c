package org.accrun.frontend.host;

import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.accrun.frontend.llvm.Instruction;
import org.accrun.frontend.llvm.LlvmCode;
import org.accrun.frontend.llvm.LlvmFunction;
import org.accrun.frontend.llvm.LlvmType;
import org.accrun.frontend.llvm.Value;

/** Rewrites the instructions that Sulong 25 silently gets wrong. No pass may run afterwards, for it would undo this. */
final class SulongFaults {
    private static final Set<String> POWERS = Set.of("@pow", "@powf", "@llvm.pow.f32", "@llvm.pow.f64");
    private static final Set<String> ORDERS = Set.of("olt", "ole", "ogt", "oge", "ult", "ule", "ugt", "uge");

    private SulongFaults() {}

    static LlvmFunction avoid(LlvmFunction function) {
        Set<Value> defined = new HashSet<>();
        if (function.isDefined()) {
            function.signature().parameters().forEach(parameter -> defined.add(parameter.value()));
        }
        return function.rewrite(
                "%.mended",
                (instruction, code) -> {
                    defined.add(instruction.value());
                    if (instruction.is("ret")
                            && !instruction.operands().isEmpty()
                            && instruction.operand(0) instanceof Value.Local value
                            && !defined.contains(value)) {
                        addReturn(instruction, code);
                    } else if (instruction.is("sext") && isWide(instruction.type())) {
                        addExtension(instruction, code);
                    } else if ((instruction.is("udiv") || instruction.is("urem")) && isWide(instruction.type())) {
                        addDivision(instruction, code);
                    } else if (instruction.is("uitofp")
                            && instruction.operand(0).type().equals(new LlvmType.Int(Long.SIZE))
                            && isReal(instruction.type())) {
                        addConversion(instruction, code);
                    } else if (instruction.is("fcmp")
                            && instruction.operand(0).type().equals(LlvmType.Primitive.LONG_DOUBLE)
                            && ORDERS.contains(instruction.modifiers().getLast())) {
                        addComparison(instruction, code);
                    } else if (isPower(instruction)) {
                        addPower(instruction, code);
                    } else {
                        code.add(instruction);
                    }
                });
    }

    private static boolean isWide(LlvmType type) {
        return type instanceof LlvmType.Int(int bits) && bits > Long.SIZE;
    }

    private static boolean isReal(LlvmType type) {
        return type.equals(LlvmType.Primitive.FLOAT) || type.equals(LlvmType.Primitive.DOUBLE);
    }

    private static boolean isPower(Instruction call) {
        return call.isCall()
                && POWERS.contains(call.operand(0).spelling())
                && isReal(call.type())
                && call.arguments().stream().map(Value::type).toList().equals(List.of(call.type(), call.type()));
    }

    /** Its {@code pow} is Java's, for which 1 to a NaN and ±1 to an infinity are NaN. In C they are 1, as is the 0th power. */
    private static void addPower(Instruction power, LlvmCode code) {
        String base = power.operand(1).typed();
        String exponent = power.operand(2).typed();
        String one = code.let("fcmp oeq " + base + ", 1.0");
        String minus = code.let("fcmp oeq " + base + ", -1.0");
        String endless = code.let("or i1 " + code.let("fcmp oeq " + exponent + ", 0x7FF0000000000000") + ", "
                + code.let("fcmp oeq " + exponent + ", 0xFFF0000000000000"));
        String unit = code.let("select i1 " + minus + ", i1 " + endless + ", i1 " + one);
        String mended = code.let("select i1 " + unit + ", " + power.type() + " 0.0, " + exponent);
        code.add(power.withOperand(2, new Value.Local(power.type(), mended)));
    }

    /** It reads an unsigned divisor of more than 64 bits as signed, so one with its top bit set, which fits at most once, is taken apart. */
    private static void addDivision(Instruction division, LlvmCode code) {
        String type = division.type() + " ";
        String operands =
                division.operand(0).typed() + ", " + division.operand(1).spelling();
        String divided = code.fresh();
        code.add(division.withResult(divided));
        String huge = code.let("icmp slt " + division.operand(1).typed() + ", 0");
        String fits = code.let("icmp uge " + operands);
        String once = code.let(
                division.is("udiv")
                        ? "zext i1 " + fits + " to " + type
                        : "select i1 " + fits + ", " + type + code.let("sub " + operands) + ", "
                                + division.operand(0).typed());
        code.replace(division, "select i1 " + huge + ", " + type + once + ", " + type + divided);
    }

    /** Its reader takes {@code ret %v} for {@code ret void} when {@code %v} is the first value defined after it. */
    private static void addReturn(Instruction ret, LlvmCode code) {
        Value value = ret.operand(0);
        code.add(ret.withOperand(0, new Value.Local(value.type(), code.let("freeze " + value.typed()))));
    }

    /** It orders two negative long doubles by their magnitudes, so their difference is compared with zero. */
    private static void addComparison(Instruction order, LlvmCode code) {
        String operands = order.operand(0).typed() + ", " + order.operand(1).spelling();
        String zero = "0xK00000000000000000000";
        String apart = code.let("select i1 " + code.let("fcmp oeq " + operands) + ", x86_fp80 " + zero + ", x86_fp80 "
                + code.let("fsub " + operands));
        code.replace(order, "fcmp " + order.modifiers().getLast() + " x86_fp80 " + apart + ", " + zero);
    }

    /** It rounds an integer from 2^63 up twice. Half of it is converted instead, with a last bit that stands for the lost one. */
    private static void addConversion(Instruction conversion, LlvmCode code) {
        String value = conversion.operand(0).typed();
        LlvmType type = conversion.type();
        String top = code.let("lshr " + value + ", 63");
        String bits = code.let(
                "or i64 " + code.let("lshr " + value + ", " + top) + ", " + code.let("and " + value + ", " + top));
        String real = code.let("sitofp i64 " + bits + " to " + type);
        String factor = code.let("sitofp i64 " + code.let("add i64 " + top + ", 1") + " to " + type);
        code.replace(conversion, "fmul " + type + " " + real + ", " + factor);
    }

    /** It loses the sign when it extends to more than 64 bits. */
    private static void addExtension(Instruction sext, LlvmCode code) {
        LlvmType type = sext.type();
        int spare =
                ((LlvmType.Int) type).bits() - ((LlvmType.Int) sext.operand(0).type()).bits();
        String high = code.let(
                "shl " + type + " " + code.let("zext " + sext.operand(0).typed() + " to " + type) + ", " + spare);
        code.replace(sext, "ashr " + type + " " + high + ", " + spare);
    }
}
