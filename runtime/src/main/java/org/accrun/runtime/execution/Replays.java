package org.accrun.runtime.execution;

import java.util.Arrays;
import java.util.List;
import org.accrun.compiler.diagnostic.Failure;
import org.accrun.compiler.diagnostic.Position;
import org.accrun.compiler.ir.Type;
import org.accrun.runtime.data.ActivityQueue;
import org.accrun.runtime.data.ActivityQueues;
import org.accrun.runtime.data.DataEnvironment;
import org.accrun.runtime.data.DeviceMemory;
import org.accrun.runtime.data.Reliance;
import org.accrun.runtime.data.RunAhead;
import org.accrun.runtime.directive.Clause;
import org.accrun.runtime.directive.Directive;
import org.accrun.runtime.directive.Row;
import org.accrun.runtime.directive.Site;
import org.accrun.runtime.memory.HostMemory;
import org.accrun.runtime.memory.HostWatch;
import org.accrun.runtime.replay.Recording;
import org.accrun.runtime.replay.Replay;
import org.accrun.runtime.report.RegionRecord;
import org.accrun.runtime.report.Tally;
import org.accrun.runtime.selection.Controls;
import org.jspecify.annotations.Nullable;

/** The recorded launches of one thread. */
final class Replays {
    /** Enough for a region whose arrays change roles from step to step. */
    private static final int KEPT = 8;

    /** A region that is seldom replayed is recorded once in so many launches. */
    private static final int RETRY_INTERVAL = 64;

    /** A replay, and the surroundings of the launch that it repeats. */
    private static final class Entry {
        final Replay replay;
        final long[] values;
        final long[] captures;
        final Site[] sites;
        final long controlChanges;
        final DataEnvironment device;
        final DeviceMemory memory;
        final int async;
        final ActivityQueue queue;
        final RegionRecord record;
        final Tally launches;
        final Position position;
        final boolean waits;
        final boolean shared;

        Entry(
                Replay replay,
                Replays owner,
                Construct construct,
                Regions.Entry region,
                long captures,
                DataEnvironment device) {
            this.replay = replay;
            this.values = construct.directive.values();
            this.captures = new long
                    [2
                            * (int) region.code().facts().variables().stream()
                                    .filter(use -> use.symbol() < 0)
                                    .count()];
            HostMemory.words(captures, this.captures, this.captures.length);
            this.sites = owner.constructs.stream().map(Directive::site).toArray(Site[]::new);
            this.controlChanges = owner.controls.changes();
            this.device = device;
            this.memory = device.open();
            this.shared = device.isShared();
            this.async = construct.async;
            this.queue = memory.queues().get(async);
            this.record = region.state().record();
            this.launches = record.launchesOn(device.info().kind());
            this.position = construct.directive.site().position();
            this.waits = construct.directive.site().has(Clause.WAIT);
        }
    }

    private static final class History {
        final Entry[] entries = new Entry[KEPT];
        long[] captures = new long[0];
        int count;
        int replaced;
        long misses;
    }

    private final Run run;
    private final Controls controls;
    private final Waits waits;
    private final List<Directive> constructs;
    private @Nullable History[] regions = new History[16];

    /** {@code constructs} are those that the thread is in, the innermost last. */
    Replays(Run run, Controls controls, Waits waits, List<Directive> constructs) {
        this.run = run;
        this.controls = controls;
        this.waits = waits;
        this.constructs = constructs;
    }

    /** Repeats an earlier launch of the innermost construct's region, if one applies. */
    boolean replay(int region, Directive directive, long captures) {
        History history = region < regions.length ? regions[region] : null;
        if (history == null || history.count == 0) {
            return false;
        }
        HostMemory.words(captures, history.captures, history.captures.length);
        for (int i = 0; i < history.count; i++) {
            Entry entry = history.entries[i];
            if (matches(entry, directive, history.captures) && replay(entry, directive)) {
                history.misses = 1;
                return true;
            }
        }
        return false;
    }

