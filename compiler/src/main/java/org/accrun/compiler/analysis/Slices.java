package org.accrun.compiler.analysis;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.accrun.compiler.ir.Expr;
import org.accrun.compiler.ir.Stmt;
import org.accrun.compiler.ir.Trees;
import org.accrun.compiler.ir.Var;

/** Which variables feed which through assignments, in whatever order those run. */
public final class Slices {
    private Slices() {}

    /**
     * The variables that the seeds are computed from.
     *
     * @param seeds offers each expression of interest
     * @param throughLoads whether a loaded value counts as computed from its address
     */
    public static Set<Var> backward(List<Stmt> body, Consumer<Consumer<Expr>> seeds, boolean throughLoads) {
        Map<Var, List<Expr>> values = new HashMap<>();
        Trees.visit(body, stmt -> {
            if (stmt instanceof Stmt.Assign s) {
                values.computeIfAbsent(s.target(), _ -> new ArrayList<>()).add(s.value());
            }
        });
        Set<Var> found = new HashSet<>();
        Deque<Expr> pending = new ArrayDeque<>();
        seeds.accept(pending::add);
        while (!pending.isEmpty()) {
            Expr expr = pending.pop();
            if (expr instanceof Var variable && found.add(variable)) {
                pending.addAll(values.getOrDefault(variable, List.of()));
            } else if (throughLoads || !(expr instanceof Expr.Load)) {
                pending.addAll(Trees.operands(expr));
            }
        }
        return found;
    }

    /** For each variable, the statements that read it themselves. */
    public static Map<Var, List<Stmt>> readers(List<Stmt> body) {
        Map<Var, List<Stmt>> readers = new HashMap<>();
        Trees.visit(
                body,
                stmt -> Trees.expressions(stmt)
                        .forEach(expr -> Trees.visit(expr, e -> {
                            if (e instanceof Var variable) {
                                readers.computeIfAbsent(variable, _ -> new ArrayList<>())
                                        .add(stmt);
                            }
                        })));
        return readers;
    }

    /** The seeds and the variables that are computed from them. */
    public static Set<Var> forward(Collection<Var> seeds, Map<Var, List<Stmt>> readers) {
        Set<Var> found = new HashSet<>(seeds);
        Deque<Var> pending = new ArrayDeque<>(seeds);
        while (!pending.isEmpty()) {
            for (Stmt reader : readers.getOrDefault(pending.pop(), List.of())) {
                if (reader instanceof Stmt.Assign s && found.add(s.target())) {
                    pending.add(s.target());
                }
            }
        }
        return found;
    }
}
