package org.accrun.backend.tornado;

import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import org.accrun.compiler.interpret.Arithmetic;
import org.accrun.compiler.ir.BinaryOp;
import org.accrun.compiler.ir.Expr;
import org.accrun.compiler.ir.Kernel;
import org.accrun.compiler.ir.MathFunction;
import org.accrun.compiler.ir.Stmt;
import org.accrun.compiler.ir.Trees;
import org.accrun.compiler.ir.Type;
import org.accrun.compiler.ir.Var;

/**
 * The kernels that TornadoVM's compiler may translate. It gets others wrong without a word, so a shape is listed here
 * only once the tests have compared it with the interpreter.
 */
final class TrustedShapes {
    private static final int MOST_PARAMETERS = 44;
    private static final Set<Type> NUMBERS = EnumSet.of(Type.I32, Type.I64, Type.F32, Type.F64);
    private static final Set<MathFunction> FUNCTIONS = EnumSet.of(
            MathFunction.FNEG,
            MathFunction.FABS,
            MathFunction.SQRT,
            MathFunction.FLOOR,
            MathFunction.CEIL,
            MathFunction.EXP,
            MathFunction.LOG,
            MathFunction.POW,
            MathFunction.SIN,
            MathFunction.COS,
            MathFunction.TANH);

    private TrustedShapes() {}

    static boolean cover(Kernel kernel) {
        return kernel.functions().isEmpty()
                && kernel.parameters().size() <= MOST_PARAMETERS
                && kernel.parameters().stream()
                        .map(parameter -> parameter.variable().type())
                        .allMatch(type -> type == Type.PTR || type == Type.BOOL || NUMBERS.contains(type))
                && kernel.arrays().stream().allMatch(array -> array.pointer().type() == Type.GROUP_PTR)
                && cover(kernel.body());
    }

    private static boolean cover(List<Stmt> body) {
        return body.stream().allMatch(TrustedShapes::cover);
    }

    private static boolean cover(Stmt stmt) {
        return switch (stmt) {
            case Stmt.Assign s -> s.target().type().isPointer() ? address(s.value()) : value(s.value(), false);
            case Stmt.Store s -> address(s.address()) && value(s.value(), false);
            case Stmt.If s -> value(s.condition(), false) && cover(s.then()) && cover(s.otherwise());
            case Stmt.For s -> values(List.of(s.from(), s.to(), s.step()), false) && cover(s.body());
            case Stmt.Barrier _ -> true;
            default -> false;
        };
    }

    private static boolean address(Expr pointer) {
        return pointer instanceof Expr.Offset e
                ? address(e.pointer()) && value(e.bytes(), true)
                : pointer instanceof Var;
    }

    private static boolean values(List<Expr> values, boolean offset) {
        return values.stream().allMatch(value -> value(value, offset));
    }

    /** {@code offset} says that this is a term of the distance to an element, which is far too small to overflow. */
    private static boolean value(Expr expr, boolean offset) {
        if (expr.type() != Type.BOOL && !NUMBERS.contains(expr.type())) {
            return false;
        }
        return switch (expr) {
            case Var _, Expr.Query _ -> true;
            case Expr.Const e -> !e.type().isFloat() || !Double.isNaN(Arithmetic.valueOf(e.type(), e.bits()));
            case Expr.Load e -> address(e.address());
            case Expr.Binary e -> binary(e, offset);
            case Expr.Compare e -> comparison(e) && values(Trees.operands(e), false);
            case Expr.Convert e -> conversion(e) && value(e.value(), false);
            case Expr.Select e -> values(Trees.operands(e), false);
            case Expr.Apply e -> FUNCTIONS.contains(e.function()) && values(e.operands(), false);
            case Expr.Offset _, Expr.Symbol _ -> false;
        };
    }

    /** TornadoVM writes Java's wrapping arithmetic as C's signed arithmetic, which must not overflow. */
    private static boolean binary(Expr.Binary e, boolean offset) {
        return switch (e.op()) {
            case ADD, SUB, MUL, SHL ->
                (e.type().isFloat() || e.noSignedWrap() || offset) && values(Trees.operands(e), offset);
            case SDIV, SREM, UDIV, UREM, LSHR ->
                (isPlainDivision(e) || SignedDivisions.canRestate(e)) && values(Trees.operands(e), false);
            case FDIV, AND, OR, XOR, ASHR, SMIN, SMAX, FMIN, FMAX -> values(Trees.operands(e), false);
            case UMIN, UMAX -> false;
        };
    }

    private static boolean isPlainDivision(Expr.Binary e) {
        return (e.op() == BinaryOp.SDIV || e.op() == BinaryOp.SREM)
                && e.right() instanceof Expr.Const c
                && c.bits() > 0;
    }

    /** TornadoVM takes {@code a <= b} for {@code !(b < a)}, which is true of a NaN. */
    private static boolean comparison(Expr.Compare e) {
        return switch (e.op()) {
            case ULT, ULE, UGT, UGE, FLE, FGE -> false;
            default -> true;
        };
    }

    private static boolean conversion(Expr.Convert e) {
        return switch (e.op()) {
            case TRUNCATE, SIGN_EXTEND, ZERO_EXTEND, SIGNED_TO_FLOAT, FLOAT_RESIZE -> true;
            // A float would go through an int on its way to a long.
            case FLOAT_TO_SIGNED -> e.type() == Type.I32;
            case FLOAT_TO_UNSIGNED, UNSIGNED_TO_FLOAT, REINTERPRET -> false;
        };
    }
}
