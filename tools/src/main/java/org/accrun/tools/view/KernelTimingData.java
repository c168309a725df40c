package org.accrun.tools.view;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.accrun.runtime.device.DeviceInfo;
import org.accrun.runtime.directive.Site;
import org.accrun.runtime.selection.DeviceType;
import org.accrun.tools.profile.CopyProfile;
import org.accrun.tools.profile.NestProfile;
import org.accrun.tools.profile.Profile;
import org.accrun.tools.profile.RegionProfile;
import org.accrun.tools.profile.Timing;
import org.accrun.tools.source.Figures;

/** What {@code NV_ACC_TIME} prints, in the layout that scripts written for nvc read. */
public final class KernelTimingData {
    private KernelTimingData() {}

    public static String of(Profile profile) {
        StringBuilder text = new StringBuilder("\nAccelerator Kernel Timing data\n");
        Map<String, List<RegionProfile>> byFunction = new LinkedHashMap<>();
        for (RegionProfile directive : profile.directives()) {
            if (directive.isCompute()
                    || directive.kind == Site.Kind.DATA
                    || !copies(profile, directive).isEmpty()) {
                byFunction
                        .computeIfAbsent(
                                directive.position.file() + "\n  "
                                        + profile.sources().functionAt(directive.position),
                                _ -> new ArrayList<>())
                        .add(directive);
            }
        }
        DeviceInfo device =
                profile.devices().isEmpty() ? null : profile.devices().getFirst();
        String where = device == null
                ? "HOST  devicenum=0"
                : DeviceType.of(device.kind()).word().toUpperCase(Locale.ROOT) + "  devicenum=" + device.index();
        byFunction.forEach((function, directives) -> {
            double seconds = directives.stream()
                    .mapToDouble(d -> d.seconds()
                            + copies(profile, d).stream()
                                    .mapToDouble(c -> c.timing().seconds())
                                    .sum())
                    .sum();
            text.append(function + "  " + where + "\n    time(us): " + microseconds(seconds) + "\n");
            directives.stream()
                    .sorted(Comparator.comparingInt(d -> d.position.line()))
                    .forEach(directive -> text.append(directive(profile, directive)));
        });
        return text.toString();
    }

    private static String directive(Profile profile, RegionProfile directive) {
        StringBuilder text = new StringBuilder();
        int line = directive.position.line();
        List<CopyProfile> copies = copies(profile, directive);
        if (directive.isCompute()) {
            text.append("    " + line + ": compute region reached " + times(directive.reached()) + "\n");
        }
        for (NestProfile nest : directive.nests()) {
            text.append("        " + nest.position.line() + ": kernel launched " + times(nest.main.count()) + "\n");
            text.append("            grid: [" + nest.groups() + "]  block: ["
                    + nest.schedule().groupSize() + "]\n" + deviceTime(List.of(nest.main.all())));
            if (nest.finishing.count() > 0) {
                text.append("        " + nest.position.line() + ": reduction kernel launched "
                        + times(nest.finishing.count()) + "\n" + deviceTime(List.of(nest.finishing.all())));
            }
        }
        if (!directive.isCompute() || !copies.isEmpty()) {
            // A construct is reached at its start and at its end.
            boolean construct = directive.isCompute() || directive.kind == Site.Kind.DATA;
            text.append("    " + line + (directive.kind == Site.Kind.UPDATE ? ": update directive" : ": data region")
                    + " reached " + times(directive.reached() * (construct ? 2 : 1)) + "\n");
        }
        for (boolean in : List.of(true, false)) {
            List<Timing> timings = copies.stream()
                    .filter(copy -> copy.toDevice == in)
                    .map(CopyProfile::timing)
                    .toList();
            if (!timings.isEmpty()) {
                text.append("        " + line + ": data " + (in ? "copyin" : "copyout") + " transfers: "
                        + timings.stream().mapToLong(Timing::count).sum() + "\n" + deviceTime(timings));
            }
        }
        return text.toString();
    }

    private static List<CopyProfile> copies(Profile profile, RegionProfile directive) {
        return profile.copies().stream()
                .filter(copy -> Figures.place(copy.position).equals(Figures.place(directive.position)))
                .toList();
    }

    private static String deviceTime(List<Timing> timings) {
        double total = timings.stream().mapToDouble(Timing::seconds).sum();
        return "             device time(us): total=" + microseconds(total)
                + " max="
                + microseconds(timings.stream().mapToDouble(Timing::most).max().orElse(0))
                + " min="
                + microseconds(timings.stream().mapToDouble(Timing::least).min().orElse(0))
                + " avg="
                + microseconds(total / timings.stream().mapToLong(Timing::count).sum()) + "\n";
    }

    private static String times(long count) {
        return count + (count == 1 ? " time" : " times");
    }

    private static String microseconds(double seconds) {
        return String.format(Locale.ROOT, "%,d", Math.round(seconds * 1e6));
    }
}
