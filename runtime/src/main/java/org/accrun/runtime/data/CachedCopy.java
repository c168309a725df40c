package org.accrun.runtime.data;

import org.accrun.runtime.memory.Extent;
import org.accrun.runtime.memory.HostAccess;
import org.accrun.runtime.memory.Validity;
import org.accrun.runtime.report.Traffic;

/** A copy that accrun manages, and that no program can tell exists. */
public final class CachedCopy {
    /** Its place in the cache's table, which the present table knows nothing of. */
    final Mapping mapping;

    final Validity validity;

    /** Where a fetch is counted. */
    Traffic traffic;

    /** The cache's epoch at its last use. */
    long lastUse;

    /** A bit for each queue that may hold work which writes it. */
    long writers;

    /** A library has its device address, and so needs no copy on the host. */
    boolean handedOver;

    CachedCopy(Mapping mapping, Validity validity, Traffic traffic) {
        this.mapping = mapping;
        this.validity = validity;
        this.traffic = traffic;
    }

    /**
     * Makes bytes that are not kept, and that a kernel only reads, current without a search: they are what the device was
     * last given, or so few that they go with the launch. Returns false if neither is so.
     */
    boolean refresh(long from, long to, DeviceMemory memory, ActivityQueue queue) {
        if (!validity.isRemembered(from, to) || validity.hasNewer(from, to)) {
            return false;
        }
        memory.watch().before(HostAccess.READ, from, to);
        memory.queues().settleHost(from, to);
        if (validity.isUnchanged(from, to)) {
            return true;
        } else if (!Transfers.takesAtOnce(to - from) || mapping.copy.holders > 1 || mapping.copy.hasLinks()) {
            return false;
        }
        memory.queues().order(this, true, queue);
        traffic.spared().count(from - to);
        memory.transfers()
                .upload(new Parcels.Parcel(mapping, from, to, validity.remember(new Extent(from, to)), traffic), queue);
        return true;
    }

    public Mapping mapping() {
        return mapping;
    }
}
