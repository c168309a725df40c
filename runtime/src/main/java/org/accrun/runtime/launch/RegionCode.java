package org.accrun.runtime.launch;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.accrun.compiler.RegionFacts;
import org.accrun.compiler.ir.Program;
import org.accrun.compiler.ir.Region;
import org.accrun.compiler.plan.OpenMpNeeds;
import org.accrun.compiler.plan.PreparedRegion;
import org.accrun.runtime.device.Device;

/** The device code of one region, compiled as its launches need it. Any thread may call it. */
public final class RegionCode {
    private final Program program;
    private final Region region;
    private final RegionForm plain;
    private final boolean extended;
    private final boolean doubles;
    private final OpenMpNeeds openMpNeeds;

    /** By the scalars that stay in memory. */
    private final Map<Set<Integer>, RegionForm> forms = new HashMap<>();

    private final Consumer<Sighting> onFirstLaunch;
    private volatile boolean launched;

    public RegionCode(Program program, int index) {
        this(program, index, _ -> {});
    }

    public RegionCode(Program program, int index, Consumer<Sighting> onFirstLaunch) {
        this.onFirstLaunch = onFirstLaunch;
        this.program = program;
        this.region = program.regions().get(index);
        PreparedRegion prepared = new PreparedRegion(program, region);
        this.plain = new RegionForm(prepared);
        this.extended = prepared.isExtended();
        this.doubles = prepared.hasDoubles();
        this.openMpNeeds =
                region.construct() == Region.Construct.OMP_PARALLEL ? OpenMpNeeds.of(prepared) : OpenMpNeeds.NONE;
    }

    public RegionFacts facts() {
        return plain.facts();
    }

    public boolean isExtended() {
        return extended;
    }

    public boolean hasDoubles() {
        return doubles;
    }

    public OpenMpNeeds openMpNeeds() {
        return openMpNeeds;
    }

    /** Makes the plans that a first launch is likely to need. */
    public void guess() {
        boolean parallel = region.construct() == Region.Construct.PARALLEL;
        synchronized (this) {
            plain.guess(!parallel && region.construct() != Region.Construct.SERIAL, false);
        }
        if (parallel) {
            synchronized (this) {
                plain.guess(false, true);
            }
        }
    }

    /**
     * Makes the kernels that the clues suggest for its first launch, and waits for them.
     *
     * @param turned its first nest is likely to follow one that ran forwards
     */
    public void suppose(DryRun.Clues clues, Tuning tuning, boolean turned) {
        compileAhead(() -> plain.suppose(clues, tuning, turned));
    }

    /** The same before there are any clues, for the nests whose sizes are all in the source. */
    public void supposeFixed(Device device, Tuning tuning, boolean turned) {
        compileAhead(() -> plain.supposeFixed(device, tuning, turned));
    }

    private void compileAhead(Supplier<CompletableFuture<?>> begin) {
        if (launched) {
            return;
        }
        guess();
        CompletableFuture<?> compiled;
        synchronized (this) {
            compiled = begin.get();
        }
        compiled.join();
    }

    /** What its launches have had to wait for. */
    public synchronized List<Precedent> precedents() {
        return plain.precedents();
    }

    /** Does what the launches of an earlier run had to wait for. */
    public synchronized void repeat(List<Precedent> precedents, Device device, Tuning tuning) {
        plain.repeat(precedents, new Foresight(device, tuning));
    }

    /** Roughly how many operations the launch would execute. It touches no device. */
    public synchronized long work(Launch launch) {
        return plain.work(launch);
    }

    /** Queues the region's work, waiting for the device only where the host needs a result. */
    public synchronized void run(Launch launch) {
        if (!launched) {
            launched = true;
        }
        Set<Integer> aliased = launch.aliased();
        try {
            (aliased.isEmpty()
                            ? plain
                            : forms.computeIfAbsent(
                                    aliased, _ -> new RegionForm(new PreparedRegion(program, region, aliased))))
                    .run(launch, onFirstLaunch);
        } catch (AliasFound _) {
            run(launch);
        }
    }
}
