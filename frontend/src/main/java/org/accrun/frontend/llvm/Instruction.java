package org.accrun.frontend.llvm;

import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;

/** An instruction, a debug record (whose opcode begins with #) or a constant expression. Two that are spelled alike are equal. */
public final class Instruction {
    /** The opcode of what could not be read. Its one modifier is the opcode that it has, and its operands are the globals in it. */
    public static final String UNREADABLE = "unreadable";

    private final String result;
    private final String opcode;
    private final List<String> modifiers;
    private final LlvmType type;
    private final LlvmType subject;
    private final List<Value> operands;
    private final List<String> labels;
    private final List<Parameter> parameters;
    private final InstructionText spelling;

    Instruction(
            String result,
            String opcode,
            List<String> modifiers,
            LlvmType type,
            LlvmType subject,
            List<Value> operands,
            List<String> labels,
            List<Parameter> parameters,
            InstructionText spelling) {
        this.result = result;
        this.opcode = opcode;
        this.modifiers = modifiers;
        this.type = type;
        this.subject = subject;
        this.operands = operands;
        this.labels = labels;
        this.parameters = parameters;
        this.spelling = spelling;
    }

    /** Its name, or empty. */
    public String result() {
        return result;
    }

    /** That of a call of inline assembly is {@code asm}. */
    public String opcode() {
        return opcode;
    }

    /** The keywords around the opcode: an ordering that is not relaxed, then flags, a predicate or an atomic operation. */
    public List<String> modifiers() {
        return modifiers;
    }

    public LlvmType type() {
        return type;
    }

    /** What an {@code alloca} allocates or a {@code getelementptr} steps through; the type of a callee with variable arguments. */
    public LlvmType subject() {
        return subject;
    }

    /** For a call, the callee and then the arguments. */
    public List<Value> operands() {
        return operands;
    }

    public Value operand(int index) {
        return operands.get(index);
    }

    /** The targets of a terminator, or the block of each operand of a phi. */
    public List<String> labels() {
        return labels;
    }

    /** For a call, its arguments with their attributes. */
    public List<Parameter> parameters() {
        return parameters;
    }

    public List<Value> arguments() {
        return operands.subList(1, operands.size());
    }

    public Value.Local value() {
        return new Value.Local(type, result);
    }

    public boolean is(String candidate) {
        return opcode.equals(candidate);
    }

    public boolean isCall() {
        return is("call") || is("invoke");
    }

    public boolean isDebugRecord() {
        return opcode.startsWith("#");
    }

    /** Whether it must stand before the other instructions of its block. */
    public boolean leadsBlock() {
        return is("phi") || is("landingpad");
    }

    /** Whether it allocates a size that is known before the function runs. */
    public boolean isFixedAlloca() {
        return is("alloca") && (operands.isEmpty() || !(operand(0) instanceof Value.Local));
    }

    /** The plain name of the function that this calls directly, or empty. An {@code invoke} has none. */
    public String callee() {
        return is("call") && operand(0) instanceof Value.Global global ? Names.plain(global.name()) : "";
    }

    /** Whether it calls or invokes the function whose name is spelled so. */
    public boolean calls(String function) {
        return isCall() && operand(0) instanceof Value.Global(String name) && name.equals(function);
    }

    /** That of a load, a store or an atomic operation. */
    public long alignment() {
        return Names.alignment(spelling.text());
    }

    public Metadata location() {
        return isDebugRecord() ? Metadata.NONE : spelling.definitions().attachment(spelling.text(), "dbg");
    }

    /** The loop that a branch repeats, or the variable that a debug record gives whole. */
    public Metadata about() {
        return !isDebugRecord()
                ? spelling.definitions().attachment(spelling.text(), "llvm.loop")
                : operands.isEmpty()
                        ? Metadata.NONE
                        : spelling.definitions().metadata(spelling.at(spelling.arguments()));
    }

    /** The functions and globals that it names. */
    public List<Reference> references() {
        return Names.references(spelling.text());
    }

    /** The names of the local values and labels that it uses, also where they are no operands, as in a debug record. */
    public List<String> locals() {
        return Names.mentions(spelling.text(), "%").stream()
                .skip(result.isEmpty() ? 0 : 1)
                .map(Names.Mention::name)
                .toList();
    }

    public Instruction withResult(String name) {
        int start = spelling.text().indexOf(result);
        return spelling.replace(new InstructionText.Span(start, start + result.length()), name);
    }

    /** The new operand has the old one's type. */
    public Instruction withOperand(int index, Value value) {
        return spelling.replace(spelling.operands().get(index), value.spelling());
    }

    public Instruction mapOperands(UnaryOperator<Value> change) {
        List<Value> changed = operands.stream().map(change).toList();
        List<InstructionText.Span> spans = new ArrayList<>();
        List<String> spelled = new ArrayList<>();
        for (int i = 0; i < changed.size(); i++) {
            if (!changed.get(i).equals(operand(i))) {
                spans.add(spelling.operands().get(i));
                spelled.add(changed.get(i).spelling());
            }
        }
        return spans.isEmpty() ? this : spelling.replace(spans, spelled);
    }

    public Instruction mapLabels(UnaryOperator<String> change) {
        List<String> changed = labels.stream().map(change).toList();
        return changed.equals(labels) ? this : spelling.replace(spelling.labels(), changed);
    }

    /** The same call with other arguments. */
    public Instruction withParameters(List<Parameter> others) {
        return others.equals(parameters)
                ? this
                : spelling.replace(
                        spelling.arguments(),
                        others.stream().map(Parameter::toString).collect(Collectors.joining(", ")));
    }

    /** The same call with another type of result. */
    public Instruction returning(LlvmType other) {
        return spelling.replace(spelling.type(), other.toString());
    }

    /** This instruction, which has no place in the source, at that of another. */
    public Instruction at(Instruction other) {
        String place = Names.attached(other.spelling.text(), "dbg");
        int end = spelling.text().length();
        return place.isEmpty() ? this : spelling.replace(new InstructionText.Span(end, end), ", !dbg " + place);
    }

    @Override
    public boolean equals(Object other) {
        return other instanceof Instruction that && toString().equals(that.toString());
    }

    @Override
    public int hashCode() {
        return toString().hashCode();
    }

    /** As it is spelled. */
    @Override
    public String toString() {
        return spelling.text();
    }
}
