package org.accrun.compiler.pass;

import static org.accrun.compiler.ir.Exprs.*;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.accrun.compiler.analysis.Liveness;
import org.accrun.compiler.interpret.FoldConstants;
import org.accrun.compiler.ir.BinaryOp;
import org.accrun.compiler.ir.CompareOp;
import org.accrun.compiler.ir.ConvertOp;
import org.accrun.compiler.ir.Expr;
import org.accrun.compiler.ir.LoopDirective;
import org.accrun.compiler.ir.Names;
import org.accrun.compiler.ir.Stmt;
import org.accrun.compiler.ir.Stmts;
import org.accrun.compiler.ir.Trees;
import org.accrun.compiler.ir.Type;
import org.accrun.compiler.ir.Var;
import org.jspecify.annotations.Nullable;

/**
 * Turns each loop whose number of iterations is known on entry into a {@link Stmt.For} of step 1. Every variable that
 * moves by a fixed amount in each iteration is then computed from the index, so that it carries nothing.
 */
public final class CountLoops {
    private static final int MAX_EXPANSION_DEPTH = 8;

    /** A variable that each iteration advances by {@code step}, in bytes for a pointer. */
    private record Counter(Var variable, Expr step, boolean noSignedWrap) {}

    private final Stmt.Loop loop;
    private final Names names;
    private final Map<Var, Integer> assignments;

    /** What an iteration may read before it has assigned it. */
    private final Set<Var> carried;

    private final Map<Var, Counter> counters = new LinkedHashMap<>();

    /** What the assignments at the top level have computed so far, in terms of the values an iteration starts with. */
    private final Map<Var, Expr> computed = new HashMap<>();

    private CountLoops(Stmt.Loop loop, Names names) {
        this.loop = loop;
        this.names = names;
        this.assignments = Stmts.assignmentCounts(loop.body());
        this.carried = Liveness.inputs(List.of(loop), Set.of());
    }

    public static List<Stmt> run(List<Stmt> body, Set<Var> results, Names names) {
        return Trees.rewrite(body, stmt -> {
            List<Stmt> counted = stmt instanceof Stmt.Loop loop ? new CountLoops(loop, names).count() : null;
            return counted == null ? List.of(stmt) : counted;
        });
    }

    private @Nullable List<Stmt> count() {
        List<Stmt> all = loop.body();
        int at = 0;
        while (at < all.size() && all.get(at) instanceof Stmt.Assign) {
            at++;
        }
        if (at == all.size()
                || !(all.get(at) instanceof Stmt.If exit)
                || !exit.otherwise().isEmpty()
                || !Stmts.endsAbruptly(exit.then())) {
            return null;
        }
        List<Stmt> header = all.subList(0, at);
        List<Stmt> rest = all.subList(at + 1, all.size());
        List<Stmt> leaving = exit.then().getLast().equals(new Stmt.Break(loop.label()))
                ? exit.then().subList(0, exit.then().size() - 1)
                : exit.then();
        if (Stmts.jumpsOut(rest) || Trees.any(leaving, this::namesLoop)) {
            return null;
        }
        header.forEach(this::follow);
        Expr.Compare test = LoopCondition.of(expand(not(exit.condition())), assignments.keySet());
        rest.forEach(this::follow);
        List<Stmt> out = new ArrayList<>();
        if (test == null || !emit(test, Stmts.concat(header, rest), out)) {
            return null;
        }
        out.addAll(header);
        out.addAll(leaving);
        return out;
    }

    private boolean namesLoop(Stmt stmt) {
        return (stmt instanceof Stmt.Break exit && exit.label() == loop.label())
                || (stmt instanceof Stmt.Continue again && again.label() == loop.label());
    }

    /**
     * Follows the assignments in a branch or an inner loop that give the same value whenever they run. The front end reuses
     * such a value, as when the {@code i + 1} of an inner loop's test also steps {@code i}.
     */
    private void followInside(Stmt compound) {
        Set<Var> changing = Trees.assigned(List.of(compound));
        Trees.visit(List.of(compound), stmt -> {
            if (stmt instanceof Stmt.Assign s
                    && assignments.getOrDefault(s.target(), 0) == 1
                    && !carried.contains(s.target())
                    && !loads(s.value())
                    && !reads(s.value(), changing)) {
                follow(s);
                changing.remove(s.target());
            }
        });
    }

    private void follow(Stmt stmt) {
        if (!Trees.bodies(stmt).isEmpty()) {
            followInside(stmt);
        }
        if (!(stmt instanceof Stmt.Assign s) || assignments.getOrDefault(s.target(), 0) != 1) {
            return;
        }
        Var target = s.target();
        Expr value = expand(s.value());
        if (value instanceof Expr.Offset o && o.pointer().equals(target) && isInvariant(o.bytes(), false)) {
            counters.put(target, new Counter(target, o.bytes(), true));
        } else if (value instanceof Expr.Binary b
                && b.type().isInteger()
                && (b.op() == BinaryOp.ADD || b.op() == BinaryOp.SUB)) {
            if (b.left().equals(target) && isInvariant(b.right(), false)) {
                Expr step = b.op() == BinaryOp.ADD ? b.right() : binary(BinaryOp.SUB, constant(b.type(), 0), b.right());
                counters.put(target, new Counter(target, step, b.noSignedWrap()));
            } else if (b.op() == BinaryOp.ADD && b.right().equals(target) && isInvariant(b.left(), false)) {
                counters.put(target, new Counter(target, b.left(), b.noSignedWrap()));
            }
        }
        // Too large a value is stood in for by a load from the variable itself, which is neither fixed nor a counter.
        computed.put(target, depth(value) <= MAX_EXPANSION_DEPTH ? value : load(target.type(), target));
    }

