/**
 * Lifts regions from LLVM IR into the kernel IR. {@link org.accrun.frontend.lift.RegionSite} finds them, {@link
 * org.accrun.frontend.lift.DeviceModule} cuts out the code that they reach, LLVM cleans that up, and {@link
 * org.accrun.frontend.lift.ProgramLifter} translates it. What cannot be translated becomes a trap that names it.
 */
package org.accrun.frontend.lift;
