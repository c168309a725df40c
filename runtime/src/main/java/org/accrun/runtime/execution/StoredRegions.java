package org.accrun.runtime.execution;

import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.IntFunction;
import java.util.function.ObjIntConsumer;
import org.accrun.compiler.RegionFacts;
import org.accrun.compiler.ir.Program;
import org.accrun.compiler.plan.OpenMpNeeds;
import org.accrun.runtime.launch.Launch;
import org.accrun.runtime.launch.RegionCode;
import org.accrun.runtime.launch.Sighting;
import org.jspecify.annotations.Nullable;

/** The regions of a stored program. Each is prepared once: when it is first needed, or before that on another core. */
public final class StoredRegions implements IntFunction<Regions.Code> {
    private record Stored(RegionCode code) implements Regions.Code {
        @Override
        public RegionFacts facts() {
            return code.facts();
        }

        @Override
        public OpenMpNeeds openMpNeeds() {
            return code.openMpNeeds();
        }

        @Override
        public boolean isExtended() {
            return code.isExtended();
        }

        @Override
        public boolean hasDoubles() {
            return code.hasDoubles();
        }

        @Override
        public long work(Launch launch) {
            return code.work(launch);
        }

        @Override
        public void run(Launch launch) {
            code.run(launch);
        }
    }

    private final class Slot {
        private volatile @Nullable RegionCode code;

        synchronized RegionCode get(int index) {
            RegionCode made = code instanceof RegionCode known
                    ? known
                    : new RegionCode(source.apply(index), index, seen -> sightings.accept(seen, index));
            code = made;
            return made;
        }
    }

    private final IntFunction<Program> source;
    private final Map<Integer, Slot> slots = new ConcurrentHashMap<>();

    private volatile ObjIntConsumer<Sighting> sightings = (_, _) -> {};

    /** {@code source} gives the program that holds a region. A library that is loaded later brings one whose indexes go on from the last. */
    public StoredRegions(IntFunction<Program> source) {
        this.source = source;
    }

    @Override
    public Regions.Code apply(int index) {
        return new Stored(code(index));
    }

    /** Has the listener hear of each region's first launch, with the region's index. */
    void onFirstLaunch(ObjIntConsumer<Sighting> listener) {
        sightings = listener;
    }

    RegionCode code(int index) {
        return slots.computeIfAbsent(index, _ -> new Slot()).get(index);
    }

    /** Those that have been prepared, by their indexes. */
    Map<Integer, RegionCode> prepared() {
        Map<Integer, RegionCode> prepared = new TreeMap<>();
        slots.forEach((index, slot) -> {
            if (slot.code instanceof RegionCode code) {
                prepared.put(index, code);
            }
        });
        return prepared;
    }

    /** The one that lists all regions so far. */
    Program program() {
        return source.apply(Integer.MAX_VALUE);
    }
}
