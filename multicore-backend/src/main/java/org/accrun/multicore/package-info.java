/**
 * The CPU's cores as a device. Kernels become JVM classes that address the host's memory directly, and a pool of threads
 * shares out their groups.
 */
package org.accrun.multicore;
