package org.accrun.frontend.lift;

import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.accrun.frontend.llvm.FlowGraph;
import org.accrun.frontend.llvm.Instruction;
import org.accrun.frontend.llvm.Value;

/**
 * Decides where each local variable of fixed size is allocated: where {@link Lifetimes} marked it, or earlier if a jump
 * can pass that point. Without a mark it is allocated on entry.
 */
final class Allocations {
    private final Map<Integer, Map<Value, Instruction>> byBlock = new HashMap<>();

    Allocations(FlowGraph graph) {
        Map<Value, Instruction> allocas = new LinkedHashMap<>();
        graph.block(0).instructions().stream()
                .filter(instruction -> isFixed(instruction, 0))
                .forEach(alloca -> allocas.put(alloca.value(), alloca));
        Map<Value, Integer> before = new HashMap<>();
        Set<Value> marked = new HashSet<>();
        for (int node = graph.size() - 1; node >= 0; node--) {
            for (Instruction instruction : graph.block(node).instructions()) {
                for (int i = 0; i < instruction.operands().size(); i++) {
                    int at = instruction.is("phi")
                            ? graph.node(instruction.labels().get(i))
                            : node;
                    if (allocas.containsKey(instruction.operand(i)) && at != FlowGraph.NONE && counts(instruction)) {
                        before.merge(instruction.operand(i), at, graph::commonDominator);
                    }
                }
                if (instruction.callee().equals(Lifetimes.START)) {
                    marked.add(instruction.operands().getLast());
                }
            }
        }
        allocas.forEach((value, alloca) -> {
            if (before.containsKey(value)) {
                byBlock.computeIfAbsent(marked.contains(value) ? before.get(value) : 0, _ -> new LinkedHashMap<>())
                        .put(value, alloca);
            }
        });
    }

    static boolean isFixed(Instruction instruction, int node) {
        return node == 0 && instruction.is("alloca") && instruction.operands().isEmpty();
    }

    private static boolean counts(Instruction instruction) {
        return !instruction.opcode().startsWith("#") && !instruction.callee().startsWith("llvm.lifetime.end");
    }

    /** The variables to allocate just before an instruction of a block; each is given once. */
    List<Instruction> before(int node, Instruction instruction, boolean isLast) {
        Map<Value, Instruction> waiting = byBlock.get(node);
        if (waiting == null || instruction.is("phi") || !counts(instruction)) {
            return List.of();
        }
        List<Value> due = List.copyOf(isLast ? waiting.keySet() : instruction.operands());
        return due.stream().map(waiting::remove).filter(Objects::nonNull).toList();
    }
}