    private boolean matches(Entry entry, Directive directive, long[] captures) {
        for (int i = 0; i < captures.length; i++) {
            if (captures[i] != entry.captures[i]) {
                return false;
            }
        }
        if (!directive.hasValues(entry.values)
                || entry.controlChanges != controls.changes()
                || entry.sites.length != constructs.size()) {
            return false;
        }
        for (int i = 0; i < entry.sites.length - 1; i++) {
            if (entry.sites[i] != constructs.get(i).site()) {
                return false;
            }
        }
        return true;
    }

    private boolean replay(Entry entry, Directive directive) {
        if (entry.waits) {
            directive.narrowTo(entry.device.names());
            waits.clauses(directive, entry.device, entry.async);
        }
        HostWatch watch = run.program().allocations().watch();
        if (entry.shared || !watch.isThreaded()) {
            return repeat(entry);
        }
        watch.pause();
        try {
            return repeat(entry);
        } finally {
            watch.resume();
        }
    }

    private boolean repeat(Entry entry) {
        synchronized (entry.device) {
            if (!entry.device.isOpenAs(entry.memory) || !entry.replay.applies()) {
                return false;
            }
            ActivityQueue queue = entry.queue;
            boolean synchronous = entry.async == ActivityQueues.SYNCHRONOUS;
            RunAhead ahead = entry.memory.queues().ahead();
            if (!synchronous) {
                ahead.catchUp();
            }
            try {
                entry.replay.run(queue, run.program().timesKernels() ? entry.record.time() : null);
                entry.launches.count(0);
                if (synchronous && run.program().mayRunAhead() && !entry.shared && !entry.replay.usesExposedData()) {
                    ahead.leave(queue, entry.position);
                } else if (synchronous) {
                    queue.finish();
                }
            } catch (Failure failure) {
                throw ahead.blame(failure, entry.position);
            }
        }
        return true;
    }

    /** A recording for the launch that is about to run, or null if it is not worth one. A first launch is not. */
    @Nullable
    Recording record(Regions.Entry region, Directive directive, DeviceMemory memory) {
        long misses = history(region.index()).misses++;
        if (misses == 0 || (misses > 2 * KEPT && misses % RETRY_INTERVAL != 0) || !region.isReplayable()) {
            return null;
        }
        Recording recording = new Recording(new Reliance(memory, run.program().allocations()));
        for (Directive construct : constructs) {
            for (Row row : construct.site().variables()) {
                if (row.has(Row.Modifier.CAPTURE) || (construct == directive && !isSimple(row))) {
                    return null;
                }
            }
        }
        for (Row row : directive.site().variables()) {
            if (directive.isPointer(row) && directive.address(row) != 0) {
                recording.guard(directive.address(row), Type.PTR, directive.base(row));
            }
        }
        return recording;
    }

    /** Whether the clause has no effect on present data. */
    private static boolean isSimple(Row row) {
        return !row.has(Row.Modifier.ALWAYS)
                && !row.has(Row.Modifier.ALWAYSIN)
                && !row.has(Row.Modifier.ALWAYSOUT)
                && !row.has(Row.Modifier.ZERO)
                && row.clause() != Clause.ATTACH;
    }

    /** Keeps the recording of a launch that has run. */
    void keep(Recording recording, Construct construct, Regions.Entry region, long captures, DataEnvironment device) {
        Replay replay = recording.finish();
        if (replay != null) {
            History history = history(region.index());
            Entry entry = new Entry(replay, this, construct, region, captures, device);
            history.captures = new long[entry.captures.length];
            history.entries[history.count < KEPT ? history.count++ : history.replaced++ & (KEPT - 1)] = entry;
        }
    }

    void forget() {
        Arrays.fill(regions, null);
    }

    private History history(int region) {
        if (region >= regions.length) {
            regions = Arrays.copyOf(regions, 2 * region);
        }
        History history = regions[region];
        if (history == null) {
            history = new History();
            regions[region] = history;
        }
        return history;
    }
}
