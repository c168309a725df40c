/**
 * Launches made-up regions on a device that does nothing, on a spare core while the program loads. The JVM interprets a
 * method for its first hundreds of calls, which makes a launch twenty times dearer, and many a program has no more.
 */
package org.accrun.runtime.rehearsal;
