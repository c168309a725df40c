package org.accrun.compiler.plan;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.accrun.compiler.ir.BinaryOp;
import org.accrun.compiler.ir.Expr;
import org.accrun.compiler.ir.Exprs;
import org.accrun.compiler.ir.Stmt;
import org.accrun.compiler.ir.Trees;
import org.accrun.compiler.ir.Type;
import org.accrun.compiler.ir.Var;
import org.accrun.compiler.pass.ExpandAddresses;
import org.accrun.compiler.pass.Pipeline;
import org.jspecify.annotations.Nullable;

/**
 * A nest that computes the pointers of its tables where the original loads them. It holds for a launch in which the rows of
 * each table are evenly spaced, and they are then one array to the analysis and to the kernel.
 *
 * @param tables by the root that holds the pointers
 */
public record FlatRows(Nest nest, Map<Var, Table> tables) {
    /**
     * The inputs that stand for one table.
     *
     * @param first the pointer that lies at the root, or would if the table reached that far
     * @param scale the distance between two rows, divided by that between their pointers
     */
    public record Table(Var first, Var scale) {}

    /** {@code roots} are tables of pointers that the nest does not change. */
    public static FlatRows of(Nest nest, Set<Var> roots) {
        Map<Var, Table> tables = new LinkedHashMap<>();
        nest.pointers().stream()
                .filter(roots::contains)
                .forEach(root -> tables.put(
                        root, new Table(nest.names().like(root), nest.names().variable("row_scale", Type.I64))));
        List<Stmt> body = Trees.rewriteExpressions(ExpandAddresses.run(nest.body()), expr -> {
            Set<Var> through = expr instanceof Expr.Load load && load.type() == Type.PTR
                    ? nest.roots().of(load.address())
                    : Set.of();
            if (through.size() == 1
                    && tables.get(through.iterator().next()) instanceof Table table
                    && offset(((Expr.Load) expr).address(), through.iterator().next()) instanceof Expr bytes) {
                return new Expr.Offset(table.first(), new Expr.Binary(BinaryOp.MUL, bytes, table.scale(), true));
            }
            return expr;
        });
        return new FlatRows(nest.withBody(Pipeline.simplify(body, Set.copyOf(nest.outputs()), nest.names())), tables);
    }

    private static @Nullable Expr offset(Expr address, Var root) {
        if (address instanceof Expr.Offset(Expr pointer, Expr bytes)) {
            return pointer.equals(root)
                    ? bytes
                    : offset(pointer, root) instanceof Expr before
                            ? new Expr.Binary(BinaryOp.ADD, before, bytes, true)
                            : null;
        }
        return address.equals(root) ? Exprs.i64(0) : null;
    }
}
