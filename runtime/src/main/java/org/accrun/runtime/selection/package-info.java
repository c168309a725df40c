/** A run's options, which devices there are, and which of them the options, the environment and the program choose. */
package org.accrun.runtime.selection;
