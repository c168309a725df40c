package org.accrun.compiler.emit.c;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.accrun.compiler.ir.Expr;
import org.accrun.compiler.ir.Stmt;
import org.accrun.compiler.ir.Trees;
import org.accrun.compiler.ir.Var;

/** The power of two, up to the width of a wide access, that divides a value wherever in its function it is computed. */
final class Alignments {
    private static final int MOST = WideAccesses.BYTES;

    private final Map<Var, Integer> known;
    private final Map<Var, List<Stmt>> readers = new HashMap<>();
    private final Deque<Stmt> pending = new ArrayDeque<>();

    /** {@code given} holds the alignment of each variable that has a value on entry. */
    Alignments(List<Stmt> body, Map<Var, Integer> given) {
        known = new HashMap<>(given);
        Trees.visit(body, this::enrol);
        // Every variable starts at the most, as the zero that it is declared with, and can only fall.
        while (!pending.isEmpty()) {
            lower(pending.removeFirst());
        }
    }

    private void enrol(Stmt stmt) {
        if (Trees.target(stmt) == null) {
            return;
        }
        pending.add(stmt);
        for (Expr expr : Trees.expressions(stmt)) {
            Trees.visit(expr, part -> {
                if (part instanceof Var variable) {
                    readers.computeIfAbsent(variable, _ -> new ArrayList<>()).add(stmt);
                }
            });
        }
    }

    private void lower(Stmt stmt) {
        int alignment =
                switch (stmt) {
                    case Stmt.Assign s -> of(s.value());
                    case Stmt.For s -> Math.min(of(s.from()), of(s.step()));
                    default -> 1;
                };
        Var target = Objects.requireNonNull(Trees.target(stmt));
        if (alignment < of(target)) {
            known.put(target, alignment);
            pending.addAll(readers.getOrDefault(target, List.of()));
        }
    }

    int of(Expr expr) {
        int alignment =
                switch (expr) {
                    case Var e -> known.getOrDefault(e, MOST);
                    case Expr.Const e -> (int) Long.lowestOneBit(e.bits() | MOST);
                    case Expr.Offset e -> Math.min(of(e.pointer()), of(e.bytes()));
                    case Expr.Select e -> Math.min(of(e.ifTrue()), of(e.ifFalse()));
                    case Expr.Convert e -> of(e.value());
                    case Expr.Binary e -> ofBinary(e);
                    default -> 1;
                };
        return expr.type().isFloat() ? 1 : Math.min(alignment, MOST);
    }

    private int ofBinary(Expr.Binary e) {
        return switch (e.op()) {
            case ADD, SUB, OR, XOR, SREM, UREM, SMIN, SMAX, UMIN, UMAX -> Math.min(of(e.left()), of(e.right()));
            case AND -> Math.max(of(e.left()), of(e.right()));
            case MUL -> of(e.left()) * of(e.right());
            case SHL ->
                of(e.left())
                        << (e.right() instanceof Expr.Const c
                                ? Math.min(c.bits() & (e.type().bits() - 1), 8)
                                : 0);
            default -> 1;
        };
    }
}
