package org.accrun.runtime.launch;

import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import org.accrun.compiler.analysis.PointerRoots;
import org.accrun.compiler.analysis.Slices;
import org.accrun.compiler.interpret.Formula;
import org.accrun.compiler.interpret.Frame;
import org.accrun.compiler.interpret.Loads;
import org.accrun.compiler.ir.Expr;
import org.accrun.compiler.ir.Stmt;
import org.accrun.compiler.ir.Stmts;
import org.accrun.compiler.ir.Trees;
import org.accrun.compiler.ir.Var;
import org.accrun.compiler.plan.Nest;
import org.jspecify.annotations.Nullable;

/**
 * Finds which pointers of its tables a launch loads, by going through its branches on the host. A table may hold
 * placeholders for rows that a condition skips. Only memory that the nest does not write decides a branch; otherwise both ways count.
 */
final class LoadedSlots {
    private static final int MOST_STEPS = 1 << 22;

    private final Nest nest;
    private final Loads memory;
    private final Frame values = new Frame();
    private final Set<Var> known = new HashSet<>();
    private final Set<Long> slots = new HashSet<>();
    private final IdentityHashMap<Stmt, Boolean> loadsPointers = new IdentityHashMap<>();
    /** A jump may skip an assignment to any other variable. */
    private final Set<Var> assignedOnce = new HashSet<>();

    private final IdentityHashMap<Expr, Formula> formulas = new IdentityHashMap<>();
    private int steps;

    private LoadedSlots(Nest nest, Loads memory) {
        this.nest = nest;
        this.memory = memory;
        Stmts.assignmentCounts(nest.body()).forEach((variable, count) -> {
            if (count == 1 && !nest.inputs().contains(variable)) {
                assignedOnce.add(variable);
            }
        });
    }

    /** Their device addresses, or null if they cannot be told. The pointers are resolved. */
    static @Nullable Set<Long> of(Nest nest, NestPointers pointers, Frame frame, Loads memory) {
        LoadedSlots search = new LoadedSlots(nest, memory);
        for (Var input : nest.inputs()) {
            int root = pointers.roots().indexOf(input);
            search.values.set(input, root < 0 ? frame.get(input) : pointers.use(root).deviceAddress);
            search.known.add(input);
        }
        return search.run(nest.body()) ? search.slots : null;
    }

    /** Returns false once it has met a pointer whose address it does not know. A jump is passed over, which only adds slots. */
    private boolean run(List<Stmt> body) {
        for (Stmt stmt : body) {
            if (++steps > MOST_STEPS || !run(stmt)) {
                return false;
            }
        }
        return true;
    }

    private boolean run(Stmt stmt) {
        if (stmt instanceof Stmt.Assign s) {
            if (s.value() instanceof Expr.Load load && load.type().isPointer()) {
                known.remove(s.target());
                if (isKnown(load.address())) {
                    slots.add(value(load.address()));
                    return true;
                }
                return false;
            }
            assign(s.target(), s.value());
            return true;
        }
        boolean followed =
                !loadsPointers.computeIfAbsent(stmt, _ -> Trees.any(List.of(stmt), LoadedSlots::loadsPointer))
                        || switch (stmt) {
                            case Stmt.If s
                            when isKnown(s.condition()) -> run(value(s.condition()) != 0 ? s.then() : s.otherwise());
                            case Stmt.If s -> unsure(s.then()) && unsure(s.otherwise());
                            case Stmt.For s -> counted(s);
                            default -> Trees.bodies(stmt).stream().allMatch(this::unsure);
                        };
        known.removeAll(Trees.assigned(List.of(stmt)));
        return followed;
    }

    /** Goes through the iterations only if the index matters. */
    private boolean counted(Stmt.For loop) {
        Set<Var> deciding = Slices.backward(
                loop.body(),
                seed -> Trees.visit(loop.body(), stmt -> {
                    if (loadsPointer(stmt)
                            || (stmt instanceof Stmt.If && Trees.any(List.of(stmt), LoadedSlots::loadsPointer))) {
                        Trees.expressions(stmt).forEach(seed);
                    }
                }),
                true);
        known.remove(loop.index());
        if (!deciding.contains(loop.index()) || !isKnown(loop.from()) || !isKnown(loop.to())) {
            return unsure(loop.body());
        }
        Set<Var> assigned = Trees.assigned(loop.body());
        for (long index = value(loop.from()), to = value(loop.to()); index < to; index++) {
            known.removeAll(assigned);
            values.set(loop.index(), index);
            known.add(loop.index());
            if (!run(loop.body())) {
                return false;
            }
        }
        return true;
    }

    /** Runs a body that may run any number of times. */
    private boolean unsure(List<Stmt> body) {
        known.removeAll(Trees.assigned(body));
        boolean followed = run(body);
        known.removeAll(Trees.assigned(body));
        return followed;
    }

    private void assign(Var target, Expr value) {
        if (isKnown(value) && assignedOnce.contains(target)) {
            values.set(target, value(value));
            known.add(target);
        } else {
            known.remove(target);
        }
    }

    private static boolean loadsPointer(Stmt stmt) {
        return stmt instanceof Stmt.Assign(Var _, Expr.Load load) && load.type().isPointer();
    }

    /** The device may round otherwise than the host, so a float is only compared. */
    private boolean isKnown(Expr expr) {
        return !Trees.any(expr, e -> switch (e) {
            case Var variable -> !known.contains(variable);
            case Expr.Load load ->
                nest.roots().of(load.address()).stream()
                        .anyMatch(root -> root.equals(PointerRoots.LOADED) || nest.writes(root));
            case Expr.Query _, Expr.Apply _ -> true;
            default -> e instanceof Expr.Binary && e.type().isFloat();
        });
    }

    private long value(Expr expr) {
        return formulas.computeIfAbsent(expr, Formula::of).evaluate(values, memory);
    }
}
