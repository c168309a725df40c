package org.accrun.frontend.lift;

import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import org.accrun.compiler.ir.HostVariable;
import org.accrun.frontend.llvm.Instruction;
import org.accrun.frontend.llvm.LlvmFunction;
import org.accrun.frontend.llvm.LlvmModule;
import org.accrun.frontend.llvm.Value;

/**
 * Finds the local scalars that carry nothing into a region, and whether they carry something out. Those declared at the
 * top of a function mostly do not, and under {@code kernels} each would otherwise be a result for which the host waits.
 */
final class ScalarRoles {
    /** What a region does with the scalars that it captures, by their names in the function around it. */
    private record Uses(Map<String, Long> sizes, Set<String> read, Set<String> escaped) {}

    private final Map<Instruction, Map<String, HostVariable.Role>> byFork = new HashMap<>();

    /** {@code prepared} holds the regions' bodies after {@link DeviceModule#PASSES}. */
    ScalarRoles(LlvmModule prepared, List<RegionSite> sites) {
        sites.stream()
                .collect(Collectors.groupingBy(RegionSite::caller))
                .forEach((caller, own) -> find(
                        caller,
                        own.stream().collect(Collectors.toMap(RegionSite::fork, site -> uses(prepared, site)))));
    }

    HostVariable.Role of(RegionSite site, RegionSite.Capture capture) {
        return byFork.getOrDefault(site.fork(), Map.of()).getOrDefault(capture.argument(), HostVariable.Role.ANY);
    }

    private static Uses uses(LlvmModule prepared, RegionSite site) {
        LlvmFunction body = prepared.function(site.body().name()).orElseThrow();
        Map<String, RegionSite.Capture> scalars = new HashMap<>();
        Map<String, Long> sizes = new HashMap<>();
        for (int i = 0; i < site.captures().size(); i++) {
            HostVariable variable = site.captures().get(i).variable();
            if ((variable.kind() == HostVariable.Kind.SCALAR || variable.kind() == HostVariable.Kind.POINTER)
                    && body.signature()
                                    .parameters()
                                    .get(RegionSite.OPENMP_PARAMETERS + i)
                                    .value()
                            instanceof Value.Local parameter) {
                scalars.put(parameter.name(), site.captures().get(i));
                sizes.put(parameter.name(), variable.bytes());
            }
        }
        ScalarFlow flow = new ScalarFlow(body, sizes, (_, _) -> true);
        Uses uses = new Uses(new HashMap<>(), new HashSet<>(), new HashSet<>());
        scalars.forEach((parameter, capture) -> {
            uses.sizes().put(capture.argument(), capture.variable().bytes());
            if (flow.isLiveOnEntry(parameter)) {
                uses.read().add(capture.argument());
            }
            if (flow.escapes(parameter)) {
                uses.escaped().add(capture.argument());
            }
        });
        return uses;
    }

    private void find(LlvmFunction caller, Map<Instruction, Uses> regions) {
        Set<String> locals = caller.instructions()
                .filter(instruction -> instruction.is("alloca"))
                .map(Instruction::result)
                .collect(Collectors.toSet());
        Map<String, Long> sizes = new HashMap<>();
        regions.values().forEach(uses -> sizes.putAll(uses.sizes()));
        sizes.keySet().retainAll(locals);
        regions.values().forEach(uses -> uses.escaped().forEach(sizes::remove));
        // What a team of OpenMP does with a scalar is not followed.
        caller.callsOf(RegionSite.FORK)
                .filter(fork -> !regions.containsKey(fork))
                .forEach(team -> team.locals().forEach(sizes::remove));
        ScalarFlow flow = new ScalarFlow(
                caller,
                sizes,
                (fork, scalar) ->
                        Objects.requireNonNull(regions.get(fork)).read().contains(scalar));
        ScalarFlow hostOnly = new ScalarFlow(caller, sizes, (_, _) -> false);
        regions.forEach((fork, uses) -> {
            Map<String, HostVariable.Role> roles = new HashMap<>();
            for (String scalar : uses.sizes().keySet()) {
                if (!sizes.containsKey(scalar) || uses.read().contains(scalar) || flow.escapes(scalar)) {
                    continue;
                }
                if (!flow.isLiveAfter(fork, scalar)) {
                    roles.put(scalar, HostVariable.Role.TEMPORARY);
                } else if (hostOnly.isLiveAfter(fork, scalar)) {
                    roles.put(scalar, HostVariable.Role.RESULT);
                }
            }
            byFork.put(fork, roles);
        });
    }
}
