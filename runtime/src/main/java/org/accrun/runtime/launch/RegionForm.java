package org.accrun.runtime.launch;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.accrun.compiler.RegionFacts;
import org.accrun.compiler.ir.HostVariable;
import org.accrun.compiler.ir.Var;
import org.accrun.compiler.launch.Frame;
import org.accrun.compiler.plan.Planner;
import org.accrun.compiler.plan.PreparedRegion;
import org.jspecify.annotations.Nullable;

/** One form of a region, with the plans that its launches have needed. */
final class RegionForm {
    /** A plan, and the launches that it is for: their shared variables, whether they ask for several gangs or have private storage, and their device. */
    @SuppressWarnings("ArrayRecordComponent") // Never compared.
    private record Planned(
            boolean[] shared,
            boolean severalGangs,
            boolean privates,
            List<String> deviceNames,
            Planner.Plan plan,
            LaunchFunction function) {}

    private final PreparedRegion region;

    private final List<Planned> plans = new ArrayList<>();
    private final Frame frame = new Frame();

    private final WorkEstimate estimate = new WorkEstimate(frame);

    private @Nullable Planned firstRun;
    private @Nullable Foresight foresight;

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
        Planned planned = begin(launch);
        if (firstRun == null) {
            firstRun = planned;
            if (foresight != null) {
                foresight.handOver(launch);
            }
        }
        planned.function().run(launch);
        end(launch);
    }

    /** Makes the plan that a launch is likely to need. */
    void guess(boolean sharesScalars, boolean severalGangs) {
        if (firstRun == null && !region.variesByDevice()) {
            boolean[] shared = new boolean[region.addresses().size()];
            for (PreparedRegion.Part part : region.parts()) {
                RegionFacts.Use use = facts().variables().get(part.owner());
                shared[part.owner()] = use.variable().role() != HostVariable.Role.TEMPORARY
                        && (sharesScalars || use.reduced() || use.variable().kind() == HostVariable.Kind.AGGREGATE);
            }
            plans.add(plan(shared, severalGangs, Set.of(), false, List.of()));
        }
    }

    /** What its launches have had to wait for, or nothing if a later run could not do that ahead of them. */
    List<Precedent> precedents() {
        Planned planned = firstRun;
        if (planned == null || planned.privates() || region.variesByDevice()) {
            return List.of();
        }
        long[] shared = IntStream.range(0, planned.shared().length)
                .mapToLong(i -> planned.shared()[i] ? 1 : 0)
                .toArray();
        Precedent plan = Precedent.of(Precedent.Kind.PLAN, 0, new long[] {planned.severalGangs() ? 1 : 0}, shared);
        return Stream.concat(Stream.of(plan), planned.function().precedents().stream())
                .toList();
    }

    /** Does what the launches of an earlier run had to wait for. If the precedents do not fit, it throws and keeps nothing. */
    void repeat(List<Precedent> precedents, Foresight ahead) {
        if (firstRun == null && !region.variesByDevice()) {
            boolean[] shared = new boolean[region.addresses().size()];
            for (int i = 0; i < shared.length; i++) {
                shared[i] = precedents.getFirst().flag(1 + i);
            }
            Planned planned = plan(shared, precedents.getFirst().flag(0), Set.of(), false, List.of());
            precedents.stream().skip(1).forEach(precedent -> planned.function().repeat(precedent, ahead));
            plans.addFirst(planned);
            foresight = ahead;
        }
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
        boolean privates = !launch.privateSections().isEmpty();
        for (int i = 0; i < plans.size(); i++) {
            if (plans.get(i).severalGangs() == severalGangs
                    && plans.get(i).privates() == privates
                    && plans.get(i).deviceNames().equals(deviceNames)
                    && sharesAlike(plans.get(i).shared(), launch)) {
                return plans.get(i);
            }
        }
        boolean[] shared = new boolean[region.addresses().size()];
        region.parts().forEach(part -> shared[part.owner()] = launch.isShared(part.owner()));
        plans.add(plan(shared, severalGangs, privateRoots(launch), privates, deviceNames));
        return plans.getLast();
    }

    private Planned plan(
            boolean[] shared, boolean severalGangs, Set<Var> privateRoots, boolean privates, List<String> deviceNames) {
        Planner.Plan plan =
                Planner.plan(region, region.results(owner -> shared[owner]), privateRoots, severalGangs, deviceNames);
        return new Planned(shared, severalGangs, privates, deviceNames, plan, new LaunchFunction(plan.steps(), frame));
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
