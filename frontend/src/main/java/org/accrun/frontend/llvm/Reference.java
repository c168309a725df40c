package org.accrun.frontend.llvm;

/**
 * A use of a function or a global, however deep in a constant.
 *
 * @param called it is what a call calls
 */
public record Reference(String name, boolean called) {}
