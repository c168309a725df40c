package org.accrun.tools.profile;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.accrun.compiler.analysis.Extent;
import org.accrun.compiler.analysis.Footprint;
import org.accrun.compiler.analysis.LoopScope;
import org.accrun.compiler.analysis.PointerRoots;
import org.accrun.compiler.ir.Expr;
import org.accrun.compiler.ir.MathFunction;
import org.accrun.compiler.ir.Stmt;
import org.accrun.compiler.ir.Stmts;
import org.accrun.compiler.ir.Trees;
import org.accrun.compiler.ir.Type;
import org.accrun.compiler.ir.Var;
import org.accrun.compiler.plan.Parallelism;

/**
 * What one launch of a nest must do, as far as its loops tell.
 *
 * @param bytes each element that it reads or writes, counted once for each of the two
 * @param operations floating-point ones; a call of libm counts as one
 * @param doubles some of those are in double precision
 * @param known no loop's number of iterations depends on data
 */
record Cost(double bytes, double operations, boolean doubles, boolean known) {
    static Cost of(Parallelism parallelism) {
        Count count = new Count(parallelism);
        double operations = count.body(parallelism.nest().body(), 1);
        double bytes = 0;
        Footprint footprint = parallelism.footprint();
        for (Var root : parallelism.nest().pointers()) {
            bytes += Math.min(count.read.getOrDefault(root, 0.0), size(footprint.extent(root)));
            bytes += Math.min(count.written.getOrDefault(root, 0.0), size(footprint.written(root)));
        }
        bytes += count.read.getOrDefault(PointerRoots.LOADED, 0.0)
                + count.written.getOrDefault(PointerRoots.LOADED, 0.0);
        return new Cost(
                bytes,
                operations,
                count.doubles,
                count.known && parallelism.nest().functions().isEmpty());
    }

    private static double size(Extent extent) {
        return extent.bounded() ? (double) (extent.high() - extent.low()) : Double.POSITIVE_INFINITY;
    }

    private static final class Count {
        final Parallelism parallelism;
        final Map<Var, Double> read = new HashMap<>();
        final Map<Var, Double> written = new HashMap<>();
        boolean doubles;
        boolean known = true;

        Count(Parallelism parallelism) {
            this.parallelism = parallelism;
        }

        double body(List<Stmt> body, double times) {
            double operations = 0;
            for (Stmt stmt : body) {
                for (Expr expr : Trees.expressions(stmt)) {
                    operations += times * expression(expr, times);
                }
                if (Stmts.writes(stmt) && !(stmt instanceof Stmt.Call)) {
                    List<Expr> operands = Trees.expressions(stmt);
                    touch(
                            written,
                            operands.getFirst(),
                            times * operands.getLast().type().bytes());
                }
                double inner = times * trips(stmt);
                operations += Trees.bodies(stmt).stream()
                        .mapToDouble(branch -> body(branch, inner))
                        .max()
                        .orElse(0);
            }
            return operations;
        }

        private double trips(Stmt stmt) {
            if (stmt instanceof Stmt.For loop) {
                LoopScope scope = parallelism.footprint().loop(loop.index());
                known &= scope == null || scope.hasKnownTrips();
                // Bounds that move with an outer index mostly make a triangle.
                return scope == null ? 0 : scope.isRectangular() ? scope.maxTrips() : scope.maxTrips() / 2;
            }
            known &= !(stmt instanceof Stmt.Loop);
            return 1;
        }

        private int expression(Expr expr, double times) {
            if (expr instanceof Expr.Load load) {
                touch(read, load.address(), times * load.type().bytes());
            }
            int own = !expr.type().isFloat()
                    ? 0
                    : switch (expr) {
                        case Expr.Binary _ -> 1;
                        case Expr.Apply e ->
                            e.function() == MathFunction.FMA
                                    ? 2
                                    : e.function() == MathFunction.FNEG || e.function() == MathFunction.FABS ? 0 : 1;
                        default -> 0;
                    };
            doubles |= own > 0 && expr.type() != Type.F32;
            return own
                    + Trees.operands(expr).stream()
                            .mapToInt(operand -> expression(operand, times))
                            .sum();
        }

        private void touch(Map<Var, Double> totals, Expr address, double bytes) {
            parallelism.nest().roots().of(address).stream()
                    .findFirst()
                    .ifPresent(root -> totals.merge(root, bytes, Double::sum));
        }
    }
}
