/**
 * Makes a native object of the IR that clang has made of one source. {@link org.accrun.frontend.object.DeviceSide} is what the link
 * lifts regions from, and {@link org.accrun.frontend.object.HostSide} becomes machine code.
 */
package org.accrun.frontend.object;
