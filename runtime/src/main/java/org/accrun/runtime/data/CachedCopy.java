package org.accrun.runtime.data;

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

    /** Whether bytes that are not kept are still what the device was last given. */
boolean isUnchanged(long from, long to, DeviceMemory memory) {
    if (!validity.isRemembered(from, to)) {
        return false;
    }
    memory.watch().before(HostAccess.READ, from, to);
    memory.queues().settleHost(from, to);
    return validity.isUnchanged(from, to);
}

public Mapping mapping() {
        return mapping;
    }
}
