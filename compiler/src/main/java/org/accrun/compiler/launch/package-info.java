/**
 * What the host computes to launch a kernel. A {@code Formula} gives the inputs. A
 * {@link org.accrun.compiler.launch.Proof} is one analysis of a nest, with the guard under which it holds and the
 * extents as functions of the inputs, so that a launch with new bounds analyses nothing.
 */
package org.accrun.compiler.launch;
