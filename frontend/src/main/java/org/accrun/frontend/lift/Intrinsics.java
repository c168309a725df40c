package org.accrun.frontend.lift;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.StringJoiner;
import org.accrun.compiler.ir.BinaryOp;
import org.accrun.compiler.ir.Expr;
import org.accrun.compiler.ir.MathFunction;
import org.accrun.compiler.ir.Type;
import org.accrun.frontend.llvm.Instruction;
import org.accrun.frontend.llvm.LlvmType;
import org.accrun.frontend.llvm.LlvmType.Primitive;
import org.accrun.frontend.llvm.Value;

/** The functions of libm and the intrinsics of LLVM that are expressions in the IR. */
final class Intrinsics {
    private static final Map<String, BinaryOp> BINARY = Map.of(
            "minnum",
            BinaryOp.FMIN,
            "maxnum",
            BinaryOp.FMAX,
            "smin",
            BinaryOp.SMIN,
            "smax",
            BinaryOp.SMAX,
            "umin",
            BinaryOp.UMIN,
            "umax",
            BinaryOp.UMAX);

    private Intrinsics() {}

    /** The name of an intrinsic without "llvm." and its types, such as {@code sadd.with.overflow}; else empty. */
    static String stem(String function) {
        if (!function.startsWith("llvm.")) {
            return "";
        }
        StringJoiner stem = new StringJoiner(".");
        for (String word : function.substring("llvm.".length()).split("\\.", -1)) {
            if (!word.matches("(v\\d+)?[ifp]\\d+")) {
                stem.add(word);
            }
        }
        return stem.toString();
    }

    /** The parts of the result of a call, if it is one of these. */
    static Optional<List<Expr>> evaluate(Instruction call, Operands operands) {
        String stem = stem(call.callee());
        if (stem.isEmpty()) {
            return libm(call, operands).map(List::of);
        }
        if (call.arguments().isEmpty()) {
            return Optional.empty();
        }
        if (stem.endsWith(".with.overflow")) {
            Value left = call.operand(1);
            return Optional.of(Overflow.checked(
                    stem, Part.first(left.type()), operands.scalar(left), operands.scalar(call.operand(2))));
        }
        if (call.operand(1).type().equals(new LlvmType.Int(128))) {
            return Optional.empty();
        }
        List<List<Expr>> arguments =
                call.arguments().stream().map(operands::parts).toList();
        List<Expr> lanes = new ArrayList<>();
        for (int lane = 0; lane < arguments.getFirst().size(); lane++) {
            int at = lane;
            List<Expr> scalars = arguments.stream()
                    .map(parts -> parts.get(at % parts.size()))
                    .toList();
            intrinsic(stem, Part.first(call.operand(1).type()), scalars).ifPresent(lanes::add);
        }
        return lanes.isEmpty() ? Optional.empty() : Optional.of(lanes);
    }

    /** A function of another type than its namesake's, as an implicit declaration makes, is not libm's. */
    private static Optional<Expr> libm(Instruction call, Operands operands) {
        LlvmType type = call.type();
        String suffix = type.equals(Primitive.FLOAT) ? "f" : type.equals(Primitive.LONG_DOUBLE) ? "l" : "";
        boolean fits = (!suffix.isEmpty() || type.equals(Primitive.DOUBLE))
                && call.callee().endsWith(suffix)
                && call.arguments().stream()
                        .allMatch(argument -> argument.type().equals(type));
        if (!fits) {
            return Optional.empty();
        }
        String name = call.callee().substring(0, call.callee().length() - suffix.length());
        List<Expr> arguments = operands.parts(call.arguments());
        return (name.equals("fmin") || name.equals("fmax")) && arguments.size() == 2
                ? Optional.of(Build.op(
                        name.equals("fmin") ? BinaryOp.FMIN : BinaryOp.FMAX, arguments.get(0), arguments.get(1)))
                : mathFunction(name, arguments);
    }

    private static Optional<Expr> mathFunction(String name, List<Expr> arguments) {
        return Optional.ofNullable(MathFunction.ofLibm(name))
                .filter(function -> function.arity() == arguments.size())
                .map(function -> new Expr.Apply(function, arguments));
    }

    private static Optional<Expr> intrinsic(String stem, Part part, List<Expr> arguments) {
        Expr x = arguments.getFirst();
        BinaryOp binary = BINARY.get(stem);
        if (binary != null) {
            return Optional.of(Operators.integer(binary, part, x, arguments.get(1), false));
        }
        return switch (stem) {
            case "fmuladd" ->
                Optional.of(Build.op(BinaryOp.ADD, Build.op(BinaryOp.MUL, x, arguments.get(1)), arguments.get(2)));
            case "abs" ->
                Optional.of(Operators.integer(
                        BinaryOp.SMAX,
                        part,
                        x,
                        Operators.integer(BinaryOp.SUB, part, Build.number(x, 0), x, false),
                        false));
            case "ctpop" -> Optional.of(count(MathFunction.POPULATION_COUNT, x, part));
            case "ctlz" -> Optional.of(count(MathFunction.LEADING_ZEROS, x, part));
            case "cttz" -> {
                Expr belowLowest = Build.op(BinaryOp.AND, Build.not(x), Build.op(BinaryOp.SUB, x, 1));
                yield Optional.of(count(MathFunction.POPULATION_COUNT, Build.wrap(belowLowest, part), part));
            }
            case "is.fpclass" -> Optional.of(FloatClasses.test(x, (int) ((Expr.Const) arguments.get(1)).bits()));
            case "expect", "ssa.copy", "launder.invariant.group", "strip.invariant.group" -> Optional.of(x);
            default -> mathFunction(stem, arguments);
        };
    }

    private static Expr count(MathFunction function, Expr x, Part part) {
        Type wide = part.bits() > 32 ? Type.I64 : Type.I32;
        Expr count = Build.apply(function, Build.resize(x, wide, false));
        int added = function == MathFunction.LEADING_ZEROS ? wide.bits() - part.bits() : 0;
        return Build.resize(added == 0 ? count : Build.op(BinaryOp.SUB, count, added), part.type(), false);
    }
}
