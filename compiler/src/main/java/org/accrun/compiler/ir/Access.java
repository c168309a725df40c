package org.accrun.compiler.ir;

import org.accrun.compiler.diagnostic.Position;

/**
 * How the user wrote a load or store.
 *
 * @param name what is accessed, without its subscripts, such as {@code a} or {@code grid.cell}; empty when unknown
 * @param elementBytes the size of one element of {@code name}, to turn an offset into a subscript; 0 when unknown
 * @param structBytes the size of the struct that the pointer leads to, if the element is of an array in that; else 0
 * @param packed it loads a pointer that may lie at any address. All other accesses are aligned.
 */
public record Access(Position position, String name, long elementBytes, long structBytes, boolean packed) {
    /** An access that the compiler added. */
    public static final Access INTERNAL = new Access(Position.UNKNOWN, "", 0);

    public Access(Position position, String name, long elementBytes) {
        this(position, name, elementBytes, 0, false);
    }

    public Access asPacked() {
        return new Access(position, name, elementBytes, structBytes, true);
    }

    /** The size of what a subscript of the pointer itself counts, in a clause that names that and no member. */
    public long pointeeBytes() {
        return structBytes > 0 ? structBytes : elementBytes;
    }
}
