package org.accrun.tools.profile;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.accrun.compiler.diagnostic.Position;
import org.accrun.runtime.device.DeviceInfo;
import org.accrun.runtime.directive.Site;

/** What one directive came to. Only a compute construct has launches and nests. */
public final class RegionProfile {
    public final Position position;
    public final Site.Kind kind;
    private final Map<String, NestProfile> nests = new LinkedHashMap<>();
    long reached;
    long hostLaunches;
    long hostNanoseconds;

    RegionProfile(Site site) {
        this.position = site.position();
        this.kind = site.kind();
    }

    NestProfile nest(Position at, DeviceInfo device) {
        return nests.computeIfAbsent(at + " " + device.kind() + device.index(), _ -> new NestProfile(at, device));
    }

    public List<NestProfile> nests() {
        return nests.values().stream().filter(nest -> nest.main.count() > 0).toList();
    }

    public boolean isCompute() {
        return kind.compareTo(Site.Kind.OMP_PARALLEL) <= 0;
    }

    public String construct() {
        return kind.name().toLowerCase(Locale.ROOT).replace('_', ' ');
    }

    public long reached() {
        return reached;
    }

    public long hostLaunches() {
        return hostLaunches;
    }

    public double hostSeconds() {
        return hostNanoseconds / 1e9;
    }

    public double seconds() {
        return hostSeconds()
                + nests().stream().mapToDouble(NestProfile::seconds).sum();
    }
}
