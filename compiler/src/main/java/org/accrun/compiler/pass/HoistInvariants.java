package org.accrun.compiler.pass;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.accrun.compiler.analysis.Liveness;
import org.accrun.compiler.analysis.PointerRoots;
import org.accrun.compiler.analysis.Slices;
import org.accrun.compiler.ir.Expr;
import org.accrun.compiler.ir.Names;
import org.accrun.compiler.ir.Stmt;
import org.accrun.compiler.ir.Stmts;
import org.accrun.compiler.ir.Trees;
import org.accrun.compiler.ir.Var;

/**
 * Moves what a piece of code computes the same way every time to before it, where the host evaluates it once. That
 * includes pointers and sizes in memory, on the assumption, which the launch checks, that the code does not change them.
 */
public final class HoistInvariants {
    /**
     * The outcome.
     *
     * @param prologue assignments, of which those that load rest on the assumption
     */
    public record Hoisted(List<Stmt> prologue, List<Stmt> body) {}

    private final Names names;
    private final Map<Var, Integer> assignments;
    private final Set<Var> liveOnEntry;
    private final Set<Var> steering;
    private final Set<Expr> storedAddresses = new HashSet<>();
    private final Map<Expr, Var> hoisted = new HashMap<>();
    private final List<Stmt> prologue = new ArrayList<>();
    private final boolean loads;
    private final boolean addresses;

    private HoistInvariants(List<Stmt> body, Set<Var> results, boolean loads, boolean addresses, Names names) {
        this.addresses = addresses;
        this.names = names;
        this.loads = loads;
        this.assignments = Stmts.assignmentCounts(body);
        this.liveOnEntry = Liveness.inputs(body, results);
        this.steering = Slices.backward(body, seed -> Trees.visit(body, stmt -> offerSteering(stmt, seed)), true);
        Trees.visit(body, stmt -> {
            if (Stmts.writes(stmt)) {
                storedAddresses.add(Trees.expressions(stmt).getFirst());
            }
        });
    }

    /**
     * Hoists what it can.
     *
     * @param loads whether to make the assumption
     * @param addresses whether fixed addresses move too, so that each member of an object gets a pointer of its own
     */
    public static Hoisted run(List<Stmt> body, Set<Var> results, boolean loads, boolean addresses, Names names) {
        HoistInvariants pass = new HoistInvariants(body, results, loads, addresses, names);
        List<Stmt> rest = pass.body(body);
        return new Hoisted(pass.prologue, rest);
    }

    /** Offers the addresses, bounds and exit tests of a statement. */
    private static void offerSteering(Stmt stmt, Consumer<Expr> seed) {
        List<Expr> expressions = Trees.expressions(stmt);
        if (stmt instanceof Stmt.For
                || stmt instanceof Stmt.Allocate
                || (stmt instanceof Stmt.If s && Stmts.endsAbruptly(s.then()))) {
            expressions.forEach(seed);
        }
        expressions.forEach(expr -> Trees.visit(expr, e -> {
            if (e.type().isPointer()) {
                seed.accept(e);
            }
        }));
    }

    private List<Stmt> body(List<Stmt> body) {
        List<Stmt> out = new ArrayList<>();
        for (Stmt stmt : body) {
            if (stmt instanceof Stmt.Assign s
                    && assignments.getOrDefault(s.target(), 0) == 1
                    && !liveOnEntry.contains(s.target())
                    && isMovable(s.target(), s.value())) {
                prologue.add(s);
                assignments.remove(s.target());
            } else if (stmt instanceof Stmt.Assign s
                    && s.value() instanceof Expr.Load
                    && isMovable(s.target(), s.value())) {
                out.add(Stmts.assign(s.target(), names.define(s.target().name(), s.value(), prologue)));
            } else {
                out.add(Trees.mapBodies(Trees.mapExpressions(stmt, this::parts), this::body));
            }
        }
        return out;
    }

    private boolean isMovable(Var target, Expr value) {
        if (value instanceof Expr.Load load) {
            boolean wanted = load.type().isPointer() || (load.type().isInteger() && steering.contains(target));
            return loads && wanted && isInvariant(load.address()) && !storedAddresses.contains(load.address());
        }
        // An address stays with its access, so that the launch sees which object it lies in. The device's own
        // arithmetic computes floats, so that they do not depend on which statement they stand in.
        return isInvariant(value)
                && (addresses || !(value instanceof Expr.Offset))
                && !value.type().isFloat();
    }

    private boolean isInvariant(Expr expr) {
        return !Trees.any(
                        expr,
                        e -> e instanceof Expr.Load
                                || e instanceof Expr.Query
                                || (e instanceof Var v && assignments.containsKey(v)))
                && PointerRoots.numbered(expr).isEmpty();
    }

    /** Hoists the largest parts that are invariant integers or addresses. */
    private Expr parts(Expr expr) {
        if (expr instanceof Var || expr instanceof Expr.Const || expr instanceof Expr.Symbol) {
            return expr;
        }
        if ((expr.type().isInteger() || (addresses && expr instanceof Expr.Offset)) && isInvariant(expr)) {
            return hoisted.computeIfAbsent(expr, _ -> names.define("", expr, prologue));
        }
        return Trees.mapOperands(
                expr, expr instanceof Expr.Compare || expr instanceof Expr.Convert ? this::mark : this::parts);
    }

    /** The end of one member is the start of the next, so an address that is only compared gets a pointer to itself. */
    private Expr mark(Expr operand) {
        return addresses && operand instanceof Expr.Offset && isInvariant(operand)
                ? names.define("", operand, prologue)
                : parts(operand);
    }
}
