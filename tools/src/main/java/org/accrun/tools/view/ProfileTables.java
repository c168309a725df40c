package org.accrun.tools.view;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.accrun.runtime.data.Sizes;
import org.accrun.tools.advice.HotHostLoops;
import org.accrun.tools.profile.CopyProfile;
import org.accrun.tools.profile.NestProfile;
import org.accrun.tools.profile.Peak;
import org.accrun.tools.profile.Profile;
import org.accrun.tools.profile.RegionProfile;
import org.accrun.tools.source.Figures;
import org.accrun.tools.source.Listing;
import org.accrun.tools.source.Statement;
import org.accrun.tools.source.Table;

/** A profile as tables, for the terminal and the page alike. */
public final class ProfileTables {
    private static final int MOST_ROWS = 20;

    private ProfileTables() {}

    public static String text(Profile profile) {
        StringJoiner text = new StringJoiner("\n");
        text.add("accrun: profile of " + Figures.time(profile.total()) + on(profile) + "\n");
        all(profile).forEach(table -> text.add(table.text()));
        footnotes(profile).forEach(note -> text.add(Listing.wrapped("", "", note)));
        return text.toString();
    }

    static String on(Profile profile) {
        return profile.devices().stream()
                .map(device -> device.kind().word() + " (" + device.name() + ")")
                .collect(Collectors.collectingAndThen(
                        Collectors.joining(" and "), names -> " on " + (names.isEmpty() ? "the host" : names)));
    }

    static List<Table> all(Profile profile) {
        return Stream.of(parts(profile), regions(profile), copies(profile), saved(profile), hostLoops(profile))
                .filter(table -> !table.rows().isEmpty())
                .toList();
    }

    static List<String> footnotes(Profile profile) {
        List<String> notes = new ArrayList<>();
        profile.peaks()
                .forEach((device, peak) -> notes.add(
                        "The measured peak of " + device.kind().word() + " is " + giga(peak.bytes(), 1) + " GB/s, "
                                + giga(peak.floatOperations(), 1) + " GFLOP/s in float and "
                                + giga(peak.doubleOperations(), 1) + " in double."
                                + (device.sharedMemory()
                                        ? " It shares the host's memory, so nothing is copied; a device with its own, such as opencl, shows what a GPU would copy."
                                        : " Copies reach " + giga(peak.toDevice(), 1) + " GB/s to it and "
                                                + giga(peak.toHost(), 1) + " back.")));
        return notes;
    }

    private static Table parts(Profile profile) {
        Table table = new Table(1, "Where the time went", "time", "share");
        profile.parts().forEach((name, seconds) -> {
            if (seconds > 0) {
                table.add(name, Figures.time(seconds), Figures.percent(seconds, profile.total()));
            }
        });
        return table;
    }

    public static Table regions(Profile profile) {
        Table table =
                new Table(1, "Regions", "launches", "time", "each", "fastest", "GB/s", "of peak", "GFLOP/s", "of peak");
        for (RegionProfile region : first(profile.regions())) {
            table.add(
                    Figures.place(region.position) + " " + region.construct(),
                    String.valueOf(region.reached()),
                    Figures.time(region.seconds()),
                    Figures.time(region.seconds() / region.reached()));
            if (region.hostLaunches() > 0) {
                table.add(
                        "  on the host",
                        String.valueOf(region.hostLaunches()),
                        Figures.time(region.hostSeconds()),
                        Figures.time(region.hostSeconds() / region.hostLaunches()));
            }
            for (NestProfile nest : region.nests()) {
                Optional<Peak> peak =
                        Optional.ofNullable(profile.peaks().get(nest.device)).filter(_ -> nest.hasRates());
                table.add(
                        "  "
                                + (nest.position.equals(region.position)
                                        ? "its statements"
                                        : "loop at line " + nest.position.line())
                                + (profile.devices().size() > 1
                                        ? " on " + nest.device.kind().word()
                                        : ""),
                        String.valueOf(nest.main.count()),
                        Figures.time(nest.seconds()),
                        Figures.time(nest.seconds() / nest.main.count()),
                        Figures.time(nest.main.least() + nest.finishing.least()),
                        nest.hasRates() ? giga(nest.bytes(), nest.warmSeconds()) : "?",
                        peak.map(p -> Figures.percent(nest.bytes() / nest.warmSeconds(), p.bytes()))
                                .orElse(""),
                        nest.hasRates() ? giga(nest.operations(), nest.warmSeconds()) : "?",
                        peak.map(p -> Figures.percent(
                                        nest.operations() / nest.warmSeconds(), p.operations(nest.usesDoubles())))
                                .orElse(""));
            }
        }
        return withRest(table, profile.regions().size());
    }

    private static Table copies(Profile profile) {
        Table table = new Table(3, "Copies", "variable", "to", "count", "size", "time", "GB/s", "of peak");
        for (CopyProfile copy : first(profile.copies())) {
            double seconds = copy.timing.seconds();
            Peak peak = profile.peaks().get(copy.device);
            table.add(
                    Figures.place(copy.position),
                    copy.variable,
                    copy.toDevice ? "device" : "host",
                    String.valueOf(copy.timing.count()),
                    Sizes.inWords(copy.bytes()),
                    Figures.time(seconds),
                    giga((double) copy.bytes(), seconds),
                    peak == null
                            ? ""
                            : Figures.percent(
                                    (double) copy.bytes(),
                                    Math.max(
                                            (double) copy.bytes(),
                                            seconds * (copy.toDevice ? peak.toDevice() : peak.toHost()))));
        }
        return withRest(table, profile.copies().size());
    }

    private static Table saved(Profile profile) {
        Table table = new Table(2, "Copies saved", "variable", "size");
        first(profile.saved())
                .forEach(traffic -> table.add(
                        Figures.place(traffic.position()),
                        traffic.variable(),
                        Sizes.inWords(traffic.spared().bytes())));
        return withRest(table, profile.saved().size());
    }

    private static Table hostLoops(Profile profile) {
        Table table = new Table(1, "Loops on the host", "CPU time", "share");
        HotHostLoops.nests(profile).entrySet().stream()
                .filter(loop -> loop.getValue() >= profile.total() / 100)
                .sorted(Map.Entry.<Statement, Double>comparingByValue().reversed())
                .forEach(loop -> table.add(
                        Figures.place(loop.getKey().position()),
                        Figures.time(loop.getValue()),
                        Figures.percent(loop.getValue(), profile.total())));
        return table;
    }

    private static <T> List<T> first(List<T> all) {
        return all.subList(0, Math.min(all.size(), MOST_ROWS));
    }

    private static Table withRest(Table table, int count) {
        if (count > MOST_ROWS) {
            table.add("and " + (count - MOST_ROWS) + " cheaper ones");
        }
        return table;
    }

    private static String giga(double amount, double seconds) {
        return seconds > 0 ? Figures.rounded(amount / seconds / 1e9) : "?";
    }
}
