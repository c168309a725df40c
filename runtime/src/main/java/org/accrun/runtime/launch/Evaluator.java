package org.accrun.runtime.launch;

import java.util.ArrayList;
import java.util.List;
import org.accrun.compiler.interpret.Arithmetic;
import org.accrun.compiler.ir.Expr;
import org.accrun.compiler.ir.Stmt;
import org.accrun.compiler.ir.Trees;
import org.accrun.compiler.ir.Var;
import org.accrun.runtime.replay.Recording;
import org.accrun.runtime.replay.Traced;

/** Computes expressions on the host. */
final class Evaluator {
    private Evaluator() {}

    static long value(Expr expr, Frame frame, Loads memory) {
        return switch (expr) {
            case Var e -> frame.get(e);
            case Expr.Const e -> e.bits();
            case Expr.Binary e ->
                Arithmetic.binary(e.op(), e.type(), value(e.left(), frame, memory), value(e.right(), frame, memory));
            case Expr.Compare e ->
                Arithmetic.compare(
                                e.op(),
                                e.left().type(),
                                value(e.left(), frame, memory),
                                value(e.right(), frame, memory))
                        ? 1
                        : 0;
            case Expr.Convert e ->
                Arithmetic.convert(e.op(), e.value().type(), e.type(), value(e.value(), frame, memory));
            case Expr.Select e ->
                value(value(e.condition(), frame, memory) != 0 ? e.ifTrue() : e.ifFalse(), frame, memory);
            case Expr.Offset e -> value(e.pointer(), frame, memory) + value(e.bytes(), frame, memory);
            case Expr.Load e -> memory.read(value(e.address(), frame, memory), e.type());
            case Expr.Apply e ->
                Arithmetic.apply(
                        e.function(),
                        e.type(),
                        operand(e, 0, frame, memory),
                        operand(e, 1, frame, memory),
                        operand(e, 2, frame, memory));
            case Expr.Query e -> e.question() == Expr.Question.GROUP_COUNT ? 1 : 0;
            case Expr.Symbol e -> throw new IllegalStateException("unbound symbol " + e.name());
        };
    }

    private static long operand(Expr.Apply e, int number, Frame frame, Loads memory) {
        return number < e.operands().size() ? value(e.operands().get(number), frame, memory) : 0;
    }

    static void assign(Stmt.Assign assignment, Frame frame, Loads memory) {
        if (frame.recording() instanceof Recording recording && recording.goesOn()) {
            frame.set(assignment.target(), trace(assignment.value(), frame, memory));
        } else {
            frame.set(assignment.target(), value(assignment.value(), frame, memory));
        }
    }

    private static Traced trace(Expr expr, Frame frame, Loads memory) {
        List<Expr> operands = Trees.operands(expr);
        if (expr instanceof Var variable) {
            return frame.trace(variable);
        } else if (expr instanceof Expr.Load load) {
            return memory.trace(value(load.address(), frame, memory), load.type());
        } else if (operands.isEmpty() || (expr instanceof Expr.Select && holdsLoad(expr))) {
            return Traced.constant(expr.type(), value(expr, frame, memory));
        }
        List<Traced> traced = new ArrayList<>();
        for (Expr operand : operands) {
            traced.add(trace(operand, frame, memory));
        }
        return Traced.apply(expr, traced);
    }

    private static boolean holdsLoad(Expr expr) {
        return expr instanceof Expr.Load || Trees.operands(expr).stream().anyMatch(Evaluator::holdsLoad);
    }

    /** Runs assignments, branches and counted loops. */
    static void run(List<Stmt> body, Frame frame, Loads memory) {
        for (int i = 0; i < body.size(); i++) {
            switch (body.get(i)) {
                case Stmt.Assign s -> assign(s, frame, memory);
                case Stmt.If s ->
                    run(value(s.condition(), frame, memory) != 0 ? s.then() : s.otherwise(), frame, memory);
                case Stmt.For s -> {
                    for (long index = value(s.from(), frame, memory), to = value(s.to(), frame, memory);
                            index < to;
                            index++) {
                        frame.set(s.index(), index);
                        run(s.body(), frame, memory);
                    }
                }
                case Stmt s -> throw new IllegalStateException("the host cannot run " + s);
            }
        }
    }
}