    private static int depth(Expr expr) {
        return 1
                + Trees.operands(expr).stream()
                        .mapToInt(CountLoops::depth)
                        .max()
                        .orElse(0);
    }

    private Expr expand(Expr expr) {
        return FoldConstants.fold(substitute(expr, computed));
    }

    /** OpenACC has the bound of a marked loop be fixed on entry; elsewhere a bound in memory is fixed only if nothing is stored. */
    private boolean isInvariant(Expr expr, boolean bound) {
        if (reads(expr, assignments.keySet())) {
            return false;
        }
        LoopDirective directive = loop.source().directive();
        return !loads(expr)
                || (bound && directive != null && directive.mode() != LoopDirective.Mode.SEQ)
                || !Trees.any(loop.body(), Stmts::writes);
    }

    /** Appends the counted loop that runs while {@code test} holds, if its left side is a counter and its right side is fixed. */
    private boolean emit(Expr.Compare test, List<Stmt> iteration, List<Stmt> out) {
        Expr tested = test.left() instanceof Expr.Convert c
                        && (c.op() == ConvertOp.SIGN_EXTEND || c.op() == ConvertOp.ZERO_EXTEND)
                ? c.value()
                : test.left();
        Counter counter = counters.get(withoutOffset(tested));
        if (counter == null || !isInvariant(test.right(), true) || !TripCount.isKnown(test, tested, counter.step())) {
            return false;
        }
        Expr.Compare fixed = new Expr.Compare(test.op(), test.left(), flatten(test.right(), out));
        Type type = counter.variable().type();
        boolean direct = isConstant(counter.step(), 1)
                && test.left().equals(counter.variable())
                && (type == Type.I32 || type == Type.I64)
                && (test.op() == CompareOp.SLT || (test.op() == CompareOp.SLE && counter.noSignedWrap()));
        Var index = names.variable(counter.variable().name(), direct ? type : Type.I64);
        Expr from = direct ? names.define("", tested, out) : i64(0);
        Var to = names.define(
                "",
                direct ? add(fixed.right(), test.op() == CompareOp.SLE ? 1 : 0) : TripCount.of(fixed, counter.step()),
                out);
        Expr end = binary(BinaryOp.SMAX, from, to);
        List<Stmt> body = new ArrayList<>();
        List<Stmt> after = new ArrayList<>();
        Map<Var, Integer> reads = Stmts.readCounts(loop.body());
        for (Counter each : counters.values()) {
            if (reads.getOrDefault(each.variable(), 0) == 1
                    && !each.equals(counter)
                    && !each.variable().type().isPointer()) {
                continue; // Only its own update reads it, so it is a sum.
            }
            if (direct && each.equals(counter)) {
                body.add(Stmts.assign(each.variable(), index));
                after.add(Stmts.assign(each.variable(), end));
            } else {
                Var start = names.define("", each.variable(), out);
                Expr step = flatten(each.step(), out);
                body.add(Stmts.assign(each.variable(), advanced(start, step, index, from)));
                after.add(Stmts.assign(each.variable(), advanced(start, step, end, from)));
            }
        }
        out.add(new Stmt.For(index, from, to, constant(index.type(), 1), Stmts.concat(body, iteration), loop.source()));
        out.addAll(after);
        return true;
    }

    /** What lies a fixed distance from a counter, as in {@code i + 1 < n}, moves in step with it. */
    private Expr withoutOffset(Expr expr) {
        if (expr instanceof Expr.Binary b
                && (b.op() == BinaryOp.ADD || b.op() == BinaryOp.SUB)
                && !reads(b.right(), assignments.keySet())
                && !loads(b.right())) {
            return b.left();
        }
        return expr instanceof Expr.Offset(Expr pointer, Expr.Const _) ? pointer : expr;
    }

    /** {@code expr} with each load moved to an assignment of its own. */
    private Expr flatten(Expr expr, List<Stmt> out) {
        return Trees.rewrite(expr, e -> e instanceof Expr.Load ? names.define("", e, out) : e);
    }

    private static Expr advanced(Var start, Expr step, Expr index, Expr from) {
        Expr done = sub(resize(index, Type.I64), resize(from, Type.I64));
        Expr moved = binary(BinaryOp.MUL, resize(done, step.type()), step);
        return start.type().isPointer() ? new Expr.Offset(start, moved) : binary(BinaryOp.ADD, start, moved);
    }
}
