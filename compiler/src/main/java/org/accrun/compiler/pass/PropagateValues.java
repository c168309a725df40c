package org.accrun.compiler.pass;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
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
import org.accrun.compiler.ir.Type;
import org.accrun.compiler.ir.Var;

/**
 * Replaces a variable by its value where that is a constant, a copy, a fixed address, or small and read only once, and
 * reuses a load that nothing can have changed. Loads stay in assignments of their own.
 */
public final class PropagateValues {
    private static final int MAX_NODES = 24;

    /** Stands for all of memory, as a variable that every write assigns. */
    private static final Var MEMORY = new Var("memory", -1, Type.PTR);

    /** A value that holds until one of {@code inputs} is assigned after {@code time}. */
    private record Known(Expr value, List<Var> inputs, int time) {}

    private record Place(Type type, Expr address) {}

    private final Map<Var, Integer> assignments;
    private final Map<Var, Integer> reads;
    private final Set<Var> results;
    private final Map<Var, Integer> lastAssigned = new HashMap<>();
    private final Map<Var, Known> values = new HashMap<>();
    private final Map<Place, Known> loaded = new HashMap<>();

    /** Variables that only ever get one value, so that leaving a branch or loop forgets nothing about them. */
    private final Set<Var> fixed = new HashSet<>();

    private int clock;

    private PropagateValues(List<Stmt> body, Set<Var> results) {
        this.assignments = Stmts.assignmentCounts(body);
        this.reads = Stmts.readCounts(body);
        this.results = results;
        // A variable that is read before its only assignment has a second value, the one it came with.
        for (Var input : Liveness.inputs(body, results)) {
            assignments.computeIfPresent(input, (_, count) -> count + 1);
        }
    }

    public static List<Stmt> run(List<Stmt> body, Set<Var> results, Names names) {
        return new PropagateValues(body, results).body(body);
    }

    private List<Stmt> body(List<Stmt> body) {
        List<Stmt> out = new ArrayList<>();
        for (Stmt stmt : body) {
            statement(stmt, out);
        }
        return out;
    }

    private void statement(Stmt original, List<Stmt> out) {
        if (original instanceof Stmt.For) {
            // The bounds must not come to read what the body assigns.
            forget(List.of(original));
        }
        Stmt stmt = Trees.mapExpressions(original, this::expression);
        switch (stmt) {
            case Stmt.Assign s -> assignment(s, out);
            case Stmt.If s
            when s.condition() instanceof Expr.Const c -> out.addAll(body(c.bits() != 0 ? s.then() : s.otherwise()));
            case Stmt.If s -> out.add(branches(s));
            case Stmt.Block _, Stmt.Loop _, Stmt.For _ -> {
                if (stmt instanceof Stmt.Loop) {
                    forget(List.of(stmt));
                }
                out.add(Trees.mapBodies(stmt, this::body));
                forget(List.of(stmt));
            }
            default -> {
                if (stmt instanceof Stmt.Allocate s && isAssignedOnce(s.target())) {
                    fixed.add(s.target());
                }
                forget(List.of(stmt));
                out.add(stmt);
            }
        }
    }

    private Stmt branches(Stmt.If s) {
        List<Stmt> then = body(s.then());
        forget(s.then());
        List<Stmt> otherwise = body(s.otherwise());
        forget(s.otherwise());
        return new Stmt.If(s.condition(), then, otherwise);
    }

    private void assignment(Stmt.Assign s, List<Stmt> out) {
        Var target = s.target();
        Expr value = s.value();
        if (value instanceof Expr.Load load) {
            Known earlier = loaded.get(new Place(load.type(), load.address()));
            value = earlier != null && holds(earlier) ? earlier.value() : value;
        }
        if (value.equals(target)) {
            return;
        }
        out.add(new Stmt.Assign(target, value));
        lastAssigned.put(target, ++clock);
        values.remove(target);
        List<Var> inputs = new ArrayList<>();
        Trees.visit(value, e -> {
            if (e instanceof Var v) {
                inputs.add(v);
            }
        });
        if (inputs.contains(target)) {
            return;
        }
        if (isCheap(value)
                && isAssignedOnce(target)
                && inputs.stream().allMatch(v -> fixed.contains(v) || !assignments.containsKey(v))) {
            fixed.add(target);
        }
        inputs.add(target);
        if (value instanceof Expr.Load load) {
            inputs.add(MEMORY);
            loaded.put(new Place(load.type(), load.address()), new Known(target, inputs, clock));
        } else if (isCheap(value) || (isReadOnce(target) && Exprs.size(value) <= MAX_NODES && !Exprs.loads(value))) {
            values.put(target, new Known(value, inputs, clock));
        }
    }

    private boolean isAssignedOnce(Var variable) {
        return assignments.getOrDefault(variable, 0) == 1;
    }

    private boolean isReadOnce(Var variable) {
        return reads.getOrDefault(variable, 0) == 1 && isAssignedOnce(variable) && !results.contains(variable);
    }

    /** A pointer's number counts too: it must be taken where it is used, since host and device number it differently. */
    private static boolean isCheap(Expr value) {
        return (value instanceof Expr.Convert c && c.value().type().isPointer() && isCheap(c.value()))
                || value instanceof Var
                || value instanceof Expr.Const
                || (value instanceof Expr.Offset o && o.pointer() instanceof Var && o.bytes() instanceof Expr.Const);
    }

    private Expr expression(Expr expr) {
        return Trees.rewrite(expr, e -> {
            Known known = e instanceof Var v ? values.get(v) : null;
            return known != null && holds(known) ? known.value() : FoldConstants.node(e);
        });
    }

    private boolean holds(Known known) {
        for (Var input : known.inputs()) {
            if (lastAssigned.getOrDefault(input, 0) > known.time()) {
                return false;
            }
        }
        return true;
    }

    private void forget(List<Stmt> body) {
        clock++;
        Trees.visit(body, stmt -> {
            Var target = Trees.target(stmt);
            if (target != null && !fixed.contains(target)) {
                lastAssigned.put(target, clock);
            }
            if (Stmts.writes(stmt) || stmt instanceof Stmt.Barrier) {
                lastAssigned.put(MEMORY, clock);
            }
        });
    }
}
