package org.accrun.compiler.ir;

import org.accrun.compiler.diagnostic.Position;

/**
 * How the user wrote a load or store.
 *
 * @param name what is accessed, without its subscripts, such as {@code a} or {@code grid.cell}; empty when unknown
 * @param elementBytes the size of one element of {@code name}, to turn an offset into a subscript; 0 when unknown
 * @param packed it loads a pointer that may lie at any address. All other accesses are aligned.
 */
public record Access(Position position, String name, long elementBytes, boolean packed) {
    /** An access that the compiler added. */
    public static final Access INTERNAL = new Access(Position.UNKNOWN, "", 0);

    public Access(Position position, String name, long elementBytes) {
        this(position, name, elementBytes, false);
    }

    public Access asPacked() {
        return new Access(position, name, elementBytes, true);
    }
}
