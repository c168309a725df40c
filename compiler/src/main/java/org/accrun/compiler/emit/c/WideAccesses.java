package org.accrun.compiler.emit.c;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.accrun.compiler.ir.BinaryOp;
import org.accrun.compiler.ir.ConvertOp;
import org.accrun.compiler.ir.Expr;
import org.accrun.compiler.ir.Stmt;
import org.accrun.compiler.ir.Trees;
import org.accrun.compiler.ir.Type;
import org.accrun.compiler.ir.Var;

/**
 * Finds consecutive loads, or consecutive stores, that together cover 16 aligned bytes, to be written as one access.
 * NVRTC merges accesses to main memory by itself only through typed subscripts of pointers that are not restrict.
 */
final class WideAccesses {
    static final int BYTES = 16;

    private final Alignments alignments;

    /** A statement that does nothing but one load or one store. */
    record Lane(boolean store, Type type, Expr address) {}

    WideAccesses(Alignments alignments) {
        this.alignments = alignments;
    }

    /** The statements from {@code start} on that make one wide access, or none. */
    List<Stmt> runAt(List<Stmt> body, int start) {
        Lane first = lane(body.get(start)).orElse(null);
        if (first == null || !isCandidate(first) || start + BYTES / first.type().bytes() > body.size()) {
            return List.of();
        }
        int size = first.type().bytes();
        List<Stmt> run = body.subList(start, start + BYTES / size);
        for (int i = 1; i < run.size(); i++) {
            Lane lane = lane(run.get(i)).orElse(null);
            if (lane == null
                    || lane.store() != first.store()
                    || lane.type() != first.type()
                    || !liesPast(lane.address(), first.address(), (long) i * size)) {
                return List.of();
            }
        }
        Set<Var> assigned = Trees.assigned(run);
        return Trees.any(first.address(), part -> part instanceof Var v && assigned.contains(v)) ? List.of() : run;
    }

    static Optional<Lane> lane(Stmt stmt) {
        return switch (stmt) {
            case Stmt.Assign(Var _, Expr.Load load)
            when !loads(load.address()) && !load.access().packed() ->
                Optional.of(new Lane(false, load.type(), load.address()));
            case Stmt.Store s
            when !loads(s.address()) && !loads(s.value()) ->
                Optional.of(new Lane(true, s.value().type(), s.address()));
            default -> Optional.empty();
        };
    }

    private static boolean loads(Expr expr) {
        return Trees.any(expr, part -> part instanceof Expr.Load);
    }

    private boolean isCandidate(Lane first) {
        return first.type().bytes() >= 4
                && !first.type().isPointer()
                && first.address().type() != Type.PRIVATE_PTR
                && alignments.of(first.address()) == BYTES;
    }

    private static boolean liesPast(Expr address, Expr base, long bytes) {
        Map<Expr, Long> terms = new HashMap<>();
        long difference = expand(address, 1, terms) + expand(base, -1, terms);
        return difference == bytes && terms.values().stream().allMatch(factor -> factor == 0);
    }

    /** Adds {@code factor} times the signed value of {@code expr} to a sum of terms, and returns its constant part. */
    private static long expand(Expr expr, long factor, Map<Expr, Long> terms) {
        return switch (expr) {
            case Expr.Const e -> factor * e.bits();
            case Expr.Offset e -> expand(e.pointer(), factor, terms) + expand(e.bytes(), factor, terms);
            case Expr.Convert e
            when e.op() == ConvertOp.SIGN_EXTEND && e.value().type() != Type.BOOL -> expand(e.value(), factor, terms);
            case Expr.Binary e when e.type() == Type.I64 || e.noSignedWrap() -> expandBinary(e, factor, terms);
            default -> addTerm(expr, factor, terms);
        };
    }

    private static long expandBinary(Expr.Binary e, long factor, Map<Expr, Long> terms) {
        if (e.op() == BinaryOp.ADD || e.op() == BinaryOp.SUB) {
            return expand(e.left(), factor, terms)
                    + expand(e.right(), e.op() == BinaryOp.ADD ? factor : -factor, terms);
        }
        if (e.op() == BinaryOp.MUL && e.right() instanceof Expr.Const c) {
            return expand(e.left(), factor * c.bits(), terms);
        }
        if (e.op() == BinaryOp.MUL && e.left() instanceof Expr.Const c) {
            return expand(e.right(), factor * c.bits(), terms);
        }
        if (e.op() == BinaryOp.SHL && e.right() instanceof Expr.Const c) {
            return expand(e.left(), factor << c.bits(), terms);
        }
        return addTerm(e, factor, terms);
    }

    private static long addTerm(Expr term, long factor, Map<Expr, Long> terms) {
        terms.merge(term, factor, Long::sum);
        return 0;
    }
}
