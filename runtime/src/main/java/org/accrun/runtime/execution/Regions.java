package org.accrun.runtime.execution;

import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.function.BiFunction;
import java.util.function.IntFunction;
import org.accrun.compiler.RegionFacts;
import org.accrun.compiler.plan.OpenMpNeeds;
import org.accrun.runtime.directive.Site;
import org.accrun.runtime.launch.Launch;
import org.accrun.runtime.region.RegionState;
import org.accrun.runtime.report.Report;
import org.jspecify.annotations.Nullable;

/** The regions of the program, by their indexes. Any thread may call it. */
public final class Regions {
    /** A region's code, as far as the runtime depends on it. */
    public interface Code {
        RegionFacts facts();

        default OpenMpNeeds openMpNeeds() {
            return OpenMpNeeds.NONE;
        }

        /** Whether it computes with {@code long double}, which no device has. */
        default boolean isExtended() {
            return false;
        }

        default boolean hasDoubles() {
            return false;
        }

        long work(Launch launch);

        void run(Launch launch);
    }

    /** One region. Its code is loaded only when something needs it, which a {@code kernels} region on the host never does. */
    final class Entry {
        private final int index;
        private final RegionState state;
        private volatile @Nullable Code code;

        private Entry(int index, Site site) {
            this.index = index;
            this.state = new RegionState(site, report);
            if (startHot) {
                state.heat();
            }
        }

        RegionState state() {
            return state;
        }

        Code code() {
            Code loaded = code;
            return loaded == null ? load() : loaded;
        }

        private synchronized Code load() {
            if (code == null) {
                code = wrapper == null ? loader.apply(index) : wrapper.apply(index, loader.apply(index));
            }
            return code;
        }
    }

    private final IntFunction<Code> loader;
    private final Report report;
    private @Nullable BiFunction<Integer, Code, Code> wrapper;
    private boolean startHot;

    private volatile AtomicReferenceArray<@Nullable Entry> entries = new AtomicReferenceArray<>(64);

    public Regions(IntFunction<Code> loader, Report report) {
        this.loader = loader;
        this.report = report;
    }

    /**
     * Lets a tool wrap the code of each region. Called before any is launched.
     *
     * @param hot regions go to the device from their first launch
     */
    public void observe(BiFunction<Integer, Code, Code> wrap, boolean hot) {
        wrapper = wrap;
        startHot = hot;
    }

    /** The program's regions, unless a tool watches their launches. */
    @Nullable
    StoredRegions unobserved() {
        return wrapper == null && loader instanceof StoredRegions stored ? stored : null;
    }

    Entry get(int index, Site site) {
        AtomicReferenceArray<@Nullable Entry> known = entries;
        Entry entry = index < known.length() ? known.get(index) : null;
        return entry == null ? add(index, site) : entry;
    }

    private synchronized Entry add(int index, Site site) {
        if (index >= entries.length()) {
            AtomicReferenceArray<@Nullable Entry> larger = new AtomicReferenceArray<>(2 * index);
            for (int i = 0; i < entries.length(); i++) {
                larger.set(i, entries.get(i));
            }
            entries = larger;
        }
        Entry entry = entries.get(index);
        if (entry == null) {
            entry = new Entry(index, site);
            entries.set(index, entry);
        }
        return entry;
    }
}
