package org.accrun.language.sulong.hot;

import com.oracle.truffle.llvm.parser.model.blocks.InstructionBlock;
import com.oracle.truffle.llvm.parser.model.symbols.instructions.TerminatingInstruction;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;

/** The order and the loops of a function's blocks. */
final class FlowGraph {
    /** The reachable blocks, each before its successors unless it closes a cycle. */
    private final List<InstructionBlock> order = new ArrayList<>();

    private final BitSet headers = new BitSet();

    FlowGraph(List<InstructionBlock> blocks) {
        int[] followed = new int[blocks.size()];
        BitSet seen = new BitSet();
        BitSet open = new BitSet();
        Deque<InstructionBlock> path = new ArrayDeque<>(List.of(blocks.getFirst()));
        while (!path.isEmpty()) {
            int index = path.getFirst().getBlockIndex();
            seen.set(index);
            open.set(index);
            TerminatingInstruction end = path.getFirst().getTerminatingInstruction();
            if (followed[index] == end.getSuccessorCount()) {
                open.clear(index);
                order.add(path.pop());
                continue;
            }
            InstructionBlock next = end.getSuccessor(followed[index]++);
            if (open.get(next.getBlockIndex())) {
                headers.set(next.getBlockIndex());
            } else if (!seen.get(next.getBlockIndex())) {
                path.push(next);
            }
        }
        Collections.reverse(order);
    }

    static List<InstructionBlock> successors(InstructionBlock block) {
        TerminatingInstruction end = block.getTerminatingInstruction();
        InstructionBlock[] successors = new InstructionBlock[end.getSuccessorCount()];
        for (int i = 0; i < successors.length; i++) {
            successors[i] = end.getSuccessor(i);
        }
        return Arrays.asList(successors);
    }

    List<InstructionBlock> blocks() {
        return order;
    }

    boolean isHeader(InstructionBlock block) {
        return headers.get(block.getBlockIndex());
    }

    /** The blocks that are reached only through {@code header}, and lead back to it. A jump into a loop leaves none. */
    List<InstructionBlock> loop(InstructionBlock header) {
        Set<InstructionBlock> bypassing = new HashSet<>(List.of(header));
        Map<InstructionBlock, List<InstructionBlock>> predecessors = new HashMap<>();
        for (InstructionBlock block : order) {
            for (InstructionBlock next : successors(block)) {
                predecessors.computeIfAbsent(next, _ -> new ArrayList<>()).add(block);
            }
        }
        spread(List.of(order.getFirst()), bypassing, FlowGraph::successors);
        bypassing.remove(header);
        Set<InstructionBlock> taken = new HashSet<>(bypassing);
        List<InstructionBlock> latches = new ArrayList<>(predecessors.getOrDefault(header, List.of()));
        latches.removeIf(bypassing::contains);
        if (latches.isEmpty()) {
            return List.of();
        }
        taken.add(header);
        spread(latches, taken, block -> predecessors.getOrDefault(block, List.of()));
        List<InstructionBlock> loop = new ArrayList<>(order);
        loop.removeIf(block -> !taken.contains(block) || bypassing.contains(block));
        return loop;
    }

    private static void spread(
            List<InstructionBlock> from,
            Set<InstructionBlock> reached,
            Function<InstructionBlock, List<InstructionBlock>> neighbours) {
        Deque<InstructionBlock> pending = new ArrayDeque<>(from);
        while (!pending.isEmpty()) {
            InstructionBlock block = pending.pop();
            if (reached.add(block)) {
                pending.addAll(neighbours.apply(block));
            }
        }
    }
}
