package org.accrun.runtime.launch;

import org.accrun.compiler.ir.Type;
import org.accrun.runtime.replay.Traced;

/** Where the loads go that the host makes for a region. */
@FunctionalInterface
public interface Loads {
    long read(long address, Type type);

    /** The same, for a recording. */
    default Traced trace(long address, Type type) {
        return Traced.constant(type, read(address, type));
    }
}
