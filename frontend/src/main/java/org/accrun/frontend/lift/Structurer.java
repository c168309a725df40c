package org.accrun.frontend.lift;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.accrun.compiler.ir.Expr;
import org.accrun.compiler.ir.LoopSource;
import org.accrun.compiler.ir.Stmt;
import org.accrun.compiler.ir.Trees;
import org.accrun.frontend.llvm.FlowGraph;

/**
 * Turns a reducible graph into nested statements, after Ramsey's "Beyond Relooper". A block is placed under its
 * dominator: in a branch if one edge leads to it, else after a {@link Stmt.Block} that its predecessors break out of. A
 * block that leaves a loop is placed after that loop. Whatever comes last is appended, not nested, so that depth grows
 * with the source's nesting and not with its length. Every path of the result ends in a jump.
 */
final class Structurer {
    private static final int NONE = FlowGraph.NONE;

    /** The lifted pieces of a function. */
    interface Pieces {
        /** All of a block but its branch. */
        List<Stmt> statements(int node);

        /** What a block with two successors tests. */
        Expr condition(int node);

        /** The assignments that stand for the phis of {@code to}. */
        List<Stmt> edge(int from, int to);

        LoopSource source(int header);
    }

    private final FlowGraph graph;
    private final Pieces pieces;
    private final LiftedCode code;
    private final Map<Integer, List<Integer>> afterBranch = new HashMap<>();
    private final Map<Integer, List<Integer>> afterLoop = new HashMap<>();
    private final int[] breakLabels;
    private final int[] loopLabels;
    private final int[] weights;

    Structurer(FlowGraph graph, Pieces pieces, LiftedCode code) {
        this.graph = graph;
        this.pieces = pieces;
        this.code = code;
        breakLabels = new int[graph.size()];
        loopLabels = new int[graph.size()];
        weights = new int[graph.size()];
        for (int node = 0; node < graph.size(); node++) {
            place(node);
        }
        for (int node = graph.size() - 1; node > 0; node--) {
            weights[graph.dominator(node)] += ++weights[node];
        }
    }

    List<Stmt> body() {
        return finish(0, new ArrayList<>());
    }

    private void place(int node) {
        loopLabels[node] = graph.isHeader(node) ? code.label() : 0;
        if (node == 0 || onlyTraps(node)) {
            return;
        }
        int loop = graph.loopLeft(graph.dominator(node), node);
        if (loop != NONE) {
            List<Integer> exits = afterLoop.computeIfAbsent(loop, _ -> new ArrayList<>());
            breakLabels[node] = exits.isEmpty() ? loopLabels[loop] : code.label();
            exits.add(node);
        } else if (graph.forwardPredecessors(node).size() > 1) {
            breakLabels[node] = code.label();
            afterBranch
                    .computeIfAbsent(graph.dominator(node), _ -> new ArrayList<>())
                    .add(node);
        }
    }

    /** Such a block is repeated at each edge to it, so that a check does not become a second exit of its loop. */
    private boolean onlyTraps(int node) {
        List<Stmt> statements = pieces.statements(node);
        return graph.successors(node).isEmpty()
                && statements.getLast() instanceof Stmt.Trap
                && (graph.forwardPredecessors(node).size() == 1
                        || statements.stream()
                                .allMatch(statement -> Trees.bodies(statement).isEmpty()));
    }

    /** Appends a block and all that is placed under it. */
    private List<Stmt> finish(int first, List<Stmt> out) {
        int node = first;
        while (node != NONE) {
            node = graph.isHeader(node) ? loop(node, out) : block(node, out);
        }
        return out;
    }

    // Each of these appends some statements, and gives the block that comes next in the same list.

    private int loop(int header, List<Stmt> out) {
        LoopSource source = pieces.source(header);
        List<Stmt> body = new ArrayList<>();
        Stmt loop = new Stmt.Loop(loopLabels[header], finish(block(header, body), body), source);
        List<Integer> exits = afterLoop.getOrDefault(header, List.of());
        if (exits.size() <= 1) {
            out.add(loop);
            return exits.isEmpty() ? NONE : exits.getFirst();
        }
        return follow(finish(exits.getFirst(), new ArrayList<>(List.of(loop))), exits.subList(1, exits.size()), out);
    }

    private int block(int node, List<Stmt> out) {
        out.addAll(pieces.statements(node));
        List<Integer> joins = afterBranch.getOrDefault(node, List.of());
        if (joins.isEmpty()) {
            return branch(node, out);
        }
        List<Stmt> inner = new ArrayList<>();
        return follow(finish(branch(node, inner), inner), joins, out);
    }

    private int follow(List<Stmt> first, List<Integer> followers, List<Stmt> out) {
        List<Stmt> inner = first;
        for (int follower : followers.subList(0, followers.size() - 1)) {
            inner = finish(follower, new ArrayList<>(List.of(new Stmt.Block(breakLabels[follower], inner))));
        }
        out.add(new Stmt.Block(breakLabels[followers.getLast()], inner));
        return followers.getLast();
    }

    private int branch(int node, List<Stmt> out) {
        List<Integer> targets = graph.successors(node);
        if (targets.size() < 2) {
            return targets.isEmpty() ? NONE : edge(node, targets.getFirst(), out);
        }
        boolean nestFirst = weight(node, targets.get(0)) <= weight(node, targets.get(1));
        List<Stmt> arm = new ArrayList<>();
        finish(edge(node, targets.get(nestFirst ? 0 : 1), arm), arm);
        out.add(new Stmt.If(pieces.condition(node), nestFirst ? arm : List.of(), nestFirst ? List.of() : arm));
        return edge(node, targets.get(nestFirst ? 1 : 0), out);
    }

    /** The lighter side of a branch is nested. A way out of a loop is lighter than the way round it. */
    private int weight(int from, int to) {
        if (onlyTraps(to) || graph.loopLeft(from, to) != NONE) {
            return -1;
        }
        return to <= from || breakLabels[to] != 0 ? 0 : weights[to];
    }

    private int edge(int from, int to, List<Stmt> out) {
        out.addAll(pieces.edge(from, to));
        if (to > from && breakLabels[to] == 0) {
            return to;
        }
        out.add(to <= from ? new Stmt.Continue(loopLabels[to]) : new Stmt.Break(breakLabels[to]));
        return NONE;
    }
}
