package org.accrun.language.bytecode;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.accrun.language.bytecode.Routine.Block;

/** The order and the loops of a function's blocks, which are known by their indices. */
public final class FlowGraph {
    private final List<List<Integer>> successors;

    /** The reachable blocks, each before its successors unless it closes a cycle. */
    private final List<Integer> order = new ArrayList<>();

    private final BitSet headers = new BitSet();

    public FlowGraph(List<List<Integer>> successors) {
        this.successors = successors;
        int[] followed = new int[successors.size()];
        BitSet seen = new BitSet();
        BitSet open = new BitSet();
        Deque<Integer> path = new ArrayDeque<>(List.of(0));
        while (!path.isEmpty()) {
            int index = path.getFirst();
            seen.set(index);
            open.set(index);
            if (followed[index] == successors.get(index).size()) {
                open.clear(index);
                order.add(path.pop());
                continue;
            }
            int next = successors.get(index).get(followed[index]++);
            if (open.get(next)) {
                headers.set(next);
            } else if (!seen.get(next)) {
                path.push(next);
            }
        }
        Collections.reverse(order);
    }

    static FlowGraph of(Routine routine) {
        List<List<Integer>> successors = new ArrayList<>();
        for (Block block : routine.blocks()) {
            successors.add(block.successors());
        }
        return new FlowGraph(successors);
    }

    List<Integer> blocks() {
        return order;
    }

    public boolean isHeader(int block) {
        return headers.get(block);
    }

    /** The blocks that are reached only through {@code header}, and lead back to it. A jump into a loop leaves none. */
    List<Integer> loop(int header) {
        Set<Integer> bypassing = new HashSet<>(List.of(header));
        Map<Integer, List<Integer>> predecessors = new HashMap<>();
        for (int block : order) {
            for (int next : successors.get(block)) {
                predecessors.computeIfAbsent(next, _ -> new ArrayList<>()).add(block);
            }
        }
        spread(List.of(0), bypassing, successors::get);
        bypassing.remove(header);
        Set<Integer> taken = new HashSet<>(bypassing);
        List<Integer> latches = new ArrayList<>(predecessors.getOrDefault(header, List.of()));
        latches.removeIf(bypassing::contains);
        if (latches.isEmpty()) {
            return List.of();
        }
        taken.add(header);
        spread(latches, taken, block -> predecessors.getOrDefault(block, List.of()));
        List<Integer> loop = new ArrayList<>(order);
        loop.removeIf(block -> !taken.contains(block) || bypassing.contains(block));
        return loop;
    }

    private static void spread(List<Integer> from, Set<Integer> reached, Function<Integer, List<Integer>> neighbours) {
        Deque<Integer> pending = new ArrayDeque<>(from);
        while (!pending.isEmpty()) {
            int block = pending.pop();
            if (reached.add(block)) {
                pending.addAll(neighbours.apply(block));
            }
        }
    }
}
