package org.accrun.compiler.emit.c;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.accrun.compiler.analysis.Liveness;
import org.accrun.compiler.ir.Expr;
import org.accrun.compiler.ir.Stmt;
import org.accrun.compiler.ir.Trees;
import org.accrun.compiler.ir.Type;
import org.accrun.compiler.ir.Var;

/** The power of two, up to the width of a wide access, that divides a value wherever in its function it is computed. */
final class Alignments {
    private static final int MOST = WideAccesses.BYTES;

    /** The values that leave this remainder when divided by a power of two. A subscript that counts from 1 needs the remainder. */
    private record Residue(int modulus, int remainder) {
        static final Residue ANY = new Residue(1, 0);

        static Residue of(long modulus, long value) {
            int power = (int) Long.lowestOneBit(modulus | MOST);
            return new Residue(power, (int) value & (power - 1));
        }

        int alignment() {
            return Integer.lowestOneBit(modulus | remainder);
        }

        Residue or(Residue other) {
            return of(modulus | other.modulus | (remainder - other.remainder), remainder);
        }

        Residue plus(Residue other, int sign) {
            return of(modulus | other.modulus, remainder + (long) sign * other.remainder);
        }

        Residue times(Residue other) {
            return of(
                    modulus * other.modulus | modulus * other.remainder | remainder * other.modulus,
                    (long) remainder * other.remainder);
        }
    }

    /** Statements are first taken in their order, so a variable is here before it is read. */
    private final Map<Var, Residue> known = new HashMap<>();

    private final Map<Var, List<Stmt>> readers = new HashMap<>();
    private final Deque<Stmt> pending = new ArrayDeque<>();

    /** {@code given} holds the alignment of each variable that has a value on entry. */
    Alignments(List<Stmt> body, Map<Var, Integer> given) {
        // A variable that may be read before it is assigned holds the zero that it is declared with.
        Liveness.inputs(body, Set.of()).forEach(variable -> known.put(variable, Residue.of(MOST, 0)));
        given.forEach((variable, alignment) -> known.put(variable, Residue.of(alignment, 0)));
        Trees.visit(body, this::enrol);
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
        Var target = Objects.requireNonNull(Trees.target(stmt));
        Residue value =
                switch (stmt) {
                    case Stmt.Assign s -> residue(s.value());
                    case Stmt.For s -> residue(s.from()).plus(Residue.of(of(s.step()), 0), 1);
                    default -> Residue.ANY;
                };
        Residue before = known.get(target);
        if (!known.merge(target, value, Residue::or).equals(before)) {
            pending.addAll(readers.getOrDefault(target, List.of()));
        }
    }

    int of(Expr expr) {
        return residue(expr).alignment();
    }

    private Residue residue(Expr expr) {
        if (expr.type().isFloat()) {
            return Residue.ANY;
        }
        return switch (expr) {
            case Var e -> known.getOrDefault(e, Residue.ANY);
            case Expr.Const e -> Residue.of(MOST, e.bits());
            case Expr.Offset e -> residue(e.pointer()).plus(residue(e.bytes()), 1);
            case Expr.Select e -> residue(e.ifTrue()).or(residue(e.ifFalse()));
            case Expr.Convert e when e.type() != Type.BOOL && e.value().type() != Type.BOOL -> residue(e.value());
            case Expr.Binary e when e.type() != Type.BOOL -> ofBinary(e, residue(e.left()), residue(e.right()));
            default -> Residue.ANY;
        };
    }

    private static Residue ofBinary(Expr.Binary e, Residue left, Residue right) {
        return switch (e.op()) {
            case ADD -> left.plus(right, 1);
            case SUB -> left.plus(right, -1);
            case MUL -> left.times(right);
            case SMIN, SMAX, UMIN, UMAX -> left.or(right);
            case OR, XOR, SREM, UREM -> Residue.of(left.alignment() | right.alignment(), 0);
            case AND -> Residue.of(Math.max(left.alignment(), right.alignment()), 0);
            case SHL ->
                e.right() instanceof Expr.Const c
                        ? left.times(
                                Residue.of(MOST, 1L << (c.bits() & (e.type().bits() - 1))))
                        : Residue.of(left.alignment(), 0);
            default -> Residue.ANY;
        };
    }
}
