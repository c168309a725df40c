/**
 * From C, C++ and Fortran sources to {@code program.bc}. {@link org.accrun.frontend.Frontend} makes one with clang and LLVM's
 * tools, and {@link org.accrun.frontend.ProgramFile} reads one without them.
 */
package org.accrun.frontend;
