package org.accrun.compiler.lower;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.accrun.compiler.ir.Exprs;
import org.accrun.compiler.ir.Names;
import org.accrun.compiler.ir.Stmt;
import org.accrun.compiler.ir.Stmts;
import org.accrun.compiler.ir.Trees;
import org.accrun.compiler.ir.Type;
import org.accrun.compiler.ir.Var;
import org.accrun.compiler.pass.Locations;
import org.accrun.compiler.pass.Polynomial;
import org.jspecify.annotations.Nullable;

/**
 * Lets a lane keep its part of a row in variables from one loop to the next, so that the row is read once and only its
 * final values are stored. The loops must have equal bounds and be shared out alike. A variable that is kept stands for
 * one in each iteration, which is for {@link LaneSteps} to make true.
 */
final class KeptRows {
    /** An element that each iteration has in a variable. {@code store} is the statement that wrote it, until it is read. */
    private static final class Row {
        final Locations.Location location;
        final Stmt.For loop;
        final Var value;

        @Nullable
        Stmt store;

        Row(Locations.Location location, Stmt.For loop, Var value, @Nullable Stmt store) {
            this.location = location;
            this.loop = loop;
            this.value = value;
            this.store = store;
        }
    }

    /** The registers that a lane may spend. */
    private static final int MOST_BYTES = 256;

    private final Map<Var, Integer> iterations;
    private final Locations locations;
    private final Names names;
    private final Map<Type, Var> indices = new HashMap<>();
    private final Set<Var> kept = new HashSet<>();
    private final Set<Stmt> overwritten = Collections.newSetFromMap(new IdentityHashMap<>());

    /** {@code iterations} tells for each loop that may take part how many of its iterations a lane has. */
    KeptRows(Map<Var, Integer> iterations, Locations locations, Names names) {
        this.iterations = iterations;
        this.locations = locations;
        this.names = names;
    }

    Set<Var> kept() {
        return kept;
    }

    List<Stmt> run(List<Stmt> body) {
        List<Row> rows = new ArrayList<>();
        Set<Var> used = new HashSet<>();
        List<Stmt> out = new ArrayList<>();
        for (Stmt stmt : body) {
            if (stmt instanceof Stmt.For loop && iterations.containsKey(loop.index())) {
                out.add(Trees.mapBodies(loop, _ -> follow(loop, rows, used)));
            } else {
                forget(stmt, rows);
                out.add(Trees.mapBodies(stmt, this::run));
            }
        }
        return out.stream()
                .map(stmt -> Trees.mapBodies(
                        stmt,
                        inner -> inner.stream()
                                .filter(each -> !overwritten.contains(each))
                                .toList()))
                .toList();
    }

    /** Since the loop is parallel, no other iteration of it touches an element that this one writes, nor writes one that it reads. */
    private List<Stmt> follow(Stmt.For loop, List<Row> rows, Set<Var> used) {
        List<Stmt> out = new ArrayList<>();
        for (Stmt stmt : loop.body()) {
            if (!(walked(stmt, loop) instanceof Locations.Location location)) {
                forget(stmt, rows);
                out.add(stmt);
                continue;
            }
            Row same = rows.stream()
                    .filter(row -> row.location.isSame(location)
                            && row.loop.from().equals(loop.from())
                            && row.loop.to().equals(loop.to()))
                    .findFirst()
                    .orElse(null);
            if (stmt instanceof Stmt.Store s) {
                if (same != null && same.store != null) {
                    overwritten.add(same.store);
                }
                forget(stmt, rows);
                Var value = names.define("", s.value(), out);
                out.add(new Stmt.Store(s.address(), value, s.access()));
                rows.add(new Row(location, loop, value, out.getLast()));
            } else if (stmt instanceof Stmt.Assign s && same != null && mayKeep(same, loop, used)) {
                out.add(Stmts.assign(s.target(), same.value));
                rows.removeIf(row -> row.location.reads(Set.of(s.target())));
            } else if (stmt instanceof Stmt.Assign s) {
                forget(stmt, rows);
                Var value = names.define(s.target().name(), s.value(), out);
                out.add(Stmts.assign(s.target(), value));
                rows.add(new Row(location, loop, value, null));
            }
        }
        return out;
    }

    private boolean mayKeep(Row row, Stmt.For loop, Set<Var> used) {
        if (row.loop.index().equals(loop.index()) || used.contains(row.value)) {
            return true;
        }
        int bytes = Stream.concat(used.stream(), Stream.of(row.value))
                .mapToInt(value -> Math.max(4, value.type().bytes()))
                .sum();
        if (bytes * iterations.getOrDefault(loop.index(), 0) > MOST_BYTES) {
            return false;
        }
        used.add(row.value);
        kept.add(row.value);
        return true;
    }

    /** The element of a plain access that moves on with the loop, in terms of an index that all loops share. */
    private Locations.@Nullable Location walked(Stmt stmt, Stmt.For loop) {
        if (!(locations.at(stmt) instanceof Locations.Location own)
                || own.reads(Trees.assigned(loop.body()))
                || own.type() == Type.F80) {
            return null;
        }
        Var index = indices.computeIfAbsent(loop.index().type(), names::temporary);
        Locations.Location location =
                locations.at(Exprs.substitute(own.address(), Map.of(loop.index(), index)), own.type());
        return location.value() instanceof Polynomial value && value.coefficient(index) != 0 ? location : null;
    }

    /** The statement may touch any iteration's element, so only the roots tell what it leaves alone. */
    private void forget(Stmt stmt, List<Row> rows) {
        Locations.Effects effects = locations.effects(stmt);
        rows.removeIf(row -> effects.fence()
                || row.location.reads(effects.assigned())
                || locations.mayMeet(row.location.vague(), effects.stores()));
        rows.stream()
                .filter(row -> locations.mayMeet(row.location.vague(), effects.loads()))
                .forEach(row -> row.store = null);
    }
}
