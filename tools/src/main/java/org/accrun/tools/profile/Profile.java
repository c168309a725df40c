package org.accrun.tools.profile;

import java.util.Comparator;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.accrun.compiler.diagnostic.Position;
import org.accrun.runtime.device.DeviceInfo;
import org.accrun.runtime.directive.Site;
import org.accrun.runtime.report.Traffic;
import org.accrun.tools.source.Sources;

/**
 * Where the time of one run went. Times are in seconds.
 *
 * @param preparing the time to compile and load the program, which {@code running} does not hold
 * @param inRuntime the main thread's time in calls of the runtime, waiting included
 * @param analysing the time in analysing nests and building their kernels, which is spent once
 * @param saved the variables that stayed on a device, with the bytes that this spared
 * @param hostLines the main thread's CPU time at each line of host code, by sampling
 * @param peaks of each device that was opened, where that is known
 */
public record Profile(
        Sources sources,
        double preparing,
        double running,
        double inRuntime,
        double opening,
        double analysing,
        double compiling,
        List<RegionProfile> directives,
        List<CopyProfile> copies,
        List<Traffic> saved,
        Map<Position, Double> hostLines,
        List<DeviceInfo> devices,
        Map<DeviceInfo, Peak> peaks,
        Timeline timeline) {
    private static final Set<Site.Kind> KEEPING = EnumSet.of(Site.Kind.DATA, Site.Kind.DECLARE, Site.Kind.ENTER_DATA);

    /** The compute constructs, the dearest first. */
    public List<RegionProfile> regions() {
        return directives.stream()
                .filter(RegionProfile::isCompute)
                .sorted(Comparator.comparingDouble(RegionProfile::seconds).reversed())
                .toList();
    }

    public List<NestProfile> nests() {
        return regions().stream().flatMap(region -> region.nests().stream()).toList();
    }

    /** The parts of the whole, by name. Work in async queues overlaps, so they may add up to more. */
    public Map<String, Double> parts() {
        Map<String, Double> parts = new LinkedHashMap<>();
        parts.put("compiling and loading the program", preparing);
        parts.put("host code", hostCode());
        parts.put("regions on the host", onHost());
        parts.put("opening the device", opening);
        parts.put("analysing regions", analysing);
        parts.put("compiling kernels", compiling);
        parts.put("warming kernels up", warmingUp());
        parts.put("kernels", kernels());
        parts.put("copies", copying());
        parts.put("launching", launching());
        return parts;
    }

    /** The run without what it does only once, which weighs less the longer it is. */
    public double steady() {
        return hostCode() + onHost() + kernels() + copying() + launching();
    }

    /** The runtime's time that no other part accounts for. */
    public double launching() {
        return Math.max(0, inRuntime - opening - analysing - compiling - warmingUp() - kernels() - copying());
    }

    /** Whether the program's own directives or calls had data stay on a device between regions. */
    public boolean keepsDataOnDevice() {
        return directives.stream().anyMatch(directive -> KEEPING.contains(directive.kind))
                || copies.stream().anyMatch(copy -> copy.directive == null && copy.position.line() == 0);
    }

    private double warmingUp() {
        return nests().stream().mapToDouble(NestProfile::warmingUp).sum();
    }

    private double kernels() {
        return nests().stream().mapToDouble(NestProfile::seconds).sum();
    }

    private double copying() {
        return copies.stream().mapToDouble(copy -> copy.timing().seconds()).sum();
    }

    private double hostCode() {
        return Math.max(0, running - inRuntime - onHost());
    }

    private double onHost() {
        return directives.stream().mapToDouble(RegionProfile::hostSeconds).sum();
    }

    public double total() {
        return preparing + running;
    }
}
