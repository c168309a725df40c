package org.accrun.runtime.region;

import org.accrun.runtime.data.ActivityQueue;
import org.accrun.runtime.data.DataActions;
import org.accrun.runtime.data.DeviceMemory;
import org.accrun.runtime.data.Mapping;
import org.accrun.runtime.data.Section;
import org.accrun.runtime.device.DeviceKind;
import org.accrun.runtime.memory.Extent;
import org.accrun.runtime.replay.Recording;
import org.jspecify.annotations.Nullable;

/**
 * What the parts of a launch on a device work with.
 *
 * @param clauses the construct's own, already carried out, or null if it has none
 */
record RegionContext(
        HostProgram program,
        RegionState region,
        RegionVariables variables,
        @Nullable DataActions clauses,
        DeviceMemory memory,
        ActivityQueue queue,
        @Nullable Recording recording) {

    /** Notes, if the launch is being recorded, that it cannot be replayed. */
    void spoilRecording() {
        if (recording != null) {
            recording.spoil();
        }
    }

    boolean isShared() {
        return memory.device().info().sharedMemory();
    }

    /** Whether a library may write the device's copy. */
    boolean mayChangeUnseen(Mapping mapping) {
        return mapping.isExposed()
                && !program.mayRunAhead()
                && memory.device().info().kind() == DeviceKind.CUDA;
    }

    Section section(String name, Extent extent, long base, long elementBytes) {
        return new Section(name, region.position(), extent.start(), extent.bytes(), base, elementBytes);
    }
}
