/** Passes over the commands that go to a device's queue, before the device sees them. */
package org.accrun.runtime.stream;
