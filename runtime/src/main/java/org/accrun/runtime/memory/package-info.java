/** The host program's memory: raw access, the allocations that are known, and the few calls into the C library. */
package org.accrun.runtime.memory;
