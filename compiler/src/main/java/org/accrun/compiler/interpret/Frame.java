package org.accrun.compiler.interpret;

import java.util.Arrays;
import org.accrun.compiler.ir.Var;

/** The values of a region's variables on the host, as bits. */
public final class Frame {
    private long[] values = new long[64];

    public long get(Var variable) {
        return get(variable.id());
    }

    public long get(int id) {
        return id < values.length ? values[id] : 0;
    }

    public void set(Var variable, long bits) {
        int id = variable.id();
        if (id >= values.length) {
            values = Arrays.copyOf(values, 2 * id);
        }
        values[id] = bits;
    }
}
