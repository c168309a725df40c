package org.accrun.compiler.schedule;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.accrun.compiler.ir.AtomicOp;
import org.accrun.compiler.ir.BinaryOp;
import org.accrun.compiler.ir.Expr;
import org.accrun.compiler.ir.Names;
import org.accrun.compiler.ir.Stmt;
import org.accrun.compiler.ir.Stmts;
import org.accrun.compiler.ir.Trees;
import org.accrun.compiler.ir.Type;
import org.accrun.compiler.ir.Var;
import org.jspecify.annotations.Nullable;

/**
 * Makes an atomic addition of {@code a[k] += x} where nothing else needs the element's value, so that the thread need not wait for
 * memory. That keeps the order, and on NVIDIA's GPUs the bits of all but a {@code float}.
 */
final class UnawaitedUpdates {
    private static final Set<Type> EXACT = Set.of(Type.I32, Type.I64, Type.F64);

    private final Map<Var, Integer> reads;
    private final Set<Var> live;
    private final Names names;

    private UnawaitedUpdates(Stmt.For loop, Set<Var> live, Names names) {
        this.reads = Stmts.readCounts(loop.body());
        this.live = live;
        this.names = names;
    }

    /** {@code live} are the variables that are read after the loop. Addresses should be expanded. */
    static Stmt.For run(Stmt.For loop, Set<Var> live, Names names) {
        return (Stmt.For) Trees.mapBodies(loop, new UnawaitedUpdates(loop, live, names)::body);
    }

    private List<Stmt> body(List<Stmt> body) {
        List<Stmt> out = new ArrayList<>();
        for (Stmt stmt : body) {
            if (stmt instanceof Stmt.Store store
                    && !out.isEmpty()
                    && addend(out.getLast(), store) instanceof Expr addend) {
                out.set(
                        out.size() - 1,
                        new Stmt.Atomic(
                                names.temporary(addend.type()), AtomicOp.ADD, store.address(), addend, store.access()));
            } else {
                out.add(Trees.mapBodies(stmt, this::body));
            }
        }
        return out;
    }

    private @Nullable Expr addend(Stmt before, Stmt.Store store) {
        if (before instanceof Stmt.Assign(Var old, Expr.Load load)
                && load.address().equals(store.address())
                && EXACT.contains(old.type())
                && reads.getOrDefault(old, 0) == 1
                && !live.contains(old)
                && store.value() instanceof Expr.Binary sum
                && sum.op() == BinaryOp.ADD) {
            return sum.left().equals(old) ? sum.right() : sum.right().equals(old) ? sum.left() : null;
        }
        return null;
    }
}
