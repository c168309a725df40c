package org.accrun.compiler.plan;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.accrun.compiler.ir.Expr;
import org.accrun.compiler.ir.Exprs;
import org.accrun.compiler.ir.Stmt;
import org.accrun.compiler.ir.Stmts;
import org.accrun.compiler.ir.Var;
import org.jspecify.annotations.Nullable;

/**
 * The nests of two launches that follow one another, as one nest of the second's region. It is a {@link Fusion}, and holds
 * under the same conditions.
 *
 * @param inputs for each input of the first nest, the variable that stands for it
 */
public record Neighbours(Nest nest, Expr boundsAgree, List<Var> inputs) {
    /** Whether a nest has the shape for it. Only the last of those that are fused may have results. */
    public static boolean mayFuse(Nest nest) {
        return !Fusion.levels(nest).isEmpty()
                && !nest.movesPointers()
                && nest.functions().isEmpty();
    }

    /** {@code same} maps the first's pointers to those of the second that have their values. Null if they do not fit. */
    public static @Nullable Neighbours of(Nest first, Nest second, Map<Var, Var> same) {
        Map<Var, Var> own = new HashMap<>(same);
        UnaryOperator<Var> rename = variable -> own.computeIfAbsent(variable, second.names()::like);
        Nest later = second.withBody(second.body());
        Assumptions none = new Assumptions(List.of(), List.of(), Set.of(), false);
        List<Stmt> body = Stmts.rename(second.names().relabel(first.body()), rename);
        Nest earlier = later.with(new Outline(List.of(), none, body, Set.of(), List.of()));
        Fusion fusion =
                new Fusion(List.of(), Exprs.TRUE, earlier, List.of(), 1).with(List.of(), List.of(), later, List.of());
        return fusion == null
                ? null
                : new Neighbours(
                        fusion.nest(),
                        fusion.boundsAgree(),
                        first.inputs().stream().map(rename).toList());
    }
}
