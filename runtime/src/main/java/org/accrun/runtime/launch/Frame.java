package org.accrun.runtime.launch;

import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import org.accrun.compiler.ir.Var;
import org.accrun.runtime.replay.Recording;
import org.accrun.runtime.replay.Traced;
import org.jspecify.annotations.Nullable;

/** The values of a region's variables on the host, as bits. While a launch is recorded, it knows where each came from. */
final class Frame {
    private long[] values = new long[64];
    private final Map<Var, Traced> traced = new HashMap<>();
    private @Nullable Recording recording;

    /** Follows the values for a recording, or for none. */
    void follow(@Nullable Recording next) {
        recording = next;
        traced.clear();
    }

    @Nullable
    Recording recording() {
        return recording;
    }

    /** The value, for a decision: a replay of the launch needs the same one. */
    long get(Var variable) {
        if (recording != null && traced.get(variable) instanceof Traced value) {
            recording.decide(value);
        }
        return variable.id() < values.length ? values[variable.id()] : 0;
    }

    /** The value, for a use that a replay repeats with the value of its own time. */
    Traced trace(Var variable) {
        return traced.get(variable) instanceof Traced value ? value : Traced.constant(variable.type(), get(variable));
    }

    void set(Var variable, long bits) {
        if (variable.id() >= values.length) {
            values = Arrays.copyOf(values, 2 * variable.id());
        }
        values[variable.id()] = bits;
        if (recording != null) {
            traced.remove(variable);
        }
    }

    void set(Var variable, Traced value) {
        set(variable, value.bits());
        traced.put(variable, value);
    }
}
