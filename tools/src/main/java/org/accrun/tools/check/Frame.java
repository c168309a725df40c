package org.accrun.tools.check;

import java.util.Arrays;
import org.accrun.compiler.interpret.Arithmetic;
import org.accrun.compiler.ir.Type;

/** The variables of one call in the run in order, and what is known of the value that was computed last. */
final class Frame {
    /** What a variable holds until it is assigned. */
    static final long GARBAGE = 0x5a5a5a5a5a5a5a5aL;

    final long[] values;
    final long[] origins;
    final double[] errors;
    final double[] sizes;

    /** Of a pointer: the one that it was computed from, which tells the array that it is meant for. */
    long origin;

    /** Of a floating-point number: how far a device's may be from it, and the sum of the magnitudes of its terms. */
    double error;

    double size;

    long result;

    Frame(int variables) {
        values = new long[variables];
        origins = new long[variables];
        errors = new double[variables];
        sizes = new double[variables];
        Arrays.fill(values, GARBAGE);
    }

    /** Assigns the value that {@code source} computed last. */
    void set(int variable, long bits, Frame source) {
        values[variable] = bits;
        origins[variable] = source.origin;
        errors[variable] = source.error;
        sizes[variable] = source.size;
    }

    /** Notes that the value computed last is an exact one. */
    long exact(Type type, long bits) {
        origin = bits;
        error = 0;
        size = type.isFloat() ? Math.abs(Arithmetic.valueOf(type, bits)) : 0;
        return bits;
    }
}
