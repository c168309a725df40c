package org.accrun.frontend.checks;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.accrun.frontend.llvm.BasicBlock;
import org.accrun.frontend.llvm.FlowGraph;
import org.accrun.frontend.llvm.Instruction;
import org.accrun.frontend.llvm.LlvmFunction;
import org.accrun.frontend.llvm.Value;
import org.jspecify.annotations.Nullable;

/** A function's blocks and loops, and where each value is computed. */
final class Body {
    /** Where a value is computed. */
    record Definition(int node, Instruction instruction) {}

    final LlvmFunction function;
    final FlowGraph graph;

    private final boolean reducible;

    private final Map<String, Definition> definitions = new HashMap<>();

    Body(LlvmFunction function) {
        this.function = function;
        graph = new FlowGraph(function.blocks());
        reducible = graph.isReducible();
        for (int node = 0; node < graph.size(); node++) {
            for (Instruction instruction : block(node).instructions()) {
                definitions.put(instruction.result(), new Definition(node, instruction));
            }
        }
    }

    /** The first place in a block for other code. Behind a branch, the allocas that it begins with would be made one by one. */
    static int start(BasicBlock block) {
        return (int) block.instructions().stream()
                .takeWhile(first -> first.leadsBlock() || first.isFixedAlloca() || first.isDebugRecord())
                .count();
    }

    BasicBlock block(int node) {
        return graph.block(node);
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
                        && block(entries.getFirst()).terminator().is("br")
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
