package org.accrun.tools.check;

import org.accrun.compiler.interpret.Arithmetic;
import org.accrun.compiler.ir.BinaryOp;
import org.accrun.compiler.ir.MathFunction;
import org.accrun.compiler.ir.Type;

/**
 * Bounds how far a device's floating-point result may lie from that of the run in order. A device fuses operations,
 * adds up a reduction in any order, and has its own libm. Each sum is charged a rounding of the magnitudes of all its
 * terms, which holds for every order.
 */
final class Rounding {
    /** OpenCL allows its worst functions this many units in the last place. */
    private static final int LIBM_ULPS = 16;

    /** Both sides round, and a bound that is packed is cut short. */
    private static final int MARGIN = 4;

    private Rounding() {}

    static double unit(Type type) {
        return type == Type.F32 ? 0x1p-23 : 0x1p-52;
    }

    /** Leaves in the frame the bounds of {@code a op b}, where the frame has those of {@code b}. */
    static void binary(
            BinaryOp op, double unit, double a, double errorOfA, double sizeOfA, double b, double result, Frame frame) {
        double errorOfB = frame.error;
        switch (op) {
            case ADD, SUB -> {
                frame.size += sizeOfA;
                frame.error = errorOfA + errorOfB + unit * frame.size;
            }
            case MUL -> {
                frame.size = Math.abs(result);
                frame.error = Math.abs(a) * errorOfB + (Math.abs(b) + errorOfB) * errorOfA + unit * frame.size;
            }
            case FDIV -> {
                frame.size = Math.abs(result);
                frame.error = (errorOfA + frame.size * errorOfB) / Math.max(0, Math.abs(b) - errorOfB)
                        + 2 * unit * frame.size;
            }
            default -> {
                frame.size = Math.abs(result);
                frame.error = Math.max(errorOfA, errorOfB);
            }
        }
    }

    /** The bound of a function's result, found by moving each inexact operand to both ends of its range. */
    static double applied(MathFunction function, Type type, long[] operands, double[] errors, double result) {
        double error = function.rounds()
                ? LIBM_ULPS * unit(type) * Math.max(Math.abs(result), function == MathFunction.LGAMMA ? 1 : 0)
                : 0;
        for (int i = 0; i < function.arity(); i++) {
            long exact = operands[i];
            for (int sign = -1; sign <= 1 && errors[i] != 0; sign += 2) {
                operands[i] = Arithmetic.bitsOf(type, Arithmetic.valueOf(type, exact) + sign * MARGIN * errors[i]);
                error += Math.abs(Arithmetic.valueOf(
                                        type, Arithmetic.apply(function, type, operands[0], operands[1], operands[2]))
                                - result)
                        / 2;
            }
            operands[i] = exact;
        }
        return error;
    }

    /** Whether a device may see two numbers in another order. */
    static boolean areClose(double a, double b, double errors) {
        return errors != 0 && !(Math.abs(a - b) > MARGIN * errors);
    }

    static boolean straddlesInteger(double value, double error) {
        return error != 0
                && (!Double.isFinite(error) || (long) (value - MARGIN * error) != (long) (value + MARGIN * error));
    }

    static boolean agree(Type type, long expected, long actual, double error) {
        if (!type.isFloat()) {
            return type.wrap(expected) == type.wrap(actual);
        }
        double a = Arithmetic.valueOf(type, expected);
        double b = Arithmetic.valueOf(type, actual);
        // Some devices take subnormal floats for zero.
        double flushed = type == Type.F32 ? 0x1p-100 : 0x1p-1000;
        return a == b || (Double.isNaN(a) && Double.isNaN(b)) || areClose(a, b, error == 0 ? 0 : error + flushed);
    }

    static long pack(double error, double size) {
        return error == 0 ? 0 : (Double.doubleToLongBits(error) & -1L << 32) | Double.doubleToLongBits(size) >>> 32;
    }

    static double error(long packed) {
        return Double.longBitsToDouble(packed & -1L << 32);
    }

    static double size(long packed) {
        return Double.longBitsToDouble(packed << 32);
    }
}
