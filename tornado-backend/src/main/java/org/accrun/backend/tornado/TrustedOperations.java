package org.accrun.backend.tornado;

import java.util.EnumSet;
import java.util.Set;
import org.accrun.compiler.interpret.Arithmetic;
import org.accrun.compiler.ir.BinaryOp;
import org.accrun.compiler.ir.Expr;
import org.accrun.compiler.ir.MathFunction;
import org.accrun.compiler.ir.Trees;
import org.accrun.compiler.ir.Type;
import org.accrun.compiler.ir.Var;

/**
 * The operations that go to TornadoVM's compiler as instructions. It gets others wrong without a word, so one is listed
 * here only once the tests have compared it with the interpreter. The rest are {@link Intrinsics}.
 */
final class TrustedOperations {
    private static final Set<Type> TYPES = EnumSet.of(Type.BOOL, Type.I32, Type.I64, Type.F32, Type.F64);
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

    private TrustedOperations() {}

    /** This concerns the operation itself, whatever its operands are made of. */
    static boolean cover(Expr expr) {
        return switch (expr) {
            case Var _ -> true;
            case Expr.Const e -> hasLiteral(e);
            case Expr.Binary e -> hasJavaTypes(e) && binary(e);
            case Expr.Compare e -> hasJavaTypes(e) && comparison(e);
            case Expr.Convert e -> hasJavaTypes(e) && conversion(e);
            case Expr.Apply e -> FUNCTIONS.contains(e.function());
            case Expr.Load _, Expr.Select _, Expr.Query _, Expr.Offset _, Expr.Symbol _ -> false;
        };
    }

    private static boolean hasJavaTypes(Expr expr) {
        return TYPES.contains(expr.type())
                && Trees.operands(expr).stream().allMatch(operand -> TYPES.contains(operand.type()));
    }

    /** C has none for a NaN, an infinity or the smallest integer. */
    private static boolean hasLiteral(Expr.Const e) {
        return e.type().isFloat()
                ? Double.isFinite(Arithmetic.valueOf(e.type(), e.bits()))
                : e.bits() != (e.type() == Type.I64 ? Long.MIN_VALUE : Integer.MIN_VALUE);
    }

    /** TornadoVM writes Java's wrapping arithmetic as C's signed arithmetic, which must not overflow. */
    private static boolean binary(Expr.Binary e) {
        return switch (e.op()) {
            case ADD, SUB, SHL -> e.type().isFloat() || e.noSignedWrap();
            case MUL -> e.type().isFloat() || (e.noSignedWrap() && !mayOverflowAsShifts(e));
            case FDIV -> !isReciprocalRoot(e);
            case AND, OR, XOR, ASHR, SMIN, SMAX, FMIN, FMAX -> true;
            case SDIV, SREM, UDIV, UREM, LSHR, UMIN, UMAX -> false;
        };
    }

    /** Graal makes {@code (x << 3) - x} of {@code x * 7}. */
    private static boolean mayOverflowAsShifts(Expr.Binary product) {
        return product.type() == Type.I32
                && Trees.operands(product).stream()
                        .anyMatch(factor -> factor instanceof Expr.Const c && Long.bitCount(Math.abs(c.bits())) > 2);
    }

    /** The two operations of {@code c / sqrt(x)} have a faster form as one. */
    static boolean isReciprocalRoot(Expr expr) {
        return expr instanceof Expr.Binary e
                && e.op() == BinaryOp.FDIV
                && e.left() instanceof Expr.Const
                && e.right() instanceof Expr.Apply root
                && root.function() == MathFunction.SQRT;
    }

    /** TornadoVM takes {@code a <= b} for {@code !(b < a)}, which is true of a NaN. */
    private static boolean comparison(Expr.Compare e) {
        return switch (e.op()) {
            case ULT, ULE, UGT, UGE, FLE, FGE -> false;
            default -> true;
        };
    }

    private static boolean conversion(Expr.Convert e) {
        boolean ofNumbers = e.type() != Type.BOOL && e.value().type() != Type.BOOL;
        return switch (e.op()) {
            case TRUNCATE, SIGN_EXTEND, SIGNED_TO_FLOAT, FLOAT_RESIZE -> ofNumbers;
            case ZERO_EXTEND -> !ofNumbers;
            // A float would go through an int on its way to a long.
            case FLOAT_TO_SIGNED -> e.type() == Type.I32;
            case FLOAT_TO_UNSIGNED, UNSIGNED_TO_FLOAT, REINTERPRET -> false;
        };
    }
}
