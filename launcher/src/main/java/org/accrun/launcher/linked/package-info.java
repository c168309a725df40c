/**
 * The runtime inside a native program. The distribution's {@code libaccrun.so} starts a JVM and calls {@link
 * org.accrun.launcher.linked.NativeEntries}, which leads to the one {@link org.accrun.launcher.linked.NativeRun} of the process.
 */
package org.accrun.launcher.linked;
