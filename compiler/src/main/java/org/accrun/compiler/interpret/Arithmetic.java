package org.accrun.compiler.interpret;

import org.accrun.compiler.ir.AtomicOp;
import org.accrun.compiler.ir.BinaryOp;
import org.accrun.compiler.ir.CompareOp;
import org.accrun.compiler.ir.ConvertOp;
import org.accrun.compiler.ir.MathFunction;
import org.accrun.compiler.ir.Type;

/**
 * The operators of the IR, on the bits that {@link Type} describes. Where the IR allows an arbitrary value, nothing is
 * thrown: a division by zero gives 0.
 */
public final class Arithmetic {
    private Arithmetic() {}

    public static long binary(BinaryOp op, Type type, long left, long right) {
        if (type.isFloat()) {
            // A double is wide enough that rounding twice gives a float's own result.
            return bitsOf(type, real(op, valueOf(type, left), valueOf(type, right)));
        }
        return type.wrap(integer(op, type, left, right));
    }

    private static double real(BinaryOp op, double a, double b) {
        return switch (op) {
            case ADD -> a + b;
            case SUB -> a - b;
            case MUL -> a * b;
            case FDIV -> a / b;
            case FMIN -> Libm.fmin(a, b);
            case FMAX -> Libm.fmax(a, b);
            default -> Double.NaN;
        };
    }

    private static long integer(BinaryOp op, Type type, long a, long b) {
        int shift = (int) b & (Math.max(type.bits(), 32) - 1);
        return switch (op) {
            case ADD -> a + b;
            case SUB -> a - b;
            case MUL -> a * b;
            case SDIV -> b == 0 ? 0 : a / b;
            case UDIV -> b == 0 ? 0 : Long.divideUnsigned(type.unsigned(a), type.unsigned(b));
            case SREM -> b == 0 ? 0 : a % b;
            case UREM -> b == 0 ? 0 : Long.remainderUnsigned(type.unsigned(a), type.unsigned(b));
            case AND -> a & b;
            case OR -> a | b;
            case XOR -> a ^ b;
            case SHL -> a << shift;
            case LSHR -> type.unsigned(a) >>> shift;
            case ASHR -> a >> shift;
            case SMIN -> Math.min(a, b);
            case SMAX -> Math.max(a, b);
            case UMIN -> Long.compareUnsigned(a, b) < 0 ? a : b;
            case UMAX -> Long.compareUnsigned(a, b) > 0 ? a : b;
            case FDIV, FMIN, FMAX -> 0;
        };
    }

    /** What an atomic statement leaves in memory that held {@code previous}. */
    public static long update(AtomicOp op, Type type, long previous, long operand) {
        return switch (op) {
            case READ -> previous;
            case EXCHANGE -> operand;
            case ADD -> binary(BinaryOp.ADD, type, previous, operand);
            case AND -> previous & operand;
            case OR -> previous | operand;
            case XOR -> previous ^ operand;
            case SMIN -> Math.min(previous, operand);
            case SMAX -> Math.max(previous, operand);
            case UMIN -> integer(BinaryOp.UMIN, type, previous, operand);
            case UMAX -> integer(BinaryOp.UMAX, type, previous, operand);
        };
    }

    public static boolean compare(CompareOp op, Type operandType, long left, long right) {
        // Sign extension keeps the unsigned order.
        return switch (op) {
            case EQ ->
                operandType.isFloat() ? valueOf(operandType, left) == valueOf(operandType, right) : left == right;
            case NE -> !compare(CompareOp.EQ, operandType, left, right);
            case SLT -> left < right;
            case SLE -> left <= right;
            case SGT -> left > right;
            case SGE -> left >= right;
            case ULT -> Long.compareUnsigned(left, right) < 0;
            case ULE -> Long.compareUnsigned(left, right) <= 0;
            case UGT -> Long.compareUnsigned(left, right) > 0;
            case UGE -> Long.compareUnsigned(left, right) >= 0;
            case FLT -> valueOf(operandType, left) < valueOf(operandType, right);
            case FLE -> valueOf(operandType, left) <= valueOf(operandType, right);
            case FGT -> valueOf(operandType, left) > valueOf(operandType, right);
            case FGE -> valueOf(operandType, left) >= valueOf(operandType, right);
        };
    }

    public static long convert(ConvertOp op, Type from, Type to, long bits) {
        long signed = from == Type.BOOL ? -bits : bits;
        return switch (op) {
            case TRUNCATE, REINTERPRET -> to.wrap(bits);
            case SIGN_EXTEND -> to.wrap(signed);
            case ZERO_EXTEND -> to.wrap(from.unsigned(bits));
            case FLOAT_TO_SIGNED -> to.wrap((long) valueOf(from, bits));
            case FLOAT_TO_UNSIGNED -> to.wrap(toUnsigned(valueOf(from, bits)));
            case SIGNED_TO_FLOAT -> bitsOf(to, to == Type.F32 ? (double) (float) signed : (double) signed);
            case UNSIGNED_TO_FLOAT ->
                bitsOf(
                        to,
                        to == Type.F32 ? unsignedToFloat(from.unsigned(bits)) : unsignedToDouble(from.unsigned(bits)));
            case FLOAT_RESIZE -> bitsOf(to, valueOf(from, bits));
        };
    }

    public static long toUnsigned(double value) {
        return value < 0x1p63 ? (long) value : (long) (value - 0x1p63) ^ Long.MIN_VALUE;
    }

    /** The lowest bit survives the halving, since it may decide the rounding. */
    public static float unsignedToFloat(long value) {
        return value >= 0 ? (float) value : 2 * (float) (value >>> 1 | (value & 1));
    }

    public static double unsignedToDouble(long value) {
        return value >= 0 ? (double) value : 2 * (double) (value >>> 1 | (value & 1));
    }

    /** Operands past the function's arity are ignored. */
    public static long apply(MathFunction function, Type type, long a, long b, long c) {
        long sign = type == Type.F32 ? 1L << 31 : Long.MIN_VALUE;
        return switch (function) {
            case POPULATION_COUNT -> Long.bitCount(type.unsigned(a));
            case LEADING_ZEROS -> Long.numberOfLeadingZeros(type.unsigned(a)) - (64L - type.bits());
            case FNEG -> a ^ sign;
            case FABS -> a & ~sign;
            case COPYSIGN -> (a & ~sign) | (b & sign);
            case FMA -> bitsOf(type, fma(type, valueOf(type, a), valueOf(type, b), valueOf(type, c)));
            default -> bitsOf(type, Libm.apply(function, valueOf(type, a), valueOf(type, b)));
        };
    }

    private static double fma(Type type, double a, double b, double c) {
        return type == Type.F32 ? Math.fma((float) a, (float) b, (float) c) : Math.fma(a, b, c);
    }

    /** The number that the bits of a floating type stand for. */
    public static double valueOf(Type type, long bits) {
        return type == Type.F32 ? Float.intBitsToFloat((int) bits) : Double.longBitsToDouble(bits);
    }

    /** The bits of {@code value}, rounded to a floating type. */
    public static long bitsOf(Type type, double value) {
        return type == Type.F32
                ? Float.floatToRawIntBits((float) value) & 0xffffffffL
                : Double.doubleToRawLongBits(value);
    }
}
