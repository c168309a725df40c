/**
 * {@code --check}. {@link org.accrun.tools.check.Checker} follows the run, and has each launch interpreted in order
 * before the device gets it. Between launches it keeps which side of each mapping is current, and what the queues hold.
 */
package org.accrun.tools.check;
