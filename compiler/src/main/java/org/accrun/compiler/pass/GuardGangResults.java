package org.accrun.compiler.pass;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.accrun.compiler.analysis.Liveness;
import org.accrun.compiler.analysis.PointerRoots;
import org.accrun.compiler.ir.Expr;
import org.accrun.compiler.ir.LoopDirective;
import org.accrun.compiler.ir.LoopSource;
import org.accrun.compiler.ir.Reduction;
import org.accrun.compiler.ir.Stmt;
import org.accrun.compiler.ir.Stmts;
import org.accrun.compiler.ir.Trees;
import org.accrun.compiler.ir.Var;

/**
 * Finds the gang loops that leave results in an array which is private to the gang. The directive promises nothing about
 * such an array, and a copy for each thread would end with the kernel. So these loops become {@code auto}.
 */
public final class GuardGangResults {
    private final PointerRoots roots;
    private final Set<Var> privateRoots;

    /** For each private root, the indices of the gang loops that have written it. */
    private final Map<Var, Set<Var>> writers = new HashMap<>();

    private final Set<Var> guarded = new HashSet<>();

    private GuardGangResults(List<Stmt> body, Set<Var> named) {
        this.roots = new PointerRoots(body, Liveness.inputs(body, Set.of()));
        this.privateRoots = new HashSet<>(named);
    }

    /** {@code named} point to what the clauses of a {@code parallel} construct make private. */
    public static List<Stmt> run(List<Stmt> body, Set<Var> named) {
        if (named.isEmpty() && !Trees.any(body, Stmt.Allocate.class::isInstance)) {
            return body;
        }
        GuardGangResults pass = new GuardGangResults(body, named);
        pass.follow(body, false);
        return Trees.rewrite(
                body,
                stmt -> List.of(
                        stmt instanceof Stmt.For loop && pass.guarded.contains(loop.index())
                                ? Trees.mapSource(loop, GuardGangResults::unvouched)
                                : stmt));
    }

    private static LoopSource unvouched(LoopSource source) {
        return source.directive() instanceof LoopDirective d
                ? new LoopSource(source.position(), d.withMode(LoopDirective.Mode.AUTO))
                : source;
    }

    private void follow(List<Stmt> body, boolean inLoop) {
        for (Stmt stmt : body) {
            if (stmt instanceof Stmt.Allocate s) {
                privateRoots.add(s.target());
                writers.remove(s.target());
            } else if (stmt instanceof Stmt.For loop && RunGangsRedundantly.isGangLoop(loop)) {
                gangLoop(loop);
            } else {
                read(stmt).forEach(this::isNeeded);
                // The second round sees what one iteration leaves to the next.
                for (int round = Stmts.isLoop(stmt) && !inLoop ? 2 : 1; round > 0; round--) {
                    Trees.bodies(stmt).forEach(inner -> follow(inner, inLoop || Stmts.isLoop(stmt)));
                }
            }
        }
    }

    /** A loop that writes an array as well as reading it uses it as scratch space, and needs nothing of earlier loops. */
    private void gangLoop(Stmt.For loop) {
        Set<Var> read = new HashSet<>();
        Set<Var> written = new HashSet<>();
        Set<Var> vouched = new HashSet<>();
        Trees.visit(List.of(loop), stmt -> {
            read.addAll(read(stmt));
            if (stmt instanceof Stmt.Call call) {
                written.addAll(rootsOf(call.arguments()));
            } else if (Stmts.writes(stmt)) {
                written.addAll(roots.of(Trees.expressions(stmt).getFirst()));
            } else if (stmt instanceof Stmt.For inner && RunGangsRedundantly.isGangLoop(inner)) {
                vouched.add(inner.index());
            }
        });
        read.removeAll(written);
        read.forEach(this::isNeeded);
        for (Reduction reduction : Trees.reductions(loop)) {
            if (reduction instanceof Reduction.InMemory r) {
                written.removeAll(roots.of(r.address()));
            }
        }
        written.retainAll(privateRoots);
        written.forEach(
                root -> writers.computeIfAbsent(root, _ -> new HashSet<>()).addAll(vouched));
    }

    private void isNeeded(Var root) {
        Set<Var> loops = writers.remove(root);
        guarded.addAll(loops == null ? Set.of() : loops);
    }

    /** What the statement itself reads, without its bodies. */
    private List<Var> read(Stmt stmt) {
        List<Expr> addresses = new ArrayList<>();
        if (stmt instanceof Stmt.Call
                || stmt instanceof Stmt.Print
                || (Stmts.writes(stmt) && !(stmt instanceof Stmt.Store))) {
            addresses.addAll(Trees.expressions(stmt));
        }
        Trees.expressions(stmt)
                .forEach(expr -> Trees.visit(expr, e -> {
                    if (e instanceof Expr.Load load) {
                        addresses.add(load.address());
                    }
                }));
        return rootsOf(addresses);
    }

    private List<Var> rootsOf(List<Expr> values) {
        return values.stream()
                .filter(value -> value.type().isPointer())
                .flatMap(pointer -> roots.of(pointer).stream())
                .toList();
    }
}
