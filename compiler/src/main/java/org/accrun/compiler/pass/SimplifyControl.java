package org.accrun.compiler.pass;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.accrun.compiler.ir.Expr;
import org.accrun.compiler.ir.Exprs;
import org.accrun.compiler.ir.Names;
import org.accrun.compiler.ir.Stmt;
import org.accrun.compiler.ir.Stmts;
import org.accrun.compiler.ir.Trees;
import org.accrun.compiler.ir.Var;

/**
 * Drops jumps that go where control would fall anyway and the blocks that no jump then names, and brings a branch that
 * leaves to the form {@code if (c) { leave } rest}.
 */
public final class SimplifyControl {
    /** How many guards in a row may become nested branches. */
    private static final int MAX_NESTED_GUARDS = 8;

    private final Map<Var, Integer> reads;
    private final Set<Var> results;
    private final Map<Integer, Integer> redirected = new HashMap<>();

    private SimplifyControl(List<Stmt> body, Set<Var> results) {
        this.reads = Stmts.readCounts(body);
        this.results = results;
    }

    public static List<Stmt> run(List<Stmt> body, Set<Var> results, Names names) {
        SimplifyControl pass = new SimplifyControl(body, results);
        List<Stmt> simplified = pass.body(body, Set.of(), MAX_NESTED_GUARDS);
        Set<Integer> named = new HashSet<>();
        Trees.visit(simplified, stmt -> {
            if (stmt instanceof Stmt.Break jump) {
                named.add(jump.label());
            }
        });
        return pass.spliced(simplified, named);
    }

    /** Simplifies statements whose end is where each jump of {@code atEnd} goes. */
    private List<Stmt> body(List<Stmt> body, Set<Stmt> atEnd, int guards) {
        List<Stmt> out = new ArrayList<>();
        for (int i = 0; i < body.size() && !Stmts.endsAbruptly(out); i++) {
            List<Stmt> rest = body.subList(i + 1, body.size());
            Set<Stmt> next = jumpsEquivalentTo(rest, atEnd);
            switch (body.get(i)) {
                case Stmt.Break s -> {
                    if (!atEnd.contains(s)) {
                        out.add(new Stmt.Break(redirected.getOrDefault(s.label(), s.label())));
                    }
                    return out;
                }
                case Stmt.Continue s
                when atEnd.contains(s) -> {
                    return out;
                }
                case Stmt.If s
                when guards > 0 && !rest.isEmpty() && isGuard(s, atEnd) -> {
                    out.addAll(body(List.of(new Stmt.If(s.condition(), s.then(), rest)), atEnd, guards - 1));
                    return out;
                }
                case Stmt.If s ->
                    branch(s.condition(), body(s.then(), next, guards), body(s.otherwise(), next, guards), out);
                case Stmt.Block s ->
                    out.add(new Stmt.Block(s.label(), body(s.body(), with(next, new Stmt.Break(s.label())), guards)));
                case Stmt.Loop s -> out.add(loop(s, next));
                case Stmt s -> out.add(Trees.mapBodies(s, inner -> body(inner, Set.of(), MAX_NESTED_GUARDS)));
            }
        }
        return out;
    }

    private static Set<Stmt> jumpsEquivalentTo(List<Stmt> rest, Set<Stmt> atEnd) {
        if (rest.isEmpty()) {
            return atEnd;
        }
        return isJump(rest.getFirst()) && atEnd.contains(rest.getFirst()) ? atEnd : Set.of();
    }

    private static boolean isJump(Stmt stmt) {
        return stmt instanceof Stmt.Break || stmt instanceof Stmt.Continue;
    }

    private static boolean isGuard(Stmt.If s, Set<Stmt> atEnd) {
        return s.otherwise().isEmpty()
                && !s.then().isEmpty()
                && isJump(s.then().getLast())
                && atEnd.contains(s.then().getLast());
    }

    private static Set<Stmt> with(Set<Stmt> jumps, Stmt jump) {
        Set<Stmt> all = new HashSet<>(jumps);
        all.add(jump);
        return all;
    }

    private Stmt loop(Stmt.Loop loop, Set<Stmt> next) {
        List<Integer> exits = new ArrayList<>();
        for (Stmt jump : next) {
            if (jump instanceof Stmt.Break exit) {
                exits.add(exit.label());
                redirected.put(exit.label(), loop.label());
            }
        }
        List<Stmt> body = body(loop.body(), Set.of(new Stmt.Continue(loop.label())), MAX_NESTED_GUARDS);
        exits.forEach(redirected::remove);
        return new Stmt.Loop(loop.label(), body, loop.source());
    }

    private static void branch(Expr condition, List<Stmt> then, List<Stmt> otherwise, List<Stmt> out) {
        if (Stmts.endsAbruptly(then)) {
            out.add(Stmts.when(condition, then));
            out.addAll(otherwise);
        } else if (Stmts.endsAbruptly(otherwise) || (then.isEmpty() && !otherwise.isEmpty())) {
            out.add(Stmts.when(Exprs.not(condition), otherwise));
            out.addAll(then);
        } else if (!then.isEmpty()) {
            out.add(new Stmt.If(condition, then, otherwise));
        }
    }

    private List<Stmt> spliced(List<Stmt> body, Set<Integer> named) {
        List<Stmt> out = new ArrayList<>();
        for (Stmt original : body) {
            Stmt stmt = Trees.mapBodies(original, inner -> spliced(inner, named));
            if (stmt instanceof Stmt.Block block && !named.contains(block.label())) {
                out.addAll(block.body());
            } else if (!mergeCopy(stmt, out)) {
                out.add(stmt);
            }
        }
        return out;
    }

    /** Turns {@code if (c) t = a; else t = b; x = t} into {@code if (c) x = a; else x = b}. */
    private boolean mergeCopy(Stmt stmt, List<Stmt> out) {
        if (stmt instanceof Stmt.Assign copy
                && copy.value() instanceof Var merged
                && reads.getOrDefault(merged, 0) == 1
                && !results.contains(merged)
                && !out.isEmpty()
                && out.getLast() instanceof Stmt.If branch
                && endsByAssigning(List.of(branch), merged)) {
            out.set(out.size() - 1, retarget(List.of(branch), copy.target()).getFirst());
            return true;
        }
        return false;
    }

    private static boolean endsByAssigning(List<Stmt> body, Var variable) {
        return !body.isEmpty()
                && switch (body.getLast()) {
                    case Stmt.Assign s -> s.target().equals(variable);
                    case Stmt.If s -> endsByAssigning(s.then(), variable) && endsByAssigning(s.otherwise(), variable);
                    default -> false;
                };
    }

    private static List<Stmt> retarget(List<Stmt> body, Var target) {
        List<Stmt> out = new ArrayList<>(body);
        Stmt last = out.removeLast();
        if (!(last instanceof Stmt.Assign s)) {
            out.add(Trees.mapBodies(last, inner -> retarget(inner, target)));
        } else if (!s.value().equals(target)) {
            out.add(new Stmt.Assign(target, s.value()));
        }
        return out;
    }
}
