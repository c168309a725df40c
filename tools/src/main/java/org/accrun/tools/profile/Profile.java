package org.accrun.tools.profile;

import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.accrun.compiler.diagnostic.Position;
import org.accrun.runtime.device.DeviceInfo;
import org.accrun.runtime.report.Traffic;
import org.accrun.tools.source.Sources;

/**
 * Where the time of one run went. Times are in seconds.
 *
 * @param preparing the time to compile and load the program, which {@code running} does not hold
 * @param inRuntime the main thread's time in calls of the runtime, waiting included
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
        double compiling,
        List<RegionProfile> directives,
        List<CopyProfile> copies,
        List<Traffic> saved,
        Map<Position, Double> hostLines,
        List<DeviceInfo> devices,
        Map<DeviceInfo, Peak> peaks,
        Timeline timeline) {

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

        double kernels = nests().stream().mapToDouble(NestProfile::seconds).sum();
        double copying =
                copies.stream().mapToDouble(copy -> copy.timing.seconds()).sum();
        Map<String, Double> parts = new LinkedHashMap<>();
        parts.put("compiling and loading the program", preparing);
        parts.put("host code", hostCode());
        parts.put("regions on the host", onHost());
        parts.put("opening the device", opening);
        parts.put("compiling kernels", compiling);
        parts.put("kernels", kernels);
        parts.put("copies", copying);
        parts.put("analysing and launching", Math.max(0, inRuntime - opening - compiling - kernels - copying));
        return parts;
    }

    public double hostCode() {
        return Math.max(0, running - inRuntime - onHost());
    }

    private double onHost() {
        return directives.stream().mapToDouble(RegionProfile::hostSeconds).sum();
    }

    public double total() {
        return preparing + running;
    }
}
