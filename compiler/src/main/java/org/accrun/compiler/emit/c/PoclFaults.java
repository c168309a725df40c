package org.accrun.compiler.emit.c;

import java.util.ArrayList;
import java.util.List;
import org.accrun.compiler.ir.BinaryOp;
import org.accrun.compiler.ir.CompareOp;
import org.accrun.compiler.ir.ConvertOp;
import org.accrun.compiler.ir.Expr;
import org.accrun.compiler.ir.Kernel;
import org.accrun.compiler.ir.Stmt;
import org.accrun.compiler.ir.Stmts;
import org.accrun.compiler.ir.Trees;
import org.accrun.compiler.ir.Type;

/**
 * Works around two faults of PoCL, the OpenCL driver for CPUs, in kernels with barriers. It runs an innermost loop in step
 * across the group if all threads seem to make the same trips, even when they come to the loop a different number of
 * times, and then computes wrong values. So the end of each such loop is made to look as if it depended on the thread.
 *
 * <p>After a branch that holds a barrier, it may have all threads follow the first. So such a branch ends in a barrier.
 */
public final class PoclFaults {
    /** No group has a million threads. */
    private static final Expr ZERO =
            new Expr.Binary(BinaryOp.ASHR, new Expr.Query(Expr.Question.THREAD_INDEX), new Expr.Const(Type.I32, 20));

    private PoclFaults() {}

    public static Kernel avoid(Kernel kernel) {
        if (!hasBarrier(kernel.body()) && kernel.functions().stream().noneMatch(f -> hasBarrier(f.body()))) {
            return kernel;
        }
        return kernel.mapBodies(PoclFaults::avoid);
    }

    private static List<Stmt> avoid(List<Stmt> body) {
        return Trees.rewrite(body, stmt -> List.of(disguise(stmt)));
    }

    private static Stmt disguise(Stmt stmt) {
        return switch (stmt) {
            case Stmt.For s
            when !hasBarrier(s.body()) -> {
                Expr zero =
                        s.index().type() == Type.I32 ? ZERO : new Expr.Convert(ConvertOp.SIGN_EXTEND, Type.I64, ZERO);
                Expr to = new Expr.Binary(BinaryOp.ADD, s.to(), zero, true);
                yield new Stmt.For(s.index(), s.from(), to, s.step(), s.body(), s.source());
            }
            case Stmt.Loop s
            when !hasBarrier(s.body()) -> {
                Expr never = new Expr.Compare(CompareOp.NE, ZERO, new Expr.Const(Type.I32, 0));
                List<Stmt> body = new ArrayList<>(s.body());
                body.addFirst(new Stmt.If(never, List.of(new Stmt.Break(s.label())), List.of()));
                yield new Stmt.Loop(s.label(), body, s.source());
            }
            case Stmt.If s -> Trees.mapBodies(s, PoclFaults::closed);
            default -> stmt;
        };
    }

    private static List<Stmt> closed(List<Stmt> branch) {
        return hasBarrier(branch) && !(branch.getLast() instanceof Stmt.Barrier) && !Stmts.jumpsOut(branch)
                ? Stmts.concat(branch, List.of(new Stmt.Barrier(false)))
                : branch;
    }

    private static boolean hasBarrier(List<Stmt> body) {
        return Trees.any(body, stmt -> stmt instanceof Stmt.Barrier);
    }
}
