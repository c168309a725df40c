package org.accrun.compiler.emit.c;

import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.accrun.compiler.ir.BinaryOp;
import org.accrun.compiler.ir.Expr;
import org.accrun.compiler.ir.Stmt;
import org.accrun.compiler.ir.Trees;
import org.accrun.compiler.ir.Type;

/** Says which counted loops the device's compiler is to unroll in full. */
final class Unrolling {
    private static final int MOST_TRIPS = 64;
    private static final int MOST_STATEMENTS = 256;

    /** The steps of a staged tile, unrolled, let loads from the group's memory run ahead of the arithmetic. */
    private static final int MOST_STATEMENTS_FOR_TILE = 2048;

    private static final int LARGEST_PARTIAL_FACTOR = 8;

    private Unrolling() {}

    /** The line that goes before a loop, if the device's compiler is not to decide. */
    static Optional<String> pragma(Stmt.For loop) {
        return Optional.ofNullable(isWorthwhile(loop) ? "#pragma unroll" : isUnsafe(loop) ? "#pragma unroll 1" : null);
    }

    private static boolean isWorthwhile(Stmt.For loop) {
        long trips = trips(loop);
        if (trips == 0 || Trees.any(loop.body(), stmt -> stmt instanceof Stmt.Barrier)) {
            return false;
        }
        long size = trips * unrolledSize(loop.body());
        return size <= MOST_STATEMENTS || (size <= MOST_STATEMENTS_FOR_TILE && uses(Type.GROUP_PTR, loop.body()));
    }

    /**
     * When NVIDIA's compilers unroll a 64-bit loop whose constant trip count leaves a remainder, they round the count up,
     * and may then take their counter for a 32-bit value of the program's that also falls to zero.
     */
    private static boolean isUnsafe(Stmt.For loop) {
        return loop.index().type() == Type.I64
                && loop.from() instanceof Expr.Const from
                && loop.to() instanceof Expr.Const to
                && loop.step() instanceof Expr.Const step
                && Math.ceilDiv(to.bits() - from.bits(), step.bits()) % LARGEST_PARTIAL_FACTOR != 0
                && Trees.any(
                        loop.body(),
                        stmt -> Trees.expressions(stmt).stream().anyMatch(expr -> Trees.any(expr, Unrolling::negates)));
    }

    private static boolean negates(Expr expr) {
        return expr instanceof Expr.Binary e
                && !e.type().isFloat()
                && (e.right() instanceof Expr.Const c
                        ? e.op() == BinaryOp.MUL && c.bits() < 0
                        : e.op() == BinaryOp.SUB);
    }

    static boolean holdsLargeTile(List<Stmt> body) {
        return Trees.any(
                body,
                stmt -> stmt instanceof Stmt.For loop
                        && trips(loop) * unrolledSize(loop.body()) > MOST_STATEMENTS
                        && uses(Type.GROUP_PTR, loop.body())
                        && isWorthwhile(loop));
    }

    /** Whether a thread has little to do for each box. The loops at the top of a kernel are those over its boxes. */
    static boolean isBrief(List<Stmt> body) {
        List<Stmt> box = body.stream().flatMap(Unrolling::once).toList();
        return unrolledSize(box) <= MOST_STATEMENTS
                && !Trees.any(
                        box,
                        stmt -> stmt instanceof Stmt.Call
                                || stmt instanceof Stmt.Loop
                                || (stmt instanceof Stmt.For loop && trips(loop) == 0));
    }

    private static Stream<Stmt> once(Stmt stmt) {
        return stmt instanceof Stmt.For loop ? loop.body().stream() : Stream.of(stmt);
    }

    /** The number of trips if it is constant and small, else 0. */
    private static long trips(Stmt.For loop) {
        if (loop.from() instanceof Expr.Const from
                && loop.to() instanceof Expr.Const to
                && loop.step() instanceof Expr.Const step) {
            long trips = Math.ceilDiv(to.bits() - from.bits(), step.bits());
            return trips > 0 && trips <= MOST_TRIPS ? trips : 0;
        }
        return 0;
    }

    private static long unrolledSize(List<Stmt> body) {
        long size = 0;
        for (Stmt stmt : body) {
            long copies = stmt instanceof Stmt.For loop ? Math.max(1, trips(loop)) : 1;
            size++;
            for (List<Stmt> inner : Trees.bodies(stmt)) {
                size += copies * unrolledSize(inner);
            }
        }
        return Math.min(size, Integer.MAX_VALUE);
    }

    private static boolean uses(Type pointer, List<Stmt> body) {
        return Trees.read(body).stream().anyMatch(variable -> variable.type() == pointer);
    }
}
