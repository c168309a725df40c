package org.accrun.runtime.observe;

import org.accrun.compiler.RegionFacts;
import org.accrun.compiler.plan.OpenMpNeeds;
import org.accrun.runtime.execution.Regions;
import org.accrun.runtime.launch.Launch;
import org.accrun.runtime.region.RegionLaunch;

/** A region's code, which an observer gets to run. */
public record ObservedCode(int region, Regions.Code code, Observer observer) implements Regions.Code {
    @Override
    public RegionFacts facts() {
        return code.facts();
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
    public OpenMpNeeds openMpNeeds() {
        return code.openMpNeeds();
    }

    @Override
    public long work(Launch launch) {
        return code.work(launch);
    }

    @Override
    public void run(Launch launch) {
        observer.run(region, code, (RegionLaunch) launch);
    }
}
