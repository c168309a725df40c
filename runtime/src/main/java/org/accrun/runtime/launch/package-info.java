/** Runs a region on a device: drives its sequential part, and picks, compiles and launches a kernel for each loop nest. */
package org.accrun.runtime.launch;
