package org.accrun.frontend.llvm;

import java.util.List;
import org.accrun.frontend.llvm.LlvmType.Primitive;

/** An operand. */
public sealed interface Value {
    LlvmType type();

    /** A parameter, or the result of an instruction. */
    record Local(LlvmType type, String name) implements Value {}

    /** The address of a global or a function. */
    record Global(String name) implements Value {
        @Override
        public LlvmType type() {
            return Primitive.POINTER;
        }
    }

    /** An integer constant: its low 64 bits, sign-extended, and the next 64. */
    record Int(LlvmType type, long value, long high) implements Value {}

    /** A floating constant, rounded to a double. */
    record Real(LlvmType type, double value) implements Value {}

    /** Null, or all zeros. */
    record Zero(LlvmType type) implements Value {}

    /** Undef or poison. */
    record Undefined(LlvmType type) implements Value {}

    /** A constant struct, array or vector. */
    record Aggregate(LlvmType type, List<Value> members) implements Value {}

    /** A constant expression. */
    record Computed(Instruction instruction) implements Value {
        @Override
        public LlvmType type() {
            return instruction.type();
        }
    }
}
