/**
 * Fortran, through flang. {@link org.accrun.frontend.fortran.FortranCompiler} lists the steps. What comes out is the LLVM IR that C
 * gives too: calls of {@code accrun_abi.h} for the data, markers for the loops, and a function for each region.
 */
package org.accrun.frontend.fortran;
