package org.accrun.frontend.llvm;

import java.util.List;

/**
 * An instruction, a debug record (whose opcode begins with #) or a constant expression.
 *
 * @param result its name, or empty
 * @param modifiers the keywords after the opcode: flags, a predicate, an atomic operation
 * @param subject what an {@code alloca} allocates or a {@code getelementptr} steps through
 * @param operands for a call, the callee and then the arguments
 * @param labels the targets of a branch, or the block of each operand of a phi
 * @param alignments that of the access, or for a call that of each operand
 * @param parameters for a call, its arguments with their attributes
 * @param about the loop that a branch repeats, or the variable that a debug record gives whole
 */
public record Instruction(
        String result,
        String opcode,
        List<String> modifiers,
        LlvmType type,
        LlvmType subject,
        List<Value> operands,
        List<String> labels,
        List<Long> alignments,
        List<Parameter> parameters,
        Metadata location,
        Metadata about) {
    /** The opcode of a line that could not be read. Its one modifier is the opcode that it has. */
    public static final String UNREADABLE = "unreadable";

    public Value operand(int index) {
        return operands.get(index);
    }

    public boolean is(String candidate) {
        return opcode.equals(candidate);
    }

    public long alignment() {
        return alignments.getFirst();
    }

    /** The plain name of the function that this calls directly, or empty. */
    public String callee() {
        return is("call") && operand(0) instanceof Value.Global global ? Names.plain(global.name()) : "";
    }

    public List<Value> arguments() {
        return operands.subList(1, operands.size());
    }

    public Value.Local value() {
        return new Value.Local(type, result);
    }
}
