/**
 * Decides how the loops of a nest are spread over a device's threads. A {@link org.accrun.compiler.schedule.Schedule} is
 * plain data; {@code org.accrun.compiler.lower} turns one into a kernel.
 */
package org.accrun.compiler.schedule;
