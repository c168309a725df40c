package org.accrun.frontend.checks;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.StringJoiner;
import org.accrun.frontend.llvm.BasicBlock;
import org.accrun.frontend.llvm.FlowGraph;
import org.accrun.frontend.llvm.Instruction;
import org.accrun.frontend.llvm.LlvmFunction;
import org.accrun.frontend.llvm.LlvmModule;
import org.accrun.frontend.llvm.LlvmType;
import org.accrun.frontend.llvm.Metadata;
import org.accrun.frontend.llvm.Names;
import org.accrun.frontend.llvm.Value;
import org.jspecify.annotations.Nullable;

/** A function's instructions, each with its text, and its loops. */
final class Body {
    /** An instruction. Some span lines. */
    record Line(String text, Instruction instruction) {}

    /** A block. Its label is spelled as a branch spells it, and the entry block may have no line for it. */
    record Block(String label, List<Line> lines, List<String> successors) {}

    /** Where a value is computed. */
    record Definition(int node, Instruction instruction) {}

    final List<Block> blocks = new ArrayList<>();
    final FlowGraph graph;

    private final boolean reducible;
    private final Map<String, Block> byLabel = new HashMap<>();
    private final Map<String, Definition> definitions = new HashMap<>();

    Body(LlvmFunction function, LlvmModule module) {
        List<String> text =
                function.body().stream().filter(line -> !line.isEmpty()).toList();
        for (int at = 0; at < text.size(); ) {
            String first = text.get(at++);
            if (LlvmFunction.isLabel(first) || blocks.isEmpty()) {
                blocks.add(new Block(
                        LlvmFunction.isLabel(first) ? LlvmFunction.label(first) : function.unnamedEntry(),
                        new ArrayList<>(),
                        new ArrayList<>()));
                byLabel.put(blocks.getLast().label(), blocks.getLast());
            }
            if (LlvmFunction.isInstruction(first)) {
                StringJoiner whole = new StringJoiner("\n").add(first);
                while (at < text.size() && text.get(at).startsWith(" ") && !LlvmFunction.isInstruction(text.get(at))) {
                    whole.add(text.get(at++));
                }
                blocks.getLast()
                        .lines()
                        .add(new Line(
                                whole.toString(),
                                module.instruction(whole.toString().replace('\n', ' '))));
            }
        }
        graph = new FlowGraph(blocks.stream().map(Body::outline).toList());
        reducible = graph.isReducible();
        for (int node = 0; node < graph.size(); node++) {
            for (Line line : block(node).lines()) {
                definitions.put(line.instruction().result(), new Definition(node, line.instruction()));
            }
        }
    }

    /** The block as the flow graph needs it: with the targets of any kind of terminator. */
    private static BasicBlock outline(Block block) {
        String terminator = block.lines().getLast().text();
        for (Names.Mention mention : Names.mentions(terminator, '%')) {
            if (terminator.startsWith("label ", mention.start() - "label ".length())) {
                block.successors().add(mention.name());
            }
        }
        LlvmType none = LlvmType.Primitive.VOID;
        return new BasicBlock(
                block.label(),
                List.of(new Instruction(
                        "",
                        "br",
                        List.of(),
                        none,
                        none,
                        List.of(),
                        block.successors(),
                        List.of(),
                        List.of(),
                        Metadata.NONE,
                        Metadata.NONE)));
    }

    static boolean isFixedAlloca(String line) {
        return line.contains(" = alloca ") && !line.contains(", i64 %") && !line.contains(", i32 %");
    }

    /** How many the function begins with. Behind a branch they would be made one by one. */
    int fixedAllocas() {
        return (int) blocks.getFirst().lines().stream()
                .map(Line::text)
                .takeWhile(Body::isFixedAlloca)
                .count();
    }

    Block block(int node) {
        return Objects.requireNonNull(byLabel.get(graph.block(node).label()));
    }

    @Nullable
    Definition definition(Value value) {
        return value instanceof Value.Local local ? definitions.get(local.name()) : null;
    }

    /** The innermost loop that holds a block, or {@link FlowGraph#NONE}. */
    int loopOf(int node) {
        return reducible ? graph.loopOf(node) : FlowGraph.NONE;
    }

    /** The block that does nothing after its last instruction but enter the loop, or {@link FlowGraph#NONE}. */
    int preheader(int loop) {
        List<Integer> entries = graph.forwardPredecessors(loop);
        return entries.size() == 1
                        && block(entries.getFirst())
                                .lines()
                                .getLast()
                                .instruction()
                                .is("br")
                        && graph.successors(entries.getFirst()).size() == 1
                ? entries.getFirst()
                : FlowGraph.NONE;
    }

    /** The object that an address is computed from. */
    Value base(Value address) {
        Value base = address;
        while (true) {
            Instruction step = base instanceof Value.Computed(Instruction computed)
                    ? computed
                    : definition(base) instanceof Definition defined ? defined.instruction() : null;
            if (step == null || !step.is("getelementptr")) {
                return base;
            }
            base = step.operand(0);
        }
    }
}
