package org.accrun.frontend.llvm;

/**
 * A parameter or an argument.
 *
 * @param dereferenceable how many bytes it is known to point at
 * @param copiedBytes the size of a struct that it points at and that is passed by value, or 0
 */
public record Parameter(Value value, long alignment, long dereferenceable, long copiedBytes) {}
