package org.accrun.compiler.pass;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.accrun.compiler.analysis.Liveness;
import org.accrun.compiler.interpret.FoldConstants;
import org.accrun.compiler.ir.Expr;
import org.accrun.compiler.ir.Exprs;
import org.accrun.compiler.ir.Names;
import org.accrun.compiler.ir.Stmt;
import org.accrun.compiler.ir.Stmts;
import org.accrun.compiler.ir.Trees;
import org.accrun.compiler.ir.Var;
import org.jspecify.annotations.Nullable;

/** Writes out every iteration of loops whose bounds are constant, or become so once the loops around them are written out. */
public final class UnrollLoops {
    /** Says which loops to unroll. */
    public interface Policy {
        /** How many statements the loop may become, with those of its inner loops; 0 leaves it alone. */
        int mostStatements(Stmt.For loop, long trips);
    }

    private final Policy policy;
    private final Names names;
    private final Liveness liveness;
    private final Map<Var, Integer> assignments;
    private final IdentityHashMap<Stmt, List<Var>> temporaries = new IdentityHashMap<>();

    private UnrollLoops(List<Stmt> body, Set<Var> results, Policy policy, Names names) {
        this.policy = policy;
        this.names = names;
        this.liveness = Liveness.of(body, results);
        this.assignments = Stmts.assignmentCounts(body);
    }

    public static List<Stmt> run(List<Stmt> body, Set<Var> results, Policy policy, Names names) {
        return new UnrollLoops(body, results, policy, names).copy(body, Map.of());
    }

    /** {@code outer} holds what stands for a variable in this copy: its constant value, or a new variable. */
    private List<Stmt> copy(List<Stmt> body, Map<Var, Expr> outer) {
        Map<Var, Expr> values = new HashMap<>(outer);
        List<Stmt> out = new ArrayList<>();
        for (Stmt original : body) {
            Stmt stmt = Trees.mapTarget(
                    Trees.mapExpressions(original, e -> FoldConstants.fold(Exprs.substitute(e, values))),
                    target -> values.get(target) instanceof Var own ? own : target);
            if (stmt instanceof Stmt.For loop
                    && unrolled((Stmt.For) original, loop, values) instanceof List<Stmt> copies) {
                out.addAll(copies);
                continue;
            }
            out.add(Trees.mapBodies(stmt, inner -> copy(inner, values)));
            if (original instanceof Stmt.Assign s
                    && assignments.getOrDefault(s.target(), 0) == 1
                    && stmt instanceof Stmt.Assign(Var _, Expr.Const value)) {
                values.put(s.target(), value);
            }
        }
        return out;
    }

    private @Nullable List<Stmt> unrolled(Stmt.For original, Stmt.For loop, Map<Var, Expr> outer) {
        if (!(loop.from() instanceof Expr.Const from
                        && loop.to() instanceof Expr.Const to
                        && loop.step() instanceof Expr.Const step)
                || Math.abs((double) to.bits() - (double) from.bits()) > Integer.MAX_VALUE) {
            return null;
        }
        long trips = Math.max(0, Math.ceilDiv(to.bits() - from.bits(), step.bits()));
        int room = policy.mostStatements(original, trips);
        List<Stmt> out = new ArrayList<>();
        for (long trip = 0; trip < trips && room > 0; trip++) {
            Map<Var, Expr> values = new HashMap<>(outer);
            temporaries
                    .computeIfAbsent(original, _ -> temporaries(original))
                    .forEach(variable -> values.put(variable, names.like(variable)));
            values.put(original.index(), Exprs.constant(from.type(), from.bits() + trip * step.bits()));
            List<Stmt> one = copy(original.body(), values);
            room -= Stmts.size(one);
            out.addAll(names.relabel(one));
        }
        return room > 0 ? out : null;
    }

    /** Each copy gets its own of these, which then has one value. A launch knows an allocation by its variable, so that stays. */
    private List<Var> temporaries(Stmt.For loop) {
        Set<Var> own = Trees.assigned(loop.body());
        own.removeAll(Liveness.inputs(loop.body(), Set.of()));
        own.removeAll(liveness.after(loop));
        Trees.visit(loop.body(), stmt -> {
            if (stmt instanceof Stmt.Allocate s) {
                own.remove(s.target());
            }
        });
        return List.copyOf(own);
    }
}
