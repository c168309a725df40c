package org.accrun.compiler.pass;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.accrun.compiler.ir.Expr;
import org.accrun.compiler.ir.Exprs;
import org.accrun.compiler.ir.Stmt;
import org.accrun.compiler.ir.Stmts;
import org.accrun.compiler.ir.Trees;
import org.accrun.compiler.ir.Var;

/**
 * Writes the address of each load and store out in terms of loop indices and inputs, as far as that is short. Which
 * accesses are the same, or neighbours, can then be seen from the addresses alone.
 */
public final class ExpandAddresses {
    private static final int MAX_NODES = 64;

    private final Map<Var, Integer> assignments;

    /** The value of each variable in scope that has had its only assignment. */
    private final Map<Var, Expr> known = new HashMap<>();

    /** Those whose value is known only until one of its variables is assigned again. */
    private final Set<Var> passing = new HashSet<>();

    private ExpandAddresses(List<Stmt> body) {
        this.assignments = Stmts.assignmentCounts(body);
    }

    public static List<Stmt> run(List<Stmt> body) {
        return new ExpandAddresses(body).expand(body);
    }

    private List<Stmt> expand(List<Stmt> body) {
        List<Stmt> out = new ArrayList<>();
        for (Stmt stmt : body) {
            if (Stmts.isLoop(stmt) && !passing.isEmpty()) {
                forget(Trees.assigned(List.of(stmt)));
            }
            if (stmt instanceof Stmt.For loop) {
                known.put(loop.index(), loop.index());
            }
            out.add(
                    switch (stmt) {
                        case Stmt.Assign(Var target, Expr.Load load) ->
                            Stmts.assign(target, new Expr.Load(load.type(), expand(load.address()), load.access()));
                        case Stmt.Store s -> new Stmt.Store(expand(s.address()), s.value(), s.access());
                        case Stmt.Atomic s ->
                            new Stmt.Atomic(s.previous(), s.op(), expand(s.address()), s.operand(), s.access());
                        default -> Trees.mapBodies(stmt, this::expand);
                    });
            if (Trees.target(stmt) instanceof Var target && !passing.isEmpty()) {
                forget(Set.of(target));
            }
            if (stmt instanceof Stmt.Assign s && assignments.getOrDefault(s.target(), 0) == 1) {
                define(s.target(), expand(s.value()));
            }
        }
        body.stream().map(Trees::target).forEach(known::remove);
        return out;
    }

    private void define(Var target, Expr value) {
        boolean usable = !Exprs.loads(value) && !Exprs.reads(value, Set.of(target)) && Exprs.size(value) <= MAX_NODES;
        if (usable
                && Trees.any(value, e -> e instanceof Var v && assignments.containsKey(v) && !known.containsKey(v))) {
            passing.add(target);
        }
        known.put(target, usable ? value : target);
    }

    private void forget(Set<Var> assigned) {
        passing.removeIf(variable -> {
            boolean ends = !(known.get(variable) instanceof Expr value) || Exprs.reads(value, assigned);
            if (ends) {
                known.replace(variable, variable);
            }
            return ends;
        });
    }

    private Expr expand(Expr expr) {
        return Exprs.substitute(expr, known);
    }
}
