package org.accrun.compiler.analysis;

import java.util.List;

/**
 * Evenly spaced pointers that a launch loads and follows, such as those to the rows of a {@code double **}.
 *
 * @param slots the bytes that hold them, counted from the root or row that they lie in
 * @param phase the offset of one pointer; the others lie multiples of {@code stride} from it
 * @param stride 0 if there is only one
 * @param touched what is touched of any row, counted from its pointer
 * @param inner the tables in each row
 */
public record RowTable(Extent slots, long phase, long stride, Extent touched, boolean written, List<RowTable> inner) {
    /** Whether one of its pointers lies at this offset. */
    public boolean holds(long offset) {
        return (stride == 0 ? offset == phase : Math.floorMod(offset - phase, stride) == 0)
                && (!slots.bounded() || (slots.low() <= offset && offset < slots.high()));
    }
}
