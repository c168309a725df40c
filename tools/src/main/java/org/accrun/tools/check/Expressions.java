package org.accrun.tools.check;

import java.util.List;
import org.accrun.compiler.diagnostic.Position;
import org.accrun.compiler.interpret.Arithmetic;
import org.accrun.compiler.ir.BinaryOp;
import org.accrun.compiler.ir.CompareOp;
import org.accrun.compiler.ir.ConvertOp;
import org.accrun.compiler.ir.Expr;
import org.accrun.compiler.ir.MathFunction;
import org.accrun.compiler.ir.Type;
import org.accrun.compiler.ir.Var;

/** Turns expressions into closures, which run several times as fast as a walk of the tree. */
final class Expressions {
    /** An expression. It leaves in the frame what is known of its value. */
    interface Value {
        long of(Frame frame);
    }

    private final InOrder region;

    Expressions(InOrder region) {
        this.region = region;
    }

    /** {@code place} is a line of the statement, for a message about a variable. */
    Value compile(Expr expr, Position place) {
        return switch (expr) {
            case Var variable -> variable(variable, place);
            case Expr.Const(Type type, long bits) -> type.isInteger() ? _ -> bits : frame -> frame.exact(type, bits);
            case Expr.Binary e -> binary(e, compile(e.left(), place), compile(e.right(), place));
            case Expr.Compare e -> compare(e, compile(e.left(), place), compile(e.right(), place));
            case Expr.Convert e -> convert(e, compile(e.value(), place));
            case Expr.Select e -> {
                Value condition = compile(e.condition(), place);
                Value ifTrue = compile(e.ifTrue(), place);
                Value ifFalse = compile(e.ifFalse(), place);
                yield frame -> (condition.of(frame) != 0 ? ifTrue : ifFalse).of(frame);
            }
            case Expr.Offset e -> {
                Value pointer = compile(e.pointer(), place);
                Value bytes = compile(e.bytes(), place);
                yield frame -> bytes.of(frame) + pointer.of(frame);
            }
            case Expr.Load e -> load(e, false, place);
            case Expr.Apply e ->
                apply(
                        e,
                        e.operands().stream()
                                .map(operand -> compile(operand, place))
                                .toList());
            case Expr.Query e -> _ -> region.memory().answer(e.question());
            case Expr.Symbol e -> throw new IllegalStateException("unbound symbol " + e.name());
        };
    }

    Value load(Expr.Load load, boolean copiesBytes, Position place) {
        Value address = compile(load.address(), place);
        AccessSite site = region.site(load.access(), load.type(), false, false, copiesBytes);
        return frame -> region.memory().load(site, address.of(frame), frame);
    }

    private Value variable(Var variable, Position place) {
        int id = variable.id();
        Type type = variable.type();
        Value plain = type.isInteger()
                ? frame -> type.wrap(frame.values[id])
                : frame -> {
                    frame.origin = frame.origins[id];
                    frame.error = frame.errors[id];
                    frame.size = frame.sizes[id];
                    return type.wrap(frame.values[id]);
                };
        if (!region.isPart(variable)) {
            return plain;
        }
        return frame -> {
            region.partRead(variable, frame, place);
            return plain.of(frame);
        };
    }

    private static Value binary(Expr.Binary expr, Value left, Value right) {
        BinaryOp op = expr.op();
        Type type = expr.type();
        if (type.isFloat()) {
            double unit = Rounding.unit(type);
            return frame -> {
                long a = left.of(frame);
                double error = frame.error;
                double size = frame.size;
                long b = right.of(frame);
                long result = Arithmetic.binary(op, type, a, b);
                Rounding.binary(
                        op,
                        unit,
                        Arithmetic.valueOf(type, a),
                        error,
                        size,
                        Arithmetic.valueOf(type, b),
                        Arithmetic.valueOf(type, result),
                        frame);
                return result;
            };
        }
        return switch (op) {
            case ADD -> frame -> type.wrap(left.of(frame) + right.of(frame));
            case MUL -> frame -> type.wrap(left.of(frame) * right.of(frame));
            default -> frame -> Arithmetic.binary(op, type, left.of(frame), right.of(frame));
        };
    }

    private Value compare(Expr.Compare expr, Value left, Value right) {
        CompareOp op = expr.op();
        Type type = expr.left().type();
        if (!type.isFloat()) {
            return frame -> Arithmetic.compare(op, type, left.of(frame), right.of(frame)) ? 1 : 0;
        }
        return frame -> {
            long a = left.of(frame);
            double error = frame.error;
            long b = right.of(frame);
            if (Rounding.areClose(Arithmetic.valueOf(type, a), Arithmetic.valueOf(type, b), error + frame.error)) {
                region.memory().doubt();
            }
            return Arithmetic.compare(op, type, a, b) ? 1 : 0;
        };
    }

    private Value convert(Expr.Convert expr, Value operand) {
        ConvertOp op = expr.op();
        Type from = expr.value().type();
        Type to = expr.type();
        if (!from.isFloat()) {
            return to.isInteger()
                    ? frame -> Arithmetic.convert(op, from, to, operand.of(frame))
                    : frame -> frame.exact(to, Arithmetic.convert(op, from, to, operand.of(frame)));
        }
        return frame -> {
            long bits = operand.of(frame);
            double value = Arithmetic.valueOf(from, bits);
            if (to.isFloat()) {
                frame.error += frame.error == 0 ? 0 : Rounding.unit(to) * Math.abs(value);
            } else if (op == ConvertOp.REINTERPRET
                    ? frame.error != 0 || Double.isNaN(value)
                    : Rounding.straddlesInteger(value, frame.error)
                            || !(Math.abs(value) < Math.scalb(1.0, to.bits() - 1))) {
                region.memory().doubt();
            }
            return Arithmetic.convert(op, from, to, bits);
        };
    }

    private Value apply(Expr.Apply expr, List<Value> arguments) {
        MathFunction function = expr.function();
        Type type = expr.type();
        Value first = arguments.getFirst();
        if (!type.isFloat() || function == MathFunction.FABS || function == MathFunction.FNEG) {
            return frame -> Arithmetic.apply(function, type, first.of(frame), 0, 0);
        }
        // An expression calls no function, so it is never inside itself.
        long[] operands = new long[3];
        double[] errors = new double[3];
        return frame -> {
            for (int i = 0; i < arguments.size(); i++) {
                operands[i] = arguments.get(i).of(frame);
                errors[i] = frame.error;
            }
            long bits = Arithmetic.apply(function, type, operands[0], operands[1], operands[2]);
            double result = Arithmetic.valueOf(type, bits);
            frame.size = Math.abs(result) + (function == MathFunction.FMA ? frame.size : 0);
            frame.error = Rounding.applied(function, type, operands, errors, result);
            return bits;
        };
    }
}
