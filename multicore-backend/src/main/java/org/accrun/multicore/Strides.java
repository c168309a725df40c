package org.accrun.multicore;

import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import org.accrun.compiler.ir.ConvertOp;
import org.accrun.compiler.ir.Expr;
import org.accrun.compiler.ir.Stmt;
import org.accrun.compiler.ir.Trees;
import org.accrun.compiler.ir.Type;
import org.accrun.compiler.ir.Var;

/**
 * How the values in a loop's body differ from one iteration to the next: by a constant stride, which is 0 for an invariant, or in
 * some other way. A value with a stride needs only its first lane computed.
 */
final class Strides {
    private static final int MAX_FORMULA_NODES = 64;

    /** @param exact the steps never wrap around, so they survive a sign extension */
    record Stride(long step, boolean exact) {
        static final Stride NONE = new Stride(0, true);
    }

    /** An extension that has a stride only if its operand does not wrap around, which must be tested before the loop. */
    record Assumption(Expr extension, long step) {}

    private final Set<Var> assigned;
    private final Map<Var, Stride> variables = new HashMap<>();
    /** Variables in terms of the index and of values from outside the loop. */
    private final Map<Var, Expr> formulas = new HashMap<>();

    private final IdentityHashMap<Expr, Optional<Stride>> known = new IdentityHashMap<>();
    private final Set<Assumption> assumptions = new LinkedHashSet<>();

    Strides(Stmt.For loop, Set<Var> reduced) {
        this(loop, reduced, _ -> false);
    }

    /** What is {@code uniform} is known to be the same in every iteration, though it may be assigned more than once. */
    Strides(Stmt.For loop, Set<Var> reduced, Predicate<Var> uniform) {
        assigned = Trees.assigned(loop.body());
        assigned.stream().filter(uniform).forEach(variable -> variables.put(variable, Stride.NONE));
        variables.put(loop.index(), new Stride(1, true));
        Set<Var> once = new HashSet<>();
        Set<Var> irregular = new HashSet<>(reduced);
        Trees.visit(loop.body(), stmt -> {
            if (stmt instanceof Stmt.Assign assign && !once.add(assign.target())) {
                irregular.add(assign.target());
            }
        });
        Trees.visit(loop.body(), stmt -> {
            if (stmt instanceof Stmt.For inner && !once.contains(inner.index())) {
                variables.put(inner.index(), Stride.NONE);
            } else if (stmt instanceof Stmt.Assign assign && !irregular.contains(assign.target())) {
                of(assign.value()).ifPresent(stride -> variables.put(assign.target(), stride));
                formula(assign.value()).ifPresent(formula -> formulas.put(assign.target(), formula));
            }
        });
    }

    Set<Assumption> assumptions() {
        return assumptions;
    }

    boolean isInvariant(Expr expr) {
        return hasStep(expr, 0);
    }

    boolean hasStep(Expr expr, long step) {
        return of(expr).filter(stride -> stride.step() == step).isPresent();
    }

    Optional<Stride> of(Expr expr) {
        Optional<Stride> stride = known.get(expr);
        if (stride == null) {
            stride = find(expr);
            known.put(expr, stride);
        }
        return stride;
    }

    private Optional<Stride> find(Expr expr) {
        if (expr instanceof Var variable) {
            return Optional.ofNullable(
                    variables.getOrDefault(variable, assigned.contains(variable) ? null : Stride.NONE));
        }
        List<Stride> operands = Trees.operands(expr).stream()
                .flatMap(operand -> of(operand).stream())
                .toList();
        if (operands.size() < Trees.operands(expr).size()) {
            return Optional.empty();
        }
        if (operands.stream().allMatch(Stride.NONE::equals)) {
            return Optional.of(Stride.NONE);
        }
        return switch (expr) {
            case Expr.Offset _ ->
                Optional.of(new Stride(operands.get(0).step() + operands.get(1).step(), false));
            case Expr.Binary e -> binary(e, operands.get(0), operands.get(1));
            case Expr.Convert e -> convert(e, operands.getFirst());
            default -> Optional.empty();
        };
    }

    private static Optional<Stride> binary(Expr.Binary e, Stride left, Stride right) {
        Long step =
                switch (e.op()) {
                    case ADD -> left.step() + right.step();
                    case SUB -> left.step() - right.step();
                    case MUL ->
                        e.right() instanceof Expr.Const c
                                ? Long.valueOf(left.step() * c.bits())
                                : e.left() instanceof Expr.Const c ? Long.valueOf(right.step() * c.bits()) : null;
                    case SHL ->
                        e.right() instanceof Expr.Const c && c.bits() >= 0 && c.bits() < 31
                                ? Long.valueOf(left.step() << c.bits())
                                : null;
                    default -> null;
                };
        return step == null || step != e.type().wrap(step)
                ? Optional.empty()
                : Optional.of(new Stride(step, e.noSignedWrap() && left.exact() && right.exact()));
    }

    private Optional<Stride> convert(Expr.Convert e, Stride operand) {
        if (e.op() == ConvertOp.TRUNCATE && e.type() != Type.BOOL) {
            return Optional.of(new Stride(e.type().wrap(operand.step()), false));
        }
        if (e.op() == ConvertOp.SIGN_EXTEND && operand.exact()) {
            return Optional.of(operand);
        }
        if (e.op() != ConvertOp.SIGN_EXTEND && e.op() != ConvertOp.ZERO_EXTEND) {
            return Optional.empty();
        }
        Optional<Expr> formula = formula(e);
        formula.ifPresent(extension -> assumptions.add(new Assumption(extension, operand.step())));
        return formula.map(_ -> new Stride(operand.step(), true));
    }

    /** The same value in a form that can be evaluated before the loop, for any value of the index. */
    private Optional<Expr> formula(Expr expr) {
        Expr formula = Trees.rewrite(
                expr, node -> node instanceof Var variable ? formulas.getOrDefault(variable, variable) : node);
        int[] nodes = {0};
        boolean unfit = Trees.any(
                formula,
                node -> ++nodes[0] > MAX_FORMULA_NODES
                        || node instanceof Expr.Load
                        || (node instanceof Var variable && assigned.contains(variable)));
        return unfit ? Optional.empty() : Optional.of(formula);
    }
}
