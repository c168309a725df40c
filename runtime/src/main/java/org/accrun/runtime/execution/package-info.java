/** Carries out directives and routines for each host thread, and decides on which tier a region runs. */
package org.accrun.runtime.execution;
