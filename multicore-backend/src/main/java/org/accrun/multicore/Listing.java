package org.accrun.multicore;

import java.lang.classfile.ClassFile;
import java.lang.classfile.CodeElement;
import java.lang.classfile.Instruction;
import java.lang.classfile.MethodModel;
import java.lang.classfile.attribute.CodeAttribute;
import java.lang.classfile.instruction.BranchInstruction;
import java.lang.classfile.instruction.ConstantInstruction;
import java.lang.classfile.instruction.FieldInstruction;
import java.lang.classfile.instruction.IncrementInstruction;
import java.lang.classfile.instruction.InvokeInstruction;
import java.lang.classfile.instruction.LoadInstruction;
import java.lang.classfile.instruction.StoreInstruction;
import java.util.Locale;

/** A class's bytecode as text. */
final class Listing {
    private Listing() {}

    static String of(byte[] bytes) {
        StringBuilder text = new StringBuilder();
        for (MethodModel method : ClassFile.of().parse(bytes).methods()) {
            text.append(method.methodName()).append(method.methodType()).append('\n');
            CodeAttribute code = (CodeAttribute) method.code().orElseThrow();
            int offset = 0;
            for (CodeElement element : code) {
                if (element instanceof Instruction instruction) {
                    String name = instruction.opcode().name().toLowerCase(Locale.ROOT);
                    text.append(("  " + offset + ": " + name + " " + operand(instruction, code)).stripTrailing())
                            .append('\n');
                    offset += instruction.sizeInBytes();
                }
            }
        }
        return text.toString();
    }

    private static Object operand(Instruction instruction, CodeAttribute code) {
        return switch (instruction) {
            case Instruction i when i.sizeInBytes() == 1 -> "";
            case LoadInstruction i -> i.slot();
            case StoreInstruction i -> i.slot();
            case IncrementInstruction i -> i.slot() + ", " + i.constant();
            case ConstantInstruction i -> i.constantValue();
            case BranchInstruction i -> code.labelToBci(i.target());
            case FieldInstruction i -> i.name();
            case InvokeInstruction i -> i.owner().asSymbol().displayName() + "." + i.name();
            default -> "";
        };
    }
}
