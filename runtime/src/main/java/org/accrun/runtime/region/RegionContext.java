package org.accrun.runtime.region;

import org.accrun.runtime.data.ActivityQueue;
import org.accrun.runtime.data.DataActions;
import org.accrun.runtime.data.DeviceMemory;
import org.accrun.runtime.data.Mapping;
import org.accrun.runtime.data.Section;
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

    /** Makes a mapping that is in no table, and fills it if asked to. */
    Mapping copy(Section section, boolean filled) {
        // A copy may start at any member of a struct, so it keeps the host's alignment.
        Mapping mapping = memory.map(section, section.start() & 15, queue);
        if (filled) {
            memory.transfers().toDevice(mapping, section.start(), section.end(), queue, region.traffic(section.name()));
        }
        return mapping;
    }

    Section section(String name, Extent extent, long base, long elementBytes) {
        return new Section(name, region.position(), extent.start(), extent.bytes(), base, elementBytes);
    }
}
