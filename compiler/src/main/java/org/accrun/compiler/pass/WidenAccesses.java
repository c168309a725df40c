package org.accrun.compiler.pass;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.accrun.compiler.ir.BinaryOp;
import org.accrun.compiler.ir.Expr;
import org.accrun.compiler.ir.Exprs;
import org.accrun.compiler.ir.Names;
import org.accrun.compiler.ir.Stmt;
import org.accrun.compiler.ir.Stmts;
import org.accrun.compiler.ir.Trees;
import org.accrun.compiler.ir.Type;
import org.accrun.compiler.ir.Var;

/**
 * Brings together the loads, and the stores, that cover 16 aligned bytes between them, such as those of a struct's
 * members or of an unrolled loop. The emitter then writes them as one. Addresses should be {@link ExpandAddresses expanded}.
 */
public final class WidenAccesses {
    public static final int BYTES = 16;

    /** How many statements apart the accesses may be. */
    private static final int REACH = 160;

    private final Locations locations;
    private final Names names;
    private final boolean stores;

    /** Loads move up to the first of their kind and stores down to the last, so for stores these run backwards. */
    private final List<Stmt> statements;

    private final List<List<Stmt>> replacements = new ArrayList<>();
    private final Map<Integer, Locations.Location> candidates = new HashMap<>();
    private final Map<Integer, Locations.Effects> effects = new HashMap<>();

    private WidenAccesses(List<Stmt> body, boolean stores, Locations locations, Names names) {
        this.locations = locations;
        this.names = names;
        this.stores = stores;
        this.statements = stores ? body.reversed() : body;
        for (Stmt stmt : statements) {
            if ((stmt instanceof Stmt.Store) == stores
                    && locations.at(stmt) instanceof Locations.Location location
                    && suits(location)) {
                candidates.put(replacements.size(), location);
            }
            replacements.add(List.of(stmt));
        }
    }

    public static List<Stmt> run(List<Stmt> body, Locations locations, Names names) {
        List<Stmt> inner = body.stream()
                .map(stmt -> Trees.mapBodies(stmt, each -> run(each, locations, names)))
                .toList();
        List<Stmt> loaded = new WidenAccesses(inner, false, locations, names).result();
        return new WidenAccesses(loaded, true, locations, names).result();
    }

    private boolean suits(Locations.Location location) {
        int bytes = location.type().bytes();
        return (bytes == 4 || bytes == 8)
                && !location.type().isPointer()
                && location.address().type() == Type.PTR
                && location.roots().size() == 1
                && Offsets.past(location.address(), location.roots().iterator().next()) != null
                && locations.isAligned(location);
    }

    private List<Stmt> result() {
        for (int first = 0; first < statements.size(); first++) {
            if (candidates.get(first) instanceof Locations.Location leader) {
                Map<Long, Integer> members = members(first, leader);
                if (members.size() * leader.type().bytes() == BYTES) {
                    gather(first, leader, members);
                }
            }
        }
        return (stores ? replacements.reversed() : replacements)
                .stream().flatMap(List::stream).toList();
    }

    /** The statements that can join the leader, by the constant part of their address. */
    private Map<Long, Integer> members(int first, Locations.Location leader) {
        Polynomial start = Objects.requireNonNull(leader.value());
        Map<Long, Integer> members = new TreeMap<>();
        List<Locations.Location> passed = new ArrayList<>();
        for (int i = first;
                i < Math.min(statements.size(), first + REACH)
                        && members.size() * leader.type().bytes() < BYTES;
                i++) {
            if (candidates.get(i) instanceof Locations.Location other
                    && other.value() instanceof Polynomial value
                    && other.type() == leader.type()
                    && (value.constant() & -BYTES) == (start.constant() & -BYTES)
                    && value.terms().equals(start.terms())
                    && !locations.mayMeet(other, passed)) {
                members.putIfAbsent(value.constant(), i);
            }
            Locations.Effects between = effects.computeIfAbsent(i, at -> locations.effects(statements.get(at)));
            if (between.fence() || leader.reads(between.assigned())) {
                break;
            }
            passed.addAll(between.stores());
            passed.addAll(stores ? between.loads() : List.of());
        }
        return members;
    }

    private void gather(int first, Locations.Location leader, Map<Long, Integer> members) {
        Var root = leader.roots().iterator().next();
        Expr varying = Exprs.binary(
                BinaryOp.SUB,
                Objects.requireNonNull(Offsets.past(leader.address(), root)),
                Objects.requireNonNull(leader.value()).constant());
        // The mask changes nothing, but shows the emitter the alignment.
        Expr base = new Expr.Offset(root, Exprs.binary(BinaryOp.AND, varying, -BYTES));
        List<Stmt> together = new ArrayList<>();
        members.forEach((constant, at) -> {
            Expr address = new Expr.Offset(base, Exprs.i64(constant));
            Var value = names.temporary(leader.type());
            if (statements.get(at) instanceof Stmt.Store store) {
                together.add(new Stmt.Store(address, value, store.access()));
                replacements.set(at, List.of(Stmts.assign(value, store.value())));
            } else if (statements.get(at) instanceof Stmt.Assign(Var target, Expr.Load load)) {
                together.add(Stmts.assign(value, new Expr.Load(load.type(), address, load.access())));
                replacements.set(at, List.of(Stmts.assign(target, value)));
            }
            candidates.remove(at);
        });
        List<Stmt> own = replacements.get(first);
        replacements.set(first, stores ? Stmts.concat(own, together) : Stmts.concat(together, own));
    }
}
