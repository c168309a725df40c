package org.accrun.runtime.launch;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.accrun.compiler.RegionFacts;
import org.accrun.compiler.interpret.Frame;
import org.accrun.compiler.ir.HostVariable;
import org.accrun.compiler.ir.Stmt;
import org.accrun.compiler.ir.Var;
import org.accrun.compiler.plan.Nest;
import org.accrun.compiler.plan.Planner;
import org.accrun.compiler.plan.PreparedRegion;
import org.accrun.compiler.plan.Step;
import org.accrun.runtime.device.Device;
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

    /** {@code onFirst} hears of the first launch, before its nests are analysed. */
    void run(Launch launch, Consumer<Sighting> onFirst) {
        frame.set(region.deviceType(), launch.device().target().deviceType());
        Planned planned = begin(launch);
        if (firstRun == null) {
            firstRun = planned;
            onFirst.accept(new Sighting(values(), planned.severalGangs(), launch.device()));
            if (foresight != null) {
                foresight.handOver(launch);
            }
        }
        planned.function().run(launch);
        end(launch);
    }

    private Map<String, Long> values() {
        Map<String, Long> values = new HashMap<>();
        List<RegionFacts.Use> uses = facts().variables();
        for (int i = 0; i < uses.size(); i++) {
            values.put(
                    Sighting.name(uses.get(i).variable(), Sighting.ADDRESS),
                    frame.get(region.addresses().get(i)));
        }
        for (PreparedRegion.Part part : region.parts()) {
            values.put(Sighting.name(uses.get(part.owner()).variable(), part.offset()), frame.get(part.variable()));
        }
        return values;
    }

    /** Begins the kernels that the clues suggest for a plan that was guessed. The result completes with them. */
    CompletableFuture<?> suppose(DryRun.Clues clues, Tuning tuning, boolean turned) {
        if (firstRun != null || plans.isEmpty()) {
            return CompletableFuture.completedFuture(null);
        }
        Foresight ahead = foresight(clues.seen().device(), tuning, turned);
        Planned planned = plans.stream()
                .filter(plan -> plan.severalGangs() == clues.seen().severalGangs())
                .findFirst()
                .orElse(plans.getFirst());
        new DryRun(region, clues)
                .through(planned.plan().steps(), (nest, steering) -> suppose(planned, nest, steering, ahead));
        return ahead.done();
    }

    /** Begins the kernels of the nests whose sizes are all in the source. The result completes with them. */
    CompletableFuture<?> supposeFixed(Device device, Tuning tuning, boolean turned) {
        if (firstRun != null || plans.isEmpty()) {
            return CompletableFuture.completedFuture(null);
        }
        Foresight ahead = foresight(device, tuning, turned);
        for (Step step : plans.getFirst().plan().steps()) {
            if (step instanceof Step.Offload s && s.nest().steering().isEmpty()) {
                suppose(plans.getFirst(), s.nest(), new long[0], ahead);
            }
        }
        return ahead.done();
    }

    private Foresight foresight(Device device, Tuning tuning, boolean turned) {
        Foresight ahead = foresight != null ? foresight : new Foresight(device, tuning);
        foresight = ahead;
        ahead.turned = turned;
        return ahead;
    }

    private static void suppose(Planned planned, Nest nest, long[] steering, Foresight ahead) {
        // The schedule of such a nest depends on how large its arrays are, or on where their rows lie.
        if (!nest.has(Stmt.Atomic.class::isInstance) && !nest.followsPointers()) {
            planned.function().formOf(nest).suppose(steering, ahead);
            ahead.turned = !ahead.turned;
        }
    }

    /** Makes the plan that a launch is likely to need. */
    void guess(boolean sharesScalars, boolean severalGangs) {
        if (firstRun == null
                && !region.variesByDevice()
                && plans.stream().noneMatch(plan -> plan.severalGangs() == severalGangs)) {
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
