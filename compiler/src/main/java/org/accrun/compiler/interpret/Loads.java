package org.accrun.compiler.interpret;

import org.accrun.compiler.ir.Type;

/** Where the loads go that the host makes for a region. */
@FunctionalInterface
public interface Loads {
    long read(long address, Type type);
}
