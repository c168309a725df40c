package org.accrun.runtime.region;

import java.util.Locale;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import org.accrun.compiler.diagnostic.Position;
import org.accrun.runtime.directive.Site;
import org.accrun.runtime.report.RegionRecord;
import org.accrun.runtime.report.Report;
import org.accrun.runtime.report.Traffic;
import org.accrun.runtime.selection.RuntimeOptions;

/** What the runtime keeps of one region from launch to launch. */
public final class RegionState {
    private final Position position;
    private final Report report;
    private final RegionRecord record;
    private final Map<String, Traffic> traffic = new ConcurrentHashMap<>();

    private final AtomicLong coldLaunches = new AtomicLong();
    private final AtomicLong coldWork = new AtomicLong();
    private volatile boolean hot;

    /** How many launches in a row have had to carry out their clauses. Threads may race for it. */
    int clauseMisses;

    public RegionState(Site site, Report report) {
        this.position = site.position();
        this.report = report;
        this.record = report.region(
                position, site.kind().name().toLowerCase(Locale.ROOT).replace('_', ' '));
    }

    public RegionRecord record() {
        return record;
    }

    public void heat() {
        hot = true;
    }

    public boolean isHot() {
        return hot;
    }

    /** Counts a launch of so much work, and returns whether that makes the region hot, which it then stays. */
    public boolean warmUp(long work, RuntimeOptions options) {
        long total = coldWork.addAndGet(Math.min(work, Long.MAX_VALUE >> 16));
        if (coldLaunches.incrementAndGet() > options.hotLaunches()
                || work >= options.hotWork()
                || total >= options.hotWork()) {
            hot = true;
        }
        return hot;
    }

    public Position position() {
        return position;
    }

    /** Where the copies of a variable that has no clause are counted. */
    Traffic traffic(String variable) {
        return traffic.computeIfAbsent(variable, name -> report.traffic(position, name));
    }
}
