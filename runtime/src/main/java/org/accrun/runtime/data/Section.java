package org.accrun.runtime.data;

import org.accrun.compiler.diagnostic.Notation;
import org.accrun.compiler.diagnostic.Position;
import org.accrun.runtime.directive.Layout;
import org.accrun.runtime.memory.Extent;
import org.jspecify.annotations.Nullable;

/**
 * Host memory as a clause or a subscript named it.
 *
 * @param base the pointer through which it was named, which may lie outside it
 * @param elementBytes the size of what that pointer points to, or 0 for a variable without subscripts
 * @param layout that of a Fortran array
 */
public record Section(
        String name,
        Position position,
        long start,
        long bytes,
        long base,
        long elementBytes,
        @Nullable Layout layout) {
    public Section(String name, Position position, long start, long bytes, long base, long elementBytes) {
        this(name, position, start, bytes, base, elementBytes, null);
    }

    /** The element of the same array at an address. */
    public String element(long address) {
        return name
                + (layout != null
                        ? layout.element(address - base)
                        : elementBytes == 0 ? "" : "[" + Math.floorDiv(address - base, elementBytes) + "]");
    }

    public long end() {
        return start + bytes;
    }

    public Extent extent() {
        return new Extent(start, end());
    }

    /** A routine of the API has no position, and its name stands in for the variable's. */
    public boolean isFromRoutine() {
        return position.file().isEmpty();
    }

    /** Another part of the same array. */
    public Section from(long from, long to) {
        return new Section(name, position, from, to - from, base, elementBytes, layout);
    }

    /** As a clause would name it. */
    @Override
    public String toString() {
        if (isFromRoutine()) {
            return "the block of " + bytes + " bytes at 0x" + Long.toHexString(start) + " (" + name + ")";
        }
        if (elementBytes == 0) {
            return name;
        }
        if (layout != null) {
            return name + layout.section(start - base, end() - 1 - base);
        } else if (Notation.of(position) == Notation.FORTRAN) {
            return name;
        }
        long first = Math.floorDiv(start - base, elementBytes);
        return name + "[" + first + ":" + (Math.ceilDiv(end() - base, elementBytes) - first) + "]";
    }
}
