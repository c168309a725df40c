package org.accrun.compiler.analysis;

import org.accrun.compiler.ir.Var;

/**
 * Two roots whose extents share memory at a launch.
 *
 * @param distance how many bytes {@code second} lies past {@code first}
 */
public record Overlap(Var first, Var second, long distance) {}
