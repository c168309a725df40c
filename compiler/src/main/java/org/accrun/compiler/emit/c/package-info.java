/**
 * Writes a kernel as CUDA C++ or OpenCL C. {@link org.accrun.compiler.emit.c.KernelText#of} is the way in.
 *
 * <p>The text needs no header. It leaves nothing undefined that the IR defines, so a vendor's compiler may optimise it
 * as hard as it likes.
 */
package org.accrun.compiler.emit.c;
