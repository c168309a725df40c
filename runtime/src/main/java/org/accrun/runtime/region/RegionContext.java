package org.accrun.runtime.region;

import org.accrun.runtime.data.ActivityQueue;
import org.accrun.runtime.data.DeviceMemory;
import org.accrun.runtime.data.Mapping;
import org.accrun.runtime.data.Section;
import org.accrun.runtime.device.DeviceKind;
import org.accrun.runtime.memory.Extent;

/** What the parts of a launch on a device work with. */
record RegionContext(
        HostProgram program,
        RegionState region,
        RegionVariables variables,
        RegionClauses clauses,
        DeviceMemory memory,
        ActivityQueue queue) {

    boolean isShared() {
        return memory.isShared();
    }

    /** Whether a library may write the device's copy. */
    boolean mayChangeUnseen(Mapping mapping) {
        return mapping.isExposed()
                && program.pace().hasLibraries()
                && memory.device().info().kind() == DeviceKind.CUDA;
    }

    Section section(String name, Extent extent, long base, long elementBytes) {
        return new Section(name, region.position(), extent.start(), extent.bytes(), base, elementBytes);
    }
}
