package org.accrun.frontend.llvm;

import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;

/** Blocks that are being written. */
public final class LlvmCode {
    private final String prefix;
    private final Definitions definitions;
    private final List<BasicBlock> blocks = new ArrayList<>();
    private int names;

    LlvmCode(String prefix, Definitions definitions) {
        this.prefix = prefix;
        this.definitions = definitions;
    }

    public List<BasicBlock> blocks() {
        return blocks;
    }

    /** A name for a value or a block. */
    public String fresh() {
        return prefix + names++;
    }

    public void begin(String label) {
        blocks.add(new BasicBlock(label, new ArrayList<>()));
    }

    /** The block that is being written. */
    public BasicBlock current() {
        return blocks.getLast();
    }

    public Instruction read(String instruction) {
        return InstructionReader.read("  " + instruction, definitions);
    }

    public void add(Instruction instruction) {
        current().instructions().add(instruction);
    }

    public void add(String instruction) {
        add(read(instruction));
    }

    /** Adds an instruction, and gives the name of its result. */
    public String let(String instruction) {
        String name = fresh();
        add(name + " = " + instruction);
        return name;
    }

    /** Adds the instruction that gives the result of {@code old}, at its place in the source. */
    public void replace(Instruction old, String instruction) {
        add(read(old.result() + " = " + instruction).at(old));
    }

    /** Adds instructions that compute a constant expression or aggregate from what {@code change} makes of its parts. */
    public Value compute(Value constant, UnaryOperator<Value> change) {
        if (constant instanceof Value.Aggregate aggregate) {
            boolean vector = aggregate.type() instanceof LlvmType.Sequence sequence && sequence.vector();
            Value whole = new Value.Undefined(aggregate.type());
            for (int i = 0; i < aggregate.members().size(); i++) {
                String parts = whole.typed() + ", "
                        + change.apply(aggregate.members().get(i)).typed();
                whole = new Value.Local(
                        whole.type(),
                        let(vector ? "insertelement " + parts + ", i64 " + i : "insertvalue " + parts + ", " + i));
            }
            return whole;
        }
        Instruction expression = ((Value.Computed) constant).instruction();
        List<Value> parts = expression.operands().stream().map(change).toList();
        String operands = expression.is("getelementptr")
                ? expression.subject()
                        + parts.stream().map(part -> ", " + part.typed()).collect(Collectors.joining())
                : parts.getFirst().typed()
                        + (parts.size() == 1
                                ? " to " + expression.type()
                                : ", " + parts.get(1).spelling());
        return new Value.Local(constant.type(), let(expression.opcode() + " " + operands));
    }
}
