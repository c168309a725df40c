package org.accrun.compiler.ir;

import org.accrun.compiler.diagnostic.Position;

/**
 * How the user wrote a load or store.
 *
 * @param name what is accessed, without its subscripts, such as {@code a} or {@code grid.cell}; empty when unknown
 * @param elementBytes the size of one element of {@code name}, to turn an offset into a subscript; 0 when unknown
 */
public record Access(Position position, String name, long elementBytes) {
    /** An access that the compiler added. */
    public static final Access INTERNAL = new Access(Position.UNKNOWN, "", 0);
}
