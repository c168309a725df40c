package org.accrun.compiler.analysis;

import org.accrun.compiler.ir.Var;

/**
 * Two roots whose extents share memory at a launch.
 *
 * @param distance how many bytes {@code second} lies past {@code first}
 */
public record Overlap(Var first, Var second, long distance) {
    /** In place of a distance, for every one. */
    public static final long ANY_DISTANCE = Long.MIN_VALUE;

    /** Stands for rows behind loaded pointers that are not known to be apart. Any other overlap says that too. */
    public static final Overlap ROWS = new Overlap(PointerRoots.LOADED, PointerRoots.LOADED, 0);
}
