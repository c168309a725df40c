package org.accrun.compiler.lower;

import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.accrun.compiler.analysis.PointerRoots;
import org.accrun.compiler.ir.Expr;
import org.accrun.compiler.ir.Stmt;
import org.accrun.compiler.ir.Trees;
import org.accrun.compiler.ir.Type;
import org.accrun.compiler.ir.Var;
import org.accrun.compiler.plan.Nest;

/**
 * Finds accesses to different arrays that a compiler could turn into one access through a chosen pointer, as in
 * {@code c ? a[i] : b[i]}. NVIDIA's compilers (NVRTC 13.0, and the OpenCL driver of that time) then apply what
 * {@code restrict} says of one array to both, and so read stale values or drop stores. Such a nest gets no such promise.
 */
final class MergeableAccesses {
    private record Kind(boolean store, Type type) {}

    /** Accesses in one stretch of straight code all happen, so none of them is merged with another. */
    private record Places(Set<Var> roots, Set<Integer> stretches) {}

    private final Nest nest;
    private final Map<Kind, Places> places = new HashMap<>();
    private int stretch;
    private boolean chosenPointer;

    private MergeableAccesses(Nest nest) {
        this.nest = nest;
    }

    static boolean existIn(Nest nest) {
        MergeableAccesses accesses = new MergeableAccesses(nest);
        accesses.scan(nest.body());
        return accesses.chosenPointer
                || !nest.functions().isEmpty()
                || accesses.places.values().stream()
                        .anyMatch(found -> found.stretches().size() > 1 && accesses.differ(found.roots()));
    }

    /** Arrays that are only read may be taken for each other. */
    private boolean differ(Set<Var> roots) {
        return roots.size() > 1
                && roots.stream().anyMatch(root -> root.equals(PointerRoots.LOADED) || nest.writes(root));
    }

    private void scan(List<Stmt> body) {
        for (Stmt stmt : body) {
            for (Expr expr : Trees.expressions(stmt)) {
                Trees.visit(expr, part -> {
                    if (part instanceof Expr.Load load) {
                        note(new Kind(false, load.type()), load.address());
                    }
                });
            }
            if (stmt instanceof Stmt.Store store) {
                note(new Kind(true, store.value().type()), store.address());
            }
            for (List<Stmt> inner : Trees.bodies(stmt)) {
                stretch++;
                scan(inner);
                stretch++;
            }
        }
    }

    private void note(Kind kind, Expr address) {
        Set<Var> roots = nest.roots().of(address);
        chosenPointer |= differ(roots);
        Places found = places.computeIfAbsent(kind, _ -> new Places(new HashSet<>(), new HashSet<>()));
        found.roots().addAll(roots);
        found.stretches().add(stretch);
    }
}
