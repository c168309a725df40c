/**
 * Builds the kernel for a nest and a schedule. {@link org.accrun.compiler.lower.KernelBuilder} lists the steps: unroll
 * one point of the band, find room for its arrays, order its accesses, map the loops to threads, gather the results, and
 * turn what no device has into plain loads and stores.
 */
package org.accrun.compiler.lower;
