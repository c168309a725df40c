/**
 * Splits a region into what the host drives and the nests that become kernels, and judges the loops of each nest once
 * the values of a launch are known.
 */
package org.accrun.compiler.plan;
