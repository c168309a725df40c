package org.accrun.compiler.pass;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.accrun.compiler.analysis.Liveness;
import org.accrun.compiler.analysis.PointerRoots;
import org.accrun.compiler.ir.Expr;
import org.accrun.compiler.ir.Exprs;
import org.accrun.compiler.ir.Kernel;
import org.accrun.compiler.ir.Stmt;
import org.accrun.compiler.ir.Stmts;
import org.accrun.compiler.ir.Trees;
import org.accrun.compiler.ir.Type;
import org.accrun.compiler.ir.Var;
import org.jspecify.annotations.Nullable;

/** Tells which accesses of a body may meet, from their addresses and from what a launch promises of its pointers. */
public final class Locations {
    /**
     * What one access touches. Two can be compared as long as no variable of either address is assigned between them.
     *
     * @param value null if no more is known than the roots
     */
    public record Location(
            Expr address,
            Set<Var> variables,
            Type type,
            Set<Var> roots,
            @Nullable Polynomial value) {
        public boolean isSame(Location other) {
            return value != null && type == other.type && value.equals(other.value);
        }

        public boolean reads(Set<Var> others) {
            return !Collections.disjoint(others, variables);
        }

        public Location vague() {
            return new Location(address, variables, type, roots, null);
        }
    }

    /**
     * What a statement and its bodies do.
     *
     * @param fence no access may be moved across it
     */
    public record Effects(List<Location> loads, List<Location> stores, Set<Var> assigned, boolean fence) {}

    /** So few strides make up a difference that it cannot wrap around to nothing. */
    private static final int MOST_STRIDES = 64;

    private final PointerRoots roots;
    private final Set<Var> unaliased;
    private final Set<Var> aligned;
    private final Set<Polynomial> strides;

    private Locations(PointerRoots roots, Set<Var> unaliased, Set<Var> aligned, Set<Polynomial> strides) {
        this.roots = roots;
        this.unaliased = unaliased;
        this.aligned = aligned;
        this.strides = strides;
    }

    public static Locations of(List<Stmt> body, List<Kernel.Parameter> pointers) {
        Set<Var> inputs = Liveness.inputs(body, Set.of());
        PointerRoots roots = new PointerRoots(body, inputs);
        Set<Var> aligned = new HashSet<>(inputs);
        aligned.removeIf(input -> input.type() != Type.GROUP_PTR);
        Set<Var> unaliased = new HashSet<>(aligned);
        for (Kernel.Parameter pointer : pointers) {
            if (pointer.unaliased()) {
                unaliased.add(pointer.variable());
            }
            if (pointer.alignment() >= WidenAccesses.BYTES) {
                aligned.add(pointer.variable());
            }
        }
        aligned.removeAll(Trees.assigned(body));
        Trees.visit(body, stmt -> {
            if (stmt instanceof Stmt.Allocate s && !roots.escapes(s.target())) {
                unaliased.add(s.target());
            }
        });
        return new Locations(roots, unaliased, aligned, Set.of());
    }

    /** The same, for code that runs only if none of these distances between elements is zero. */
    Locations assuming(Set<Polynomial> nonZero) {
        return new Locations(roots, unaliased, aligned, nonZero);
    }

    public Location at(Expr address, Type type) {
        Set<Var> variables = new HashSet<>();
        Trees.visit(address, e -> {
            if (e instanceof Var variable) {
                variables.add(variable);
            }
        });
        return new Location(
                address,
                variables,
                type,
                roots.of(address),
                Exprs.loads(address) ? null : Polynomial.ofAddress(address));
    }

    /** What a statement accesses that is a plain load or a plain store; null for any other. */
    public @Nullable Location at(Stmt stmt) {
        return switch (stmt) {
            case Stmt.Assign(Var _, Expr.Load load)
            when !Exprs.loads(load.address()) -> at(load.address(), load.type());
            case Stmt.Store s
            when !Exprs.loads(s.address()) && !Exprs.loads(s.value()) ->
                at(s.address(), s.value().type());
            default -> null;
        };
    }

    /** Whether the constant part of the address alone decides where in a wide access it lies. */
    public boolean isAligned(Location location) {
        return location.value() instanceof Polynomial value
                && location.roots().stream()
                        .anyMatch(root -> aligned.contains(root) && value.stepsBy(WidenAccesses.BYTES, root));
    }

    public Effects effects(Stmt stmt) {
        List<Stmt> alone = List.of(stmt);
        Set<Var> assigned = Trees.assigned(alone);
        List<Location> loads = new ArrayList<>();
        List<Location> stores = new ArrayList<>();
        UnaryOperator<Location> seen = inner -> inner.reads(assigned) ? inner.vague() : inner;
        Trees.visitExpressions(alone, e -> {
            if (e instanceof Expr.Load load) {
                loads.add(seen.apply(at(load.address(), load.type())));
            }
        });
        Trees.visit(alone, inner -> {
            if (inner instanceof Stmt.Store s) {
                stores.add(seen.apply(at(s.address(), s.value().type())));
            }
        });
        boolean fence = Stmts.jumpsOut(alone)
                || Trees.any(
                        alone,
                        inner -> inner instanceof Stmt.Barrier
                                || inner instanceof Stmt.Loop
                                || (Stmts.hasEffect(inner) && !(inner instanceof Stmt.Store)));
        return new Effects(loads, stores, assigned, fence);
    }

    public boolean mayMeet(Location location, List<Location> others) {
        for (Location other : others) {
            if (mayMeet(location, other)) {
                return true;
            }
        }
        return false;
    }

    public boolean mayMeet(Location a, Location b) {
        if (areApart(a.roots(), b.roots())) {
            return false;
        }
        if (!(a.value() instanceof Polynomial first && b.value() instanceof Polynomial second)) {
            return true;
        }
        if (first.terms().equals(second.terms())) {
            long past = (int) (second.constant() - first.constant());
            return past < a.type().bytes() && -past < b.type().bytes();
        }
        // Accesses are aligned to their size, so two of one size meet only at the same address.
        return a.type() != b.type() || strides.stream().noneMatch(stride -> isMultiple(second.minus(first), stride));
    }

    private static boolean isMultiple(Polynomial distance, Polynomial stride) {
        long times = distance.ratio(stride);
        return times != 0 && Math.abs(times) <= MOST_STRIDES && distance.constant() == times * stride.constant();
    }

    private boolean areApart(Set<Var> first, Set<Var> second) {
        return !first.isEmpty()
                && !second.isEmpty()
                && Collections.disjoint(first, second)
                && (unaliased.containsAll(first) || unaliased.containsAll(second));
    }
}
