/**
 * The kernel IR: structured statements over mutable variables, and expression trees without side effects.
 *
 * <p>A {@link org.accrun.compiler.ir.Program} is what the front end stores. A {@link org.accrun.compiler.ir.Kernel} is
 * what a device compiles. Every node is immutable, and none knows which language it was lifted from.
 */
package org.accrun.compiler.ir;
