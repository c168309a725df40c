package org.accrun.compiler.analysis;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.accrun.compiler.ir.Expr;
import org.accrun.compiler.ir.Exprs;
import org.accrun.compiler.ir.Reduction;
import org.accrun.compiler.ir.Stmt;
import org.accrun.compiler.ir.Trees;
import org.accrun.compiler.ir.Var;
import org.jspecify.annotations.Nullable;

/**
 * What the iterations of a counted loop pass on in variables, to each other and to the code after the loop.
 *
 * @param reductions declared or found, each of one value
 * @param undeclared the variables of those that no clause names
 * @param lastValues variables that are read after the loop, which leaves in each what the last iteration to assign it did
 * @param carried the other variables that an iteration may read as an earlier one left them
 * @param recurrences those of {@code carried} for which that is plainly meant, and not merely more than can be ruled out
 */
public record CarriedScalars(
        List<Reduction.InVariables> reductions,
        Set<Var> undeclared,
        List<Var> lastValues,
        List<Var> carried,
        List<Var> recurrences) {
    /**
     * Analyses a loop.
     *
     * @param enclosing the reduction clauses of the construct and of the loops around this one
     */
    public static CarriedScalars of(Stmt.For loop, Set<Var> liveAfter, List<Reduction> enclosing) {
        Set<Var> exposed = Liveness.inputs(loop.body(), Set.of());
        Set<Var> visible = new HashSet<>(exposed);
        visible.addAll(liveAfter);
        Map<Var, List<Stmt>> readers = Slices.readers(loop.body());
        Map<Var, List<Stmt>> writers = new LinkedHashMap<>();
        Trees.visit(loop.body(), stmt -> {
            if (Trees.target(stmt) instanceof Var target) {
                writers.computeIfAbsent(target, _ -> new ArrayList<>()).add(stmt);
            }
        });
        CarriedScalars found = new CarriedScalars(
                new ArrayList<>(), new HashSet<>(), new ArrayList<>(), new ArrayList<>(), new ArrayList<>());
        for (Var variable : writers.keySet()) {
            if (!visible.contains(variable) || found.reduces(variable)) {
                continue;
            }
            Reduction.InVariables clause = clauseFor(variable, loop.source().reductions());
            if (clause == null && exposed.contains(variable)) {
                clause = clauseFor(variable, enclosing);
                clause = clause != null ? clause : innerClause(variable, loop.body());
            }
            if (clause != null) {
                found.reductions.add(clause);
            } else if (!exposed.contains(variable)) {
                found.lastValues.add(variable);
            } else if (accumulation(variable, loop.body(), readers, writers, visible)
                    instanceof Reduction.Operator operator) {
                found.reductions.add(new Reduction.InVariables(variable.name(), operator, List.of(variable)));
                found.undeclared.add(variable);
            } else {
                found.carried.add(variable);
                if (isRecurrence(variable, loop.body(), readers, writers)) {
                    found.recurrences.add(variable);
                } else if (liveAfter.contains(variable)) {
                    found.lastValues.add(variable);
                }
            }
        }
        return found;
    }

    private static Reduction.@Nullable Operator accumulation(
            Var variable,
            List<Stmt> body,
            Map<Var, List<Stmt>> readers,
            Map<Var, List<Stmt>> writers,
            Set<Var> visible) {
        Reduction.Operator arithmetic = Accumulation.find(variable, readers, writers, visible);
        return arithmetic != null ? arithmetic : LogicalAccumulation.find(variable, body, readers, writers, visible);
    }

    public boolean reduces(Var variable) {
        return reductions.stream().anyMatch(reduction -> reduction.parts().contains(variable));
    }

    private static Reduction.@Nullable InVariables clauseFor(Var variable, List<Reduction> clauses) {
        for (Reduction clause : clauses) {
            if (clause instanceof Reduction.InVariables r && r.parts().contains(variable)) {
                int size = Operators.parts(r.operator());
                int first = r.parts().indexOf(variable) / size * size;
                return new Reduction.InVariables(
                        r.name(), r.operator(), r.parts().subList(first, first + size));
            }
        }
        return null;
    }

    /** The clause of the inner loops, if they are all that touch the variable. */
    private static Reduction.@Nullable InVariables innerClause(Var variable, List<Stmt> body) {
        Set<Reduction.InVariables> clauses = new HashSet<>();
        List<Stmt> outside = Trees.rewrite(body, stmt -> {
            Reduction.InVariables clause = clauseFor(variable, Trees.reductions(stmt));
            if (clause == null) {
                return List.of(stmt);
            }
            clauses.add(clause);
            return List.of();
        });
        return clauses.size() == 1 && !Trees.variables(outside).contains(variable)
                ? clauses.iterator().next()
                : null;
    }

    private static boolean isRecurrence(
            Var variable, List<Stmt> body, Map<Var, List<Stmt>> readers, Map<Var, List<Stmt>> writers) {
        Set<Var> derived = Slices.forward(List.of(variable), readers);
        Set<Var> sources = Slices.backward(body, seed -> seed.accept(variable), true);
        for (Var link : derived) {
            for (Stmt writer : sources.contains(link) ? writers.getOrDefault(link, List.of()) : List.<Stmt>of()) {
                if (writer instanceof Stmt.Assign s && computesFrom(s.value(), derived)) {
                    return true;
                }
            }
        }
        for (Stmt stmt : body) {
            // Until the first statement that may assign it, a read is certain to see an earlier iteration's value.
            if (Trees.expressions(stmt).stream()
                    .anyMatch(e -> computesFrom(e, Set.of(variable))
                            || (!(stmt instanceof Stmt.Assign) && e.equals(variable)))) {
                return true;
            }
            if (Trees.assigned(List.of(stmt)).contains(variable)) {
                break;
            }
        }
        return false;
    }

    /** Whether the value does more with the variables than hand one on. */
    private static boolean computesFrom(Expr value, Set<Var> variables) {
        return switch (value) {
            case Var _ -> false;
            case Expr.Select s ->
                Exprs.reads(s.condition(), variables)
                        || computesFrom(s.ifTrue(), variables)
                        || computesFrom(s.ifFalse(), variables);
            default -> Exprs.reads(value, variables);
        };
    }
}
