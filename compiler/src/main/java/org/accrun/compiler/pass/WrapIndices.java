package org.accrun.compiler.pass;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.accrun.compiler.interpret.FoldConstants;
import org.accrun.compiler.ir.BinaryOp;
import org.accrun.compiler.ir.Expr;
import org.accrun.compiler.ir.Exprs;
import org.accrun.compiler.ir.Stmt;
import org.accrun.compiler.ir.Stmts;
import org.accrun.compiler.ir.Trees;
import org.accrun.compiler.ir.Var;

/**
 * Replaces a remainder by a subtraction where the bounds of the loops show that one is enough, as in {@code (i + n - 1) % n}.
 * The divisor need not be a constant.
 */
public final class WrapIndices {
    private static final int MOST_MULTIPLES = 3;

    /** The first and the last value of an index. */
    private record Range(Var index, Polynomial first, Polynomial last) {}

    private final Map<Var, Integer> assignments;
    private final Map<Var, Expr> known = new HashMap<>();

    /** Of the loops around the statement at hand, the innermost first. */
    private final Deque<Range> ranges = new ArrayDeque<>();

    private WrapIndices(List<Stmt> body) {
        this.assignments = Stmts.assignmentCounts(body);
    }

    /** {@code around} are loops that enclose the body. */
    public static List<Stmt> run(List<Stmt> body, List<Stmt.For> around) {
        if (!Trees.any(
                body, stmt -> Trees.expressions(stmt).stream().anyMatch(e -> Trees.any(e, WrapIndices::isRemainder)))) {
            return body;
        }
        WrapIndices pass = new WrapIndices(body);
        around.forEach(pass::enter);
        return pass.body(body);
    }

    private static boolean isRemainder(Expr expr) {
        return expr instanceof Expr.Binary e
                && (e.op() == BinaryOp.SREM || e.op() == BinaryOp.UREM)
                && e.type().bytes() >= 4;
    }

    private void enter(Stmt.For loop) {
        ranges.push(new Range(loop.index(), value(loop.from()), value(loop.to()).minus(Polynomial.of(1))));
    }

    private Polynomial value(Expr expr) {
        return Polynomial.exact(Exprs.substitute(expr, known));
    }

    private List<Stmt> body(List<Stmt> body) {
        List<Stmt> out = new ArrayList<>();
        for (Stmt stmt : body) {
            Stmt wrapped = Trees.mapExpressions(
                    stmt, expr -> Trees.rewrite(expr, e -> isRemainder(e) ? wrapped((Expr.Binary) e) : e));
            int depth = ranges.size();
            if (stmt instanceof Stmt.For loop && isSettled(loop.from()) && isSettled(loop.to())) {
                enter(loop);
            }
            out.add(Trees.mapBodies(wrapped, this::body));
            if (ranges.size() > depth) {
                ranges.pop();
            }
            if (stmt instanceof Stmt.Assign s && assignments.getOrDefault(s.target(), 0) == 1 && isSettled(s.value())) {
                Expr value = Exprs.substitute(s.value(), known);
                known.put(s.target(), Exprs.size(value) <= 32 ? value : s.target());
            }
        }
        body.stream().map(Trees::target).forEach(known::remove);
        return out;
    }

    /** Whether it has one value for the rest of the body that it stands in. */
    private boolean isSettled(Expr expr) {
        return !Trees.any(
                expr,
                e -> e instanceof Expr.Load
                        || (e instanceof Var v
                                && assignments.containsKey(v)
                                && !known.containsKey(v)
                                && ranges.stream()
                                        .noneMatch(range -> range.index().equals(v))));
    }

    private Expr wrapped(Expr.Binary remainder) {
        Polynomial divisor = value(remainder.right());
        Polynomial lowest = extreme(value(remainder.left()), false);
        Polynomial above = extreme(value(remainder.left()), true).plus(Polynomial.of(1), 1);
        int multiples = MOST_MULTIPLES;
        while (multiples >= 0 && !isAtLeastZero(lowest.plus(divisor, -multiples))) {
            multiples--;
        }
        Polynomial room = Polynomial.of(0).plus(divisor, multiples + 1).minus(above);
        if (multiples < 0 || !isAtLeastZero(divisor.minus(Polynomial.of(1))) || !isAtLeastZero(room.plus(divisor, 1))) {
            return remainder;
        }
        Expr rest = FoldConstants.fold(Exprs.sub(remainder.left(), Exprs.mul(remainder.right(), multiples)));
        return isAtLeastZero(room) ? rest : Exprs.binary(BinaryOp.UMIN, rest, Exprs.sub(rest, remainder.right()));
    }

    private Polynomial extreme(Polynomial value, boolean highest) {
        Polynomial result = value;
        for (Range range : ranges) {
            long times = result.coefficient(range.index());
            Polynomial end = (times > 0) == highest ? range.last() : range.first();
            result = result.plus(end.minus(Polynomial.exact(range.index())), times);
        }
        return result;
    }

    /** A loop that runs has a last value which is no less than its first. */
    private boolean isAtLeastZero(Polynomial value) {
        return value.isConstant()
                ? value.constant() >= 0
                : ranges.stream()
                        .map(range -> range.last().minus(range.first()))
                        .anyMatch(span -> !span.isConstant()
                                && value.ratio(span) > 0
                                && value.constant() >= value.ratio(span) * span.constant());
    }
}
