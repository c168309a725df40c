package org.accrun.runtime.execution;

import java.util.List;
import org.accrun.runtime.data.DataActions;
import org.accrun.runtime.data.DataEnvironment;
import org.accrun.runtime.data.HostVisit;
import org.accrun.runtime.directive.Directive;
import org.accrun.runtime.memory.Extent;
import org.accrun.runtime.memory.HostWatch;
import org.accrun.runtime.region.HostTier;
import org.accrun.runtime.report.RegionRecord;
import org.jspecify.annotations.Nullable;

/** A construct that a thread is in. One object serves each depth of nesting. */
final class Construct {
    final Directive directive;
    final DataActions clauses = new DataActions();
    final HostTier hostTier = new HostTier();

    /** The device on which its data clauses were carried out, if they were. */
    @Nullable
    DataEnvironment entered;

    int async;

    /** Set while its region runs in place on the host. */
    @Nullable
    RegionRecord onHost;

    long onHostSince;

    /** Set while its region runs on the host with the data of a device. */
    @Nullable
    HostVisit visit;

    /** It runs on the host only because it is cold, and the program must not be able to tell. */
    boolean standsInForDevice;

    /** What its clauses have entered of the memory that the device shares with the host. */
    List<Extent> shared = List.of();

    Construct(HostWatch watch) {
        this.directive = new Directive(watch);
    }
}
