package org.accrun.frontend.lift;

import java.util.List;
import java.util.function.UnaryOperator;
import org.accrun.compiler.ir.AtomicOp;
import org.accrun.compiler.ir.BinaryOp;
import org.accrun.compiler.ir.CompareOp;
import org.accrun.compiler.ir.Expr;
import org.accrun.compiler.ir.MathFunction;
import org.accrun.compiler.ir.Stmt;
import org.accrun.compiler.ir.Type;
import org.accrun.compiler.ir.Var;
import org.accrun.frontend.lift.Memory.Location;

/** Atomic instructions. One that the IR lacks becomes a loop round a compare-and-exchange. */
final class Atomics {
    private final LiftedCode code;
    private final Memory memory;

    Atomics(LiftedCode code, Memory memory) {
        this.code = code;
        this.memory = memory;
    }

    /** Carries out an operation of {@code atomicrmw}, or "read", and gives what memory held. */
    Expr update(String operation, Location location, Expr operand) {
        return switch (operation) {
            case "read" -> direct(AtomicOp.READ, location, operand);
            case "xchg" -> direct(AtomicOp.EXCHANGE, location, operand);
            case "add", "fadd" -> direct(AtomicOp.ADD, location, operand);
            case "sub" -> direct(AtomicOp.ADD, location, Build.op(BinaryOp.SUB, Build.number(operand, 0), operand));
            case "fsub" -> direct(AtomicOp.ADD, location, Build.apply(MathFunction.FNEG, operand));
            case "and" -> direct(AtomicOp.AND, location, operand);
            case "or" -> direct(AtomicOp.OR, location, operand);
            case "xor" -> direct(AtomicOp.XOR, location, operand);
            case "min" -> direct(AtomicOp.SMIN, location, operand);
            case "max" -> direct(AtomicOp.SMAX, location, operand);
            case "umin" -> direct(AtomicOp.UMIN, location, operand);
            case "umax" -> direct(AtomicOp.UMAX, location, operand);
            case "fmin" -> retried(location, operand, old -> Build.op(BinaryOp.FMIN, old, operand));
            case "fmax" -> retried(location, operand, old -> Build.op(BinaryOp.FMAX, old, operand));
            case "nand" -> retried(location, operand, old -> Build.not(Build.op(BinaryOp.AND, old, operand)));
            default -> throw new Unliftable("the atomic operation '" + operation + "'");
        };
    }

    /** Gives what memory held, and whether that was {@code expected}. */
    List<Expr> compareExchange(Location location, Expr expected, Expr replacement) {
        Expr bits = Build.bitsOf(expected);
        Var previous = code.variable("", bits.type());
        code.add(new Stmt.CompareExchange(
                previous, location.address(), bits, Build.bitsOf(replacement), memory.access(location)));
        return List.of(Build.fromBits(previous, Part.of(expected.type())), Build.compare(CompareOp.EQ, previous, bits));
    }

    private Expr direct(AtomicOp op, Location location, Expr operand) {
        if (operand.type() == Type.F80) {
            throw new Unliftable("an atomic operation on a long double");
        }
        Var previous = code.variable("", operand.type());
        code.add(new Stmt.Atomic(previous, op, location.address(), operand, memory.access(location)));
        return previous;
    }

    private Expr retried(Location location, Expr operand, UnaryOperator<Expr> change) {
        Var old = code.let(direct(AtomicOp.READ, location, operand));
        code.loop(label -> {
            List<Expr> outcome = compareExchange(location, old, change.apply(old));
            code.breakUnless(Build.not(outcome.get(1)), label);
            code.add(new Stmt.Assign(old, outcome.get(0)));
        });
        return old;
    }
}
