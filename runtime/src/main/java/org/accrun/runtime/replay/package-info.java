/**
 * Repeats a launch without deciding anything again. An ordinary launch passes through hundreds of methods, which take
 * the JVM thousands of launches to compile; a replay checks that the reasons for its decisions still hold, and calls the
 * device.
 */
package org.accrun.runtime.replay;
