/** The functions that a program offers to callers outside it, as {@code program.bc} records them. */
package org.accrun.frontend.exports;
