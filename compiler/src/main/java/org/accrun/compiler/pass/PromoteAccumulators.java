package org.accrun.compiler.pass;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.stream.Collectors;
import org.accrun.compiler.analysis.Liveness;
import org.accrun.compiler.analysis.PointerRoots;
import org.accrun.compiler.ir.Expr;
import org.accrun.compiler.ir.Exprs;
import org.accrun.compiler.ir.Names;
import org.accrun.compiler.ir.Reduction;
import org.accrun.compiler.ir.Stmt;
import org.accrun.compiler.ir.Stmts;
import org.accrun.compiler.ir.Trees;
import org.accrun.compiler.ir.Type;
import org.accrun.compiler.ir.Var;
import org.jspecify.annotations.Nullable;

/**
 * Keeps an element that a counted loop updates in every iteration, such as {@code y[i]} in {@code y[i] += a[j]}, in a
 * variable while the loop runs. The update may then turn out to be a reduction. This is right only if the loop reaches
 * the element through no other pointer, which is for the caller to make sure of.
 *
 * @param elements a load of each element that was promoted
 */
public record PromoteAccumulators(List<Stmt> body, List<Expr.Load> elements) {
    private static final int MAX_MEMBERS = 16;

    public static PromoteAccumulators run(List<Stmt> body, Names names) {
        PointerRoots roots = new PointerRoots(body, Liveness.inputs(body, Set.of()));
        List<Expr.Load> elements = new ArrayList<>();
        List<Stmt> promoted = Trees.rewrite(
                ExpandAddresses.run(body),
                stmt -> stmt instanceof Stmt.For loop ? promote(loop, roots, elements, names) : List.of(stmt));
        return new PromoteAccumulators(elements.isEmpty() ? body : promoted, elements);
    }

    private static List<Stmt> promote(Stmt.For loop, PointerRoots roots, List<Expr.Load> elements, Names names) {
        if (Trees.any(
                List.of(loop),
                stmt -> stmt instanceof Stmt.Call
                        || stmt instanceof Stmt.Trap
                        || Trees.reductions(stmt).stream().anyMatch(Reduction.InMemory.class::isInstance))) {
            return List.of(loop);
        }
        Map<Expr, Var> held = new LinkedHashMap<>();
        List<Stmt> before = new ArrayList<>();
        List<Stmt> after = new ArrayList<>();
        Expr runs = Exprs.less(loop.from(), loop.to());
        for (Expr.Load element : candidates(loop, roots)) {
            Var variable = names.define(element.access().name(), Exprs.constant(element.type(), 0), before);
            before.add(Stmts.when(runs, List.of(Stmts.assign(variable, element))));
            after.add(Stmts.when(runs, List.of(new Stmt.Store(element.address(), variable, element.access()))));
            held.put(element.address(), variable);
            elements.add(element);
        }
        List<Stmt> loaded = Trees.rewriteExpressions(
                List.of(loop),
                e -> e instanceof Expr.Load load && held.get(load.address()) instanceof Var variable ? variable : e);
        before.addAll(Trees.rewrite(
                loaded,
                stmt -> List.of(
                        stmt instanceof Stmt.Store s && held.get(s.address()) instanceof Var variable
                                ? Stmts.assign(variable, s.value())
                                : stmt)));
        return Stmts.concat(before, after);
    }

    /** The fixed elements that every iteration loads, where the loop stores too and touches nothing else of the root but their fellow members. */
    private static List<Expr.Load> candidates(Stmt.For loop, PointerRoots roots) {
        Map<Var, Set<Place>> places = new HashMap<>();
        Set<Expr> stored = new HashSet<>();
        BiConsumer<Expr, @Nullable Type> touch = (address, type) -> roots.of(address)
                .forEach(root ->
                        places.computeIfAbsent(root, _ -> new HashSet<>()).add(new Place(address, type)));
        Trees.visit(loop.body(), stmt -> {
            if (Stmts.writes(stmt)) {
                stored.add(Trees.expressions(stmt).getFirst());
                touch.accept(
                        Trees.expressions(stmt).getFirst(),
                        stmt instanceof Stmt.Store s ? s.value().type() : null);
            }
        });
        Trees.visitExpressions(loop.body(), e -> {
            if (e instanceof Expr.Load load) {
                touch.accept(load.address(), load.type());
            }
        });
        Set<Var> members = places.keySet().stream()
                .filter(root -> areMembers(places.getOrDefault(root, Set.of())))
                .collect(Collectors.toSet());
        Set<Var> changing = Trees.assigned(List.of(loop));
        Map<Expr, Expr.Load> found = new LinkedHashMap<>();
        for (Stmt stmt : places.containsKey(PointerRoots.LOADED) ? List.<Stmt>of() : loop.body()) {
            if (stmt instanceof Stmt.Assign(Var _, Expr.Load load)
                    && !load.type().isPointer()
                    && stored.contains(load.address())
                    && !Exprs.reads(load.address(), changing)
                    && !Exprs.asksForItsThread(load.address())
                    && roots.of(load.address()).size() == 1
                    && members.contains(roots.of(load.address()).iterator().next())) {
                found.putIfAbsent(load.address(), load);
            }
        }
        return List.copyOf(found.values());
    }

    /** Whether the places are a few that lie side by side, such as the parts of a complex number. */
    private static boolean areMembers(Set<Place> places) {
        List<Place> sorted =
                places.stream().sorted(Comparator.comparingLong(Place::offset)).toList();
        long end = Long.MIN_VALUE;
        for (Place place : sorted) {
            if (place.type() == null
                    || place.offset() < end
                    || !place.base().equals(sorted.getFirst().base())) {
                return false;
            }
            end = place.offset() + place.type().bytes();
        }
        return places.size() <= MAX_MEMBERS;
    }

    /** An address and what is accessed there; null for an atomic access. */
    private record Place(Expr address, @Nullable Type type) {
        Expr base() {
            return address instanceof Expr.Offset(Expr pointer, Expr.Const _) ? pointer : address;
        }

        long offset() {
            return address instanceof Expr.Offset(Expr _, Expr.Const bytes) ? bytes.bits() : 0;
        }
    }
}
