/** The Linux that programs are compiled for, on a machine that may run Windows. */
package org.accrun.frontend.sysroot;
