package org.accrun.compiler.schedule;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.accrun.compiler.analysis.Liveness;
import org.accrun.compiler.ir.BinaryOp;
import org.accrun.compiler.ir.Expr;
import org.accrun.compiler.ir.Exprs;
import org.accrun.compiler.ir.Names;
import org.accrun.compiler.ir.Stmt;
import org.accrun.compiler.ir.Stmts;
import org.accrun.compiler.ir.Trees;
import org.accrun.compiler.ir.Type;
import org.accrun.compiler.ir.Var;

/** Takes a step of a loop apart for a {@link Relay}. */
final class SplitSteps {
    /** The variables that only the owner has, at least at the time that they are read. */
    private final Set<Var> ordered;

    private final Set<Var> assigned;
    private final Predicate<Expr.Load> unwritten;
    private final Names names;
    private final List<Var> passed = new ArrayList<>();

    private SplitSteps(Stmt.For loop, Set<Var> own, Set<Var> liveAfter, Predicate<Expr.Load> unwritten, Names names) {
        this.assigned = Trees.assigned(loop.body());
        this.unwritten = unwritten;
        this.names = names;
        Set<Var> carried = Liveness.inputs(loop.body(), Set.of());
        carried.addAll(liveAfter);
        carried.retainAll(assigned);
        this.ordered = new HashSet<>(own);
        ordered.removeAll(assigned);
        ordered.remove(loop.index());
        ordered.addAll(carried);
        for (int known = -1; known < ordered.size(); ) {
            known = ordered.size();
            order(loop.body());
        }
    }

    /** {@code own} are the variables that only the owner has when the loop begins. */
    static Relay.Split of(
            Stmt.For loop, Set<Var> own, Set<Var> liveAfter, Predicate<Expr.Load> unwritten, Names names) {
        SplitSteps steps = new SplitSteps(loop, own, liveAfter, unwritten, names);
        List<Stmt> ahead = new ArrayList<>();
        List<Stmt> inOrder = new ArrayList<>();
        steps.split(loop.body(), new HashMap<>(), ahead, inOrder);
        ahead.addAll(
                0,
                steps.passed.stream()
                        .map(value -> Stmts.assign(value, Exprs.constant(value.type(), 0)))
                        .toList());
        return new Relay.Split(loop, ahead, steps.passed, inOrder);
    }

    private void order(List<Stmt> body) {
        for (Stmt stmt : body) {
            if (stmt instanceof Stmt.If branch && isAhead(branch.condition())) {
                Trees.bodies(branch).forEach(this::order);
            } else if (!isAhead(stmt)) {
                ordered.addAll(Trees.assigned(List.of(stmt)));
            }
        }
    }

    /** A pointer is not passed on, since it would no longer show which array it leads into, and an extended number does not fit a word. */
    private boolean isAhead(Stmt whole) {
        return !Trees.any(
                List.of(whole),
                stmt -> Stmts.hasEffect(stmt)
                        || stmt instanceof Stmt.Allocate
                        || (Trees.target(stmt) instanceof Var target
                                && (ordered.contains(target) || target.type().isPointer() || target.type() == Type.F80))
                        || !Trees.expressions(stmt).stream().allMatch(this::isAhead));
    }

    private boolean isAhead(Expr expr) {
        return !Exprs.reads(expr, ordered)
                && !Trees.any(
                        expr, e -> e instanceof Expr.Query || (e instanceof Expr.Load load && !unwritten.test(load)));
    }

    /** {@code given} has the variable in which each expression has been passed on, while its value is still that. */
    private void split(List<Stmt> body, Map<Expr, Var> given, List<Stmt> ahead, List<Stmt> inOrder) {
        for (Stmt stmt : body) {
            if (isAhead(stmt)) {
                ahead.add(stmt);
            } else if (stmt instanceof Stmt.If branch && isAhead(branch.condition())) {
                Expr condition = pass(branch.condition(), true, given, ahead);
                List<List<Stmt>> sides =
                        Stream.<List<Stmt>>generate(ArrayList::new).limit(4).toList();
                split(branch.then(), new HashMap<>(given), sides.get(0), sides.get(2));
                split(branch.otherwise(), new HashMap<>(given), sides.get(1), sides.get(3));
                ahead.add(new Stmt.If(condition, sides.get(0), sides.get(1)));
                inOrder.add(new Stmt.If(condition, sides.get(2), sides.get(3)));
            } else {
                Stmt own = Trees.mapExpressions(
                        stmt, expr -> pass(expr, Trees.bodies(stmt).isEmpty(), given, ahead));
                inOrder.add(Trees.mapBodies(
                        own,
                        inner -> Trees.rewrite(
                                inner,
                                each -> List.of(Trees.mapExpressions(each, expr -> pass(expr, false, given, ahead))))));
            }
            Set<Var> changed = Trees.assigned(List.of(stmt));
            given.keySet().removeIf(expr -> Exprs.reads(expr, changed));
        }
    }

    /**
     * The expression with its largest parts computed ahead. A product stays with the owner, who may fuse it with an addition.
     *
     * @param certain whether the step is sure to evaluate it, and so to load what it loads
     */
    private Expr pass(Expr expr, boolean certain, Map<Expr, Var> given, List<Stmt> ahead) {
        boolean product = expr instanceof Expr.Binary e
                && e.op() == BinaryOp.MUL
                && e.type().isFloat();
        if (!isAhead(expr)
                || product
                || expr.type().isPointer()
                || expr.type() == Type.F80
                || (!certain && Exprs.loads(expr))) {
            return Trees.mapOperands(expr, operand -> pass(operand, certain, given, ahead));
        }
        if (!Exprs.reads(expr, assigned) && !Trees.any(expr, e -> e instanceof Expr.Load || e instanceof Expr.Apply)) {
            return expr;
        }
        return given.computeIfAbsent(expr, _ -> {
            passed.add(names.define("passed", expr, ahead));
            return passed.getLast();
        });
    }
}
