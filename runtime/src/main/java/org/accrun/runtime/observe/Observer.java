package org.accrun.runtime.observe;

import java.util.List;
import java.util.stream.Stream;
import org.accrun.runtime.data.Event;
import org.accrun.runtime.data.Listener;
import org.accrun.runtime.execution.EntryPoint;
import org.accrun.runtime.execution.Regions;
import org.accrun.runtime.region.RegionLaunch;

/** A tool that follows one run. Any thread of the program may call it. */
public interface Observer extends Listener {

    /** Runs a region on a device, after its data clauses, if it {@link #runsRegions}. */
    default void run(int region, Regions.Code code, RegionLaunch launch) {
        code.run(launch);
    }

    /** Further functions that host code may call. */
    default List<EntryPoint> entryPoints() {
        return List.of();
    }

    /** Whether regions go to the device from their first launch, where they would start on the host. */
    default boolean skipsColdTier() {
        return true;
    }

    /**
     * Called once when the program has ended, while its devices are still open. Returns whether all was well.
     *
     * @param orderly it was not stopped, so no thread of it should be using a device
     */
    default boolean end(boolean orderly) {
        return true;
    }

    /** An observer that tells both. {@code first} alone decides how regions run. */
    static Observer both(Observer first, Observer second) {
        return new Observer() {
            @Override
            public void on(Event event) {
                first.on(event);
                second.on(event);
            }

            @Override
            public boolean runsRegions() {
                return first.runsRegions();
            }

            @Override
            public void run(int region, Regions.Code code, RegionLaunch launch) {
                first.run(region, code, launch);
            }

            @Override
            public List<EntryPoint> entryPoints() {
                return Stream.concat(first.entryPoints().stream(), second.entryPoints().stream())
                        .toList();
            }

            @Override
            public boolean copiesAtOnce() {
                return first.copiesAtOnce() || second.copiesAtOnce();
            }

            @Override
            public boolean separatesMemory() {
                return first.separatesMemory() || second.separatesMemory();
            }

            @Override
            public boolean skipsColdTier() {
                return first.skipsColdTier() || second.skipsColdTier();
            }

            @Override
            public boolean end(boolean orderly) {
                boolean well = first.end(orderly);
                return second.end(orderly) && well;
            }
        };
    }
}
