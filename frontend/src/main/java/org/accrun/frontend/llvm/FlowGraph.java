package org.accrun.frontend.llvm;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * The reachable blocks of a reducible function, numbered in reverse postorder, with their dominators and loops. So an
 * edge goes back to a loop's header exactly when its target's number is not the greater. A loop is known by its header.
 */
public final class FlowGraph {
    public static final int NONE = -1;

    private final List<BasicBlock> blocks;
    private final Map<String, Integer> numbers = new HashMap<>();
    private final List<List<Integer>> predecessors = new ArrayList<>();
    private final int[] dominator;
    private final int[] innermostLoop;
    private final int[] outerLoop;

    public FlowGraph(List<BasicBlock> all) {
        blocks = reversePostorder(all);
        for (BasicBlock block : blocks) {
            numbers.put(block.label(), predecessors.size());
            predecessors.add(new ArrayList<>());
        }
        for (int node = 0; node < size(); node++) {
            for (int successor : successors(node)) {
                predecessors.get(successor).add(node);
            }
        }
        dominator = new int[size()];
        innermostLoop = new int[size()];
        outerLoop = new int[size()];
        findDominators();
        findLoops();
    }

    public int size() {
        return blocks.size();
    }

    public BasicBlock block(int node) {
        return blocks.get(node);
    }

    /** The number of the block with this label, or NONE if it cannot be reached. */
    public int node(String label) {
        return numbers.getOrDefault(label, NONE);
    }

    public List<Integer> successors(int node) {
        return block(node).terminator().labels().stream().map(this::node).toList();
    }

    public List<Integer> forwardPredecessors(int node) {
        return predecessors.get(node).stream().filter(from -> from < node).toList();
    }

    /** The blocks that jump back to this one. */
    public List<Integer> latches(int node) {
        return predecessors.get(node).stream().filter(from -> from >= node).toList();
    }

    /** The immediate dominator; NONE for the entry. */
    public int dominator(int node) {
        return dominator[node];
    }

    public int commonDominator(int first, int second) {
        int a = first;
        int b = second;
        while (a != b) {
            if (a > b) {
                a = dominator[a];
            } else {
                b = dominator[b];
            }
        }
        return a;
    }

    public boolean dominates(int first, int second) {
        return commonDominator(first, second) == first;
    }

    /** If it is not, neither its dominators nor its loops mean anything. */
    public boolean isReducible() {
        return IntStream.range(0, size())
                .allMatch(node -> latches(node).stream().allMatch(latch -> dominates(node, latch)));
    }

    /** The innermost loop that holds a block, or NONE. */
    public int loopOf(int node) {
        return innermostLoop[node];
    }

    /** The loop around a loop, or NONE. */
    public int outerLoop(int loop) {
        return outerLoop[loop];
    }

    public boolean isHeader(int node) {
        return innermostLoop[node] == node;
    }

    /** The outermost loop that holds {@code inside} but not {@code outside}, or NONE. */
    public int loopLeft(int inside, int outside) {
        int left = NONE;
        for (int loop = innermostLoop[inside]; loop != NONE && !holds(loop, outside); loop = outerLoop[loop]) {
            left = loop;
        }
        return left;
    }

    public boolean holds(int loop, int node) {
        int around = innermostLoop[node];
        while (around > loop) {
            around = outerLoop[around];
        }
        return around == loop;
    }

    /** In a reducible graph, edges that go back change no dominator, so one pass in order finds them all. */
    private void findDominators() {
        for (int node = 0; node < size(); node++) {
            dominator[node] = forwardPredecessors(node).reversed().stream()
                    .reduce(this::commonDominator)
                    .orElse(NONE);
        }
    }

    /** Walks back from the latches of each header, inner loops first, stepping over the loops already found. */
    private void findLoops() {
        Arrays.fill(innermostLoop, NONE);
        Arrays.fill(outerLoop, NONE);
        for (int header = size() - 1; header >= 0; header--) {
            Deque<Integer> work = new ArrayDeque<>(latches(header));
            if (!work.isEmpty()) {
                innermostLoop[header] = header;
            }
            while (!work.isEmpty()) {
                int node = outermost(work.pop());
                if (node != header) {
                    (isHeader(node) ? outerLoop : innermostLoop)[node] = header;
                    work.addAll(forwardPredecessors(node));
                }
            }
        }
    }

    /** The header of the outermost loop found so far that holds a block, or the block itself. */
    private int outermost(int node) {
        int result = innermostLoop[node] == NONE ? node : innermostLoop[node];
        while (outerLoop[result] != NONE) {
            result = outerLoop[result];
        }
        return result;
    }

    /** The last successor is visited first, which keeps the blocks in the order of the source. */
    private static List<BasicBlock> reversePostorder(List<BasicBlock> all) {
        record Visit(BasicBlock block, Iterator<String> successors) {
            Visit(BasicBlock block) {
                this(block, block.terminator().labels().reversed().iterator());
            }
        }
        Map<String, BasicBlock> unseen = new HashMap<>();
        all.subList(1, all.size()).forEach(block -> unseen.put(block.label(), block));
        List<BasicBlock> postorder = new ArrayList<>();
        Deque<Visit> path = new ArrayDeque<>(List.of(new Visit(all.getFirst())));
        while (!path.isEmpty()) {
            if (path.element().successors().hasNext()) {
                BasicBlock next = unseen.remove(path.element().successors().next());
                if (next != null) {
                    path.push(new Visit(next));
                }
            } else {
                postorder.add(path.pop().block());
            }
        }
        return postorder.reversed();
    }
}
