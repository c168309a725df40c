package org.accrun.runtime.launch;

import java.util.Arrays;
import org.accrun.compiler.ir.Var;

/** The values of a region's variables on the host, as bits. */
final class Frame {
    private long[] values = new long[64];

    long get(Var variable) {
        return variable.id() < values.length ? values[variable.id()] : 0;
    }

    void set(Var variable, long bits) {
        if (variable.id() >= values.length) {
            values = Arrays.copyOf(values, 2 * variable.id());
        }
        values[variable.id()] = bits;
    }
}
