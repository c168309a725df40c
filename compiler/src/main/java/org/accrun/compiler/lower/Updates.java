package org.accrun.compiler.lower;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.accrun.compiler.analysis.Operators;
import org.accrun.compiler.ir.BinaryOp;
import org.accrun.compiler.ir.ConvertOp;
import org.accrun.compiler.ir.Expr;
import org.accrun.compiler.ir.Exprs;
import org.accrun.compiler.ir.MathFunction;
import org.accrun.compiler.ir.Reduction;
import org.accrun.compiler.ir.Stmt;
import org.accrun.compiler.ir.Stmts;
import org.accrun.compiler.ir.Trees;
import org.accrun.compiler.ir.Var;
import org.accrun.compiler.pass.Locations;
import org.accrun.compiler.pass.Offsets;

/**
 * Finds the statements that load an element of a reduced array, combine something with it and store it again. Where an
 * array is only updated so, nothing needs to read it, and the updates may happen later or elsewhere.
 */
final class Updates {
    /** What stands in for an update. */
    interface Replacement {
        /**
         * A {@code distance} other than 0 is that from the element of the latest update which had 0. The two then always
         * happen together, and the updates between them have other elements.
         */
        List<Stmt> of(Expr offset, Expr value, long distance);
    }

    private final Var root;
    private final Reduction.Operator operator;
    private final Locations locations;
    private final Map<Var, Integer> reads;
    private final Set<Var> results;
    private final Replacement replacement;
    private boolean complete = true;

    private Updates(List<Stmt> body, Set<Var> results, Var root, Reduction.Operator operator, Replacement replacement) {
        this.root = root;
        this.operator = operator;
        this.locations = Locations.of(body, List.of());
        this.reads = Stmts.readCounts(body);
        this.results = results;
        this.replacement = replacement;
    }

    /** The body with its updates replaced; empty if it does anything else with the array. It has {@link Offsets}. */
    static Optional<List<Stmt>> replace(
            List<Stmt> body, Set<Var> results, Var root, Reduction.Operator operator, Replacement replacement) {
        Updates updates = new Updates(body, results, root, operator, replacement);
        List<Stmt> replaced = updates.body(body);
        return updates.complete ? Optional.of(replaced) : Optional.empty();
    }

    private List<Stmt> body(List<Stmt> body) {
        List<Stmt> out = new ArrayList<>();
        BitSet ends = new BitSet();
        List<Locations.Location> recent = new ArrayList<>();
        for (int i = 0; i < body.size(); i++) {
            Stmt stmt = body.get(i);
            if (!(locations.at(stmt) instanceof Locations.Location location
                    && Offsets.past(location.address(), root) instanceof Expr offset)) {
                complete &= Trees.expressions(stmt).stream().noneMatch(e -> Exprs.reads(e, Set.of(root)));
                out.add(Trees.mapBodies(stmt, this::body));
            } else if (stmt instanceof Stmt.Store store) {
                complete &= ends.get(i);
                if (locations.mayMeet(location, recent)) {
                    recent.clear();
                }
                recent.add(location);
                out.addAll(replacement.of(offset, store.value(), constant(location) - constant(recent.getFirst())));
            } else if (stmt instanceof Stmt.Assign load) {
                int end = end(body, i, load.target(), location);
                complete &= end >= 0 && !ends.get(end);
                ends.set(Math.max(0, end));
                // What would have been stored is then just what is to be combined.
                out.add(Stmts.assign(
                        load.target(),
                        Operators.identity(operator, location.type()).getFirst()));
            }
            if (Stmts.jumpsOut(List.of(stmt))
                    || Trees.any(List.of(stmt), Stmt.Trap.class::isInstance)
                    || !Trees.bodies(stmt).isEmpty()
                    || (Trees.target(stmt) instanceof Var target
                            && recent.stream().anyMatch(each -> each.reads(Set.of(target))))) {
                recent.clear();
            }
        }
        return out;
    }

    private static long constant(Locations.Location location) {
        return Objects.requireNonNull(location.value()).constant();
    }

    /** The position of the store that ends the update which a load starts, or -1. */
    private int end(List<Stmt> body, int start, Var loaded, Locations.Location location) {
        Var link = loaded;
        for (int i = start + 1; i < body.size() && reads.getOrDefault(link, 0) == 1 && !results.contains(link); i++) {
            Stmt stmt = body.get(i);
            Locations.Effects effects = locations.effects(stmt);
            if (stmt instanceof Stmt.Store store && continues(store.value(), link)) {
                return location.isSame(
                                locations.at(store.address(), store.value().type()))
                        ? i
                        : -1;
            }
            if (Stmts.jumpsOut(List.of(stmt))
                    || location.reads(effects.assigned())
                    || effects.stores().stream()
                            .anyMatch(other -> other.roots().contains(root) && locations.mayMeet(location, other))) {
                return -1;
            }
            if (stmt instanceof Stmt.Assign s && continues(s.value(), link)) {
                link = s.target();
            } else if (effects.assigned().contains(link)) {
                return -1;
            }
        }
        return -1;
    }

    /** Whether the value combines the variable with others by the operator. */
    private boolean continues(Expr value, Var link) {
        return switch (value) {
            case Var v -> v.equals(link);
            case Expr.Binary e
            when e.op() == BinaryOp.SUB -> operator == Reduction.Operator.ADD && continues(e.left(), link);
            case Expr.Binary e ->
                e.op().name().equals(operator.name()) && (continues(e.left(), link) || continues(e.right(), link));
            case Expr.Apply e ->
                e.function() == MathFunction.FMA
                        && operator == Reduction.Operator.ADD
                        && continues(e.operands().getLast(), link);
            // C adds narrow integers as int, and a float to a double as double.
            case Expr.Convert e ->
                operator == Reduction.Operator.ADD
                        && e.op() != ConvertOp.REINTERPRET
                        && e.type().isFloat() == e.value().type().isFloat()
                        && e.type().bits() >= link.type().bits()
                        && continues(e.value(), link);
            default -> false;
        };
    }
}
