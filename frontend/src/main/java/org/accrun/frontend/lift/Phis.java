package org.accrun.frontend.lift;

import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.accrun.compiler.ir.Expr;
import org.accrun.compiler.ir.Stmt;
import org.accrun.compiler.ir.Var;
import org.accrun.frontend.llvm.FlowGraph;
import org.accrun.frontend.llvm.Instruction;
import org.accrun.frontend.llvm.Value;

/** Turns phis into assignments on the edges that lead to them. */
final class Phis {
    private record Edge(String from, int to) {}

    private record Copy(Value.Local target, Value source) {}

    private final FlowGraph graph;
    private final LiftedCode code;
    private final Operands operands;
    private final Map<Edge, Set<Copy>> copies = new HashMap<>();

    Phis(FlowGraph graph, LiftedCode code, Operands operands) {
        this.graph = graph;
        this.code = code;
        this.operands = operands;
        for (int node = 0; node < graph.size(); node++) {
            for (Instruction phi : graph.block(node).instructions()) {
                for (int i = 0; phi.is("phi") && i < phi.operands().size(); i++) {
                    if (!(phi.operand(i) instanceof Value.Undefined)
                            && !phi.operand(i).equals(phi.value())) {
                        copies.computeIfAbsent(new Edge(phi.labels().get(i), node), _ -> new LinkedHashSet<>())
                                .add(new Copy(phi.value(), phi.operand(i)));
                    }
                }
            }
        }
    }

    /** The phis of a block take their values at once, so one that another reads is saved before any is assigned. */
    List<Stmt> assignments(int from, int to) {
        return code.collect(() -> {
            Map<Var, Expr> pending = new LinkedHashMap<>();
            try {
                for (Copy copy : copies.getOrDefault(new Edge(graph.block(from).label(), to), Set.of())) {
                    Iterator<Expr> sources = operands.parts(copy.source()).iterator();
                    for (Var target : operands.variables(copy.target())) {
                        Expr source = sources.next();
                        pending.put(
                                target,
                                source instanceof Var read && pending.containsKey(read) ? code.let(read) : source);
                    }
                }
            } catch (Unliftable e) {
                code.add(e.trap(Positions.of(graph.block(from).terminator().location())));
            }
            pending.forEach((target, source) -> code.add(new Stmt.Assign(target, source)));
        });
    }
}
