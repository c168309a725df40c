/**
 * Turns directives into ordinary code: calls of the runtime for data, an {@code omp parallel} block that clang outlines
 * for each compute construct, and marker calls that tie a loop's clauses to values in the LLVM IR.
 */
package org.accrun.frontend.rewrite;
