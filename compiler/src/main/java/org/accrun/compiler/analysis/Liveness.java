package org.accrun.compiler.analysis;

import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.accrun.compiler.ir.Expr;
import org.accrun.compiler.ir.Stmt;
import org.accrun.compiler.ir.Trees;
import org.accrun.compiler.ir.Var;

/** Which variables may still be read at each point of a body. Statements are known by their identity. */
public final class Liveness {
    private final IdentityHashMap<Stmt, Set<Var>> after = new IdentityHashMap<>();
    private final Set<Stmt> unused = Collections.newSetFromMap(new IdentityHashMap<>());
    private final Map<Integer, Set<Var>> atBreak = new HashMap<>();
    private final Map<Integer, Set<Var>> atContinue = new HashMap<>();

    private Liveness() {}

    /**
     * Analyses a body.
     *
     * @param results the variables that are read after it
     */
    public static Liveness of(List<Stmt> body, Set<Var> results) {
        Liveness liveness = new Liveness();
        liveness.before(body, new HashSet<>(results), true);
        return liveness;
    }

    /** The variables whose value on entry the body may read, or leave among its results. A jump out of it reads nothing. */
    public static Set<Var> inputs(List<Stmt> body, Set<Var> results) {
        return new Liveness().before(body, new HashSet<>(results), false);
    }

    /** What is live after any statement but an assignment. */
    public Set<Var> after(Stmt stmt) {
        return Objects.requireNonNull(after.get(stmt));
    }

    /** Whether nothing reads what an assignment or allocation leaves. */
    public boolean isUnused(Stmt stmt) {
        return unused.contains(stmt);
    }

    /** Consumes {@code liveAfter}. Only the walk with {@code record} set has seen the back edges of the loops around. */
    private Set<Var> before(List<Stmt> body, Set<Var> liveAfter, boolean record) {
        Set<Var> live = liveAfter;
        for (Stmt stmt : body.reversed()) {
            if (record && !(stmt instanceof Stmt.Assign)) {
                after.put(stmt, Set.copyOf(live));
            }
            if (record
                    && (stmt instanceof Stmt.Assign || stmt instanceof Stmt.Allocate)
                    && !live.contains(Trees.target(stmt))) {
                unused.add(stmt);
                continue;
            }
            live = transfer(stmt, live, record);
            for (Expr expr : Trees.expressions(stmt)) {
                addReads(expr, live);
            }
        }
        return live;
    }

    private Set<Var> transfer(Stmt stmt, Set<Var> live, boolean record) {
        switch (stmt) {
            case Stmt.If s -> {
                Set<Var> either = before(s.then(), new HashSet<>(live), record);
                either.addAll(before(s.otherwise(), live, record));
                return either;
            }
            case Stmt.Block s -> {
                atBreak.put(s.label(), Set.copyOf(live));
                return before(s.body(), live, record);
            }
            case Stmt.Loop s -> {
                atBreak.put(s.label(), live);
                atContinue.put(s.label(), Set.of());
                Set<Var> head = before(s.body(), new HashSet<>(), false);
                if (record) {
                    atContinue.put(s.label(), head);
                    before(s.body(), new HashSet<>(head), true);
                }
                return new HashSet<>(head);
            }
            case Stmt.For s -> {
                live.addAll(before(s.body(), new HashSet<>(), false));
                Trees.expressions(s).forEach(bound -> addReads(bound, live));
                if (record) {
                    before(s.body(), new HashSet<>(live), true);
                }
                live.remove(s.index());
                return live;
            }
            case Stmt.Break s -> {
                return new HashSet<>(atBreak.getOrDefault(s.label(), Set.of()));
            }
            case Stmt.Continue s -> {
                return new HashSet<>(atContinue.getOrDefault(s.label(), Set.of()));
            }
            case Stmt.Return _, Stmt.Trap _ -> {
                return new HashSet<>();
            }
            default -> {
                live.remove(Trees.target(stmt));
                return live;
            }
        }
    }

    private static void addReads(Expr expr, Set<Var> live) {
        Trees.visit(expr, e -> {
            if (e instanceof Var variable) {
                live.add(variable);
            }
        });
    }
}
