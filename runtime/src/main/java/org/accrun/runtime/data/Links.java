package org.accrun.runtime.data;

import org.accrun.runtime.memory.Extent;
import org.jspecify.annotations.Nullable;

/** Changes the pointers that kernels follow on one device, several at a time. */
public final class Links {
    private final DeviceMemory memory;
    private final Parcels patches;

    public Links(DeviceMemory memory) {
        this.memory = memory;
        this.patches = new Parcels(memory);
    }

    /** Has the device's copy of the program's pointer {@code host} be {@code device}, once {@link #flush} has run. */
    public void translate(Mapping holder, long address, long host, long device) {
        long now = holder.copy.link(address) instanceof DeviceCopy.Link link ? link.device() : host;
        if (now != device) {
            patches.add(holder, new Extent(address, address + Long.BYTES), device, null);
        }
        note(holder, address, new DeviceCopy.Link(host, device));
    }

    /** Has the device's copy of the program's pointer lead into the target. */
    public void lead(Mapping holder, long address, long host, Mapping target) {
        target.copy.linked = true;
        translate(holder, address, host, host + target.shift());
    }

    /** Gives the device's copy the program's own pointer back, for a kernel that takes it for data. */
    public void restore(Mapping holder, long address) {
        if (holder.copy.link(address) instanceof DeviceCopy.Link link) {
            translate(holder, address, link.host(), link.host());
            note(holder, address, null);
        }
    }

    /** Takes down what the device's copy holds; null for a word that is no translated pointer. */
    public void note(Mapping holder, long address, DeviceCopy.@Nullable Link link) {
        if (holder.copy.setLink(address, link)) {
            memory.relink();
        }
    }

    public void flush(ActivityQueue queue) {
        if (!patches.isEmpty()) {
            memory.queues().finishAll();
            patches.patch(queue);
        }
    }
}
