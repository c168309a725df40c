package org.accrun.runtime.launch;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.accrun.compiler.RegionFacts;
import org.accrun.compiler.ir.Var;
import org.accrun.compiler.launch.Frame;
import org.accrun.compiler.plan.Planner;
import org.accrun.compiler.plan.PreparedRegion;

/** One form of a region, with the plans that its launches have needed. */
final class RegionForm {
    /** A plan, and the launches that it is for: their shared variables, whether they ask for several gangs, and their device. */
    @SuppressWarnings("ArrayRecordComponent") // Never compared.
    private record Planned(
            boolean[] shared,
            boolean severalGangs,
            List<String> deviceNames,
            Planner.Plan plan,
            LaunchFunction function) {}

    private final PreparedRegion region;

    private final List<Planned> plans = new ArrayList<>();
    private final Frame frame = new Frame();

    private final WorkEstimate estimate = new WorkEstimate(frame);

    RegionForm(PreparedRegion region) {
        this.region = region;
    }

    RegionFacts facts() {
        return region.facts();
    }

    long work(Launch launch) {
        return estimate.of(begin(launch).plan().steps(), launch);
    }

    void run(Launch launch) {
        frame.set(region.deviceType(), launch.device().target().deviceType());
        begin(launch).function().run(launch);
        end(launch);
    }

    /** Gives the program the values that it sees. */
    private void end(Launch launch) {
        List<PreparedRegion.Part> parts = region.parts();
        for (int i = 0; i < parts.size(); i++) {
            PreparedRegion.Part part = parts.get(i);
            if (part.written() && launch.isShared(part.owner())) {
                launch.writeVariable(
                        part.owner(), part.offset(), part.variable().type(), frame.get(part.variable()));
            }
        }
    }

    /** Gives the variables their first values. */
    private Planned begin(Launch launch) {
        List<Var> addresses = region.addresses();
        for (int i = 0; i < addresses.size(); i++) {
            frame.set(addresses.get(i), addresses.get(i).type().wrap(launch.address(i)));
        }
        if (!region.functionAddresses().isEmpty()) {
            region.functionAddresses().forEach((variable, symbol) -> frame.set(variable, launch.symbolAddress(symbol)));
        }
        List<PreparedRegion.Part> parts = region.parts();
        for (int i = 0; i < parts.size(); i++) {
            PreparedRegion.Part part = parts.get(i);
            frame.set(
                    part.variable(),
                    launch.readVariable(
                            part.owner(), part.offset(), part.variable().type()));
        }
        Planned planned = plan(launch);
        List<Var> gangCounts = planned.plan().gangCounts();
        for (int i = 0; planned.severalGangs() && i < gangCounts.size(); i++) {
            frame.set(gangCounts.get(i), Math.max(1, launch.gangs(i + 1)));
        }
        return planned;
    }

    private Planned plan(Launch launch) {
        boolean severalGangs = launch.gangs(1) > 1 || launch.gangs(2) > 1 || launch.gangs(3) > 1;
        List<String> deviceNames = region.variesByDevice() ? launch.deviceNames() : List.of();
        for (int i = 0; i < plans.size(); i++) {
            if (plans.get(i).severalGangs() == severalGangs
                    && plans.get(i).deviceNames().equals(deviceNames)
                    && sharesAlike(plans.get(i).shared(), launch)) {
                return plans.get(i);
            }
        }
        boolean[] shared = new boolean[region.addresses().size()];
        region.parts().forEach(part -> shared[part.owner()] = launch.isShared(part.owner()));
        Planner.Plan plan = Planner.plan(
                region, region.results(owner -> shared[owner]), privateRoots(launch), severalGangs, deviceNames);
        plans.add(new Planned(shared, severalGangs, deviceNames, plan, new LaunchFunction(plan.steps(), frame)));
        return plans.getLast();
    }

    private Set<Var> privateRoots(Launch launch) {
        Set<Var> roots = new HashSet<>();
        for (int i = 0; i < region.addresses().size(); i++) {
            if (launch.hasPrivateStorage(i)) {
                roots.add(region.addresses().get(i));
            }
        }
        region.parts().stream()
                .filter(part -> launch.hasPrivateStorage(part.owner()))
                .forEach(part -> roots.add(part.variable()));
        return roots;
    }

    private boolean sharesAlike(boolean[] shared, Launch launch) {
        List<PreparedRegion.Part> parts = region.parts();
        for (int i = 0; i < parts.size(); i++) {
            if (parts.get(i).written()
                    && shared[parts.get(i).owner()]
                            != launch.isShared(parts.get(i).owner())) {
                return false;
            }
        }
        return true;
    }
}
