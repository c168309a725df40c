package org.accrun.tools.view;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.accrun.compiler.diagnostic.Position;
import org.accrun.tools.advice.HotHostLoops;
import org.accrun.tools.profile.CopyProfile;
import org.accrun.tools.profile.NestProfile;
import org.accrun.tools.profile.Peak;
import org.accrun.tools.profile.Profile;
import org.accrun.tools.profile.RegionProfile;
import org.accrun.tools.profile.Timing;
import org.accrun.tools.source.Cell;
import org.accrun.tools.source.Figures;
import org.accrun.tools.source.Listing;
import org.accrun.tools.source.Statement;
import org.accrun.tools.source.Table;

/** A profile as tables, for the terminal and the page alike. Each has its dearest row first. */
public final class ProfileTables {
    /** The heading of a part of the whole run. */
    static final String SHARE = "share";

    private static final int MOST_ROWS = 20;

    private ProfileTables() {}

    public static String text(Profile profile) {
        StringJoiner text = new StringJoiner("\n");
        text.add("accrun: profile of " + Figures.time(profile.total()) + on(profile) + "\n");
        text.add(parts(profile).text());
        byLine(profile).forEach(table -> text.add(table.shortened(MOST_ROWS).text()));
        footnotes(profile).forEach(note -> text.add(Listing.wrapped("", "", note)));
        return text.toString();
    }

    static String on(Profile profile) {
        return profile.devices().stream()
                .map(device -> device.kind().word() + " (" + device.name() + ")")
                .collect(Collectors.collectingAndThen(
                        Collectors.joining(" and "), names -> " on " + (names.isEmpty() ? "the host" : names)));
    }

    /** The tables whose rows are places in the source. */
    static List<Table> byLine(Profile profile) {
        return Stream.of(regions(profile), copies(profile), saved(profile), hostLoops(profile))
                .filter(table -> !table.rows().isEmpty())
                .toList();
    }

    static List<String> footnotes(Profile profile) {
        List<String> notes = new ArrayList<>();
        profile.peaks()
                .forEach((device, peak) -> notes.add(
                        "The measured peak of " + device.kind().word() + " is " + giga(peak.bytes()) + " GB/s, "
                                + giga(peak.floatOperations()) + " GFLOP/s in float and "
                                + giga(peak.doubleOperations()) + " in double."
                                + (device.sharedMemory()
                                        ? " It shares the host's memory, so nothing is copied; a device with its own, such as opencl, shows what a GPU would copy."
                                        : " Copies reach " + giga(peak.toDevice()) + " GB/s to it and "
                                                + giga(peak.toHost()) + " back.")));
        return notes;
    }

    static Table parts(Profile profile) {
        Table table = new Table(1, "Where the time went", "time", SHARE);
        profile.parts().entrySet().stream()
                .filter(part -> part.getValue() > 0)
                .sorted(Map.Entry.<String, Double>comparingByValue().reversed())
                .forEach(part -> table.add(
                        Position.UNKNOWN,
                        Cell.of(part.getKey()),
                        Cell.time(part.getValue()),
                        Cell.percent(part.getValue(), profile.total())));
        return table;
    }

    /** A region that is one nest has one row. */
    public static Table regions(Profile profile) {
        Table table =
                new Table(1, "Regions", "launches", "time", "each", "fastest", "GB/s", "of peak", "GFLOP/s", "of peak");
        for (RegionProfile region : profile.regions()) {
            List<Cell> cells = times(
                    Figures.place(region.position) + " " + region.construct(), region.reached(), region.seconds());
            List<Table.Row> details = new ArrayList<>();
            List<NestProfile> nests = region.nests();
            if (nests.size() == 1 && nests.getFirst().main.count() == region.reached() && region.hostLaunches() == 0) {
                cells.addAll(rates(nests.getFirst(), profile));
            } else {
                if (region.hostLaunches() > 0) {
                    details.add(new Table.Row(
                            region.position, times("on the host", region.hostLaunches(), region.hostSeconds())));
                }
                nests.stream()
                        .sorted(Comparator.comparingDouble(NestProfile::seconds).reversed())
                        .forEach(nest -> details.add(row(nest, region, profile)));
            }
            table.rows().add(new Table.Row(region.position, cells, details));
        }
        return table;
    }

    private static Table.Row row(NestProfile nest, RegionProfile region, Profile profile) {
        String name = nest.position.equals(region.position) ? "its statements" : "loop at line " + nest.position.line();
        List<Cell> cells = times(
                name
                        + (profile.devices().size() > 1
                                ? " on " + nest.device.kind().word()
                                : ""),
                nest.main.count(),
                nest.seconds());
        cells.addAll(rates(nest, profile));
        return new Table.Row(nest.position, cells);
    }

    private static List<Cell> times(String name, long count, double seconds) {
        return new ArrayList<>(
                List.of(Cell.of(name), Cell.count(count), Cell.time(seconds), Cell.time(seconds / (double) count)));
    }

    private static List<Cell> rates(NestProfile nest, Profile profile) {
        Peak peak = profile.peaks().get(nest.device);
        double seconds = nest.hasRates() ? nest.seconds() : 0;
        return List.of(
                Cell.time(nest.main.all().least() + nest.finishing.all().least()),
                Cell.rate(nest.bytes(), seconds),
                peak == null ? Cell.EMPTY : Cell.percent(nest.bytes(), seconds * peak.bytes()),
                Cell.rate(nest.operations(), seconds),
                peak == null
                        ? Cell.EMPTY
                        : Cell.percent(nest.operations(), seconds * peak.operations(nest.usesDoubles())));
    }

    private static Table copies(Profile profile) {
        Table table = new Table(3, "Copies", "variable", "to", "count", "size", "time", "GB/s", "of peak");
        for (CopyProfile copy : profile.copies()) {
            Timing timing = copy.timing();
            Peak peak = profile.peaks().get(copy.device);
            table.add(
                    copy.position,
                    Cell.of(Figures.place(copy.position)),
                    Cell.of(copy.variable),
                    Cell.of(copy.toDevice ? "device" : "host"),
                    Cell.count(timing.count()),
                    Cell.size(copy.bytes()),
                    Cell.time(timing.seconds()),
                    Cell.rate((double) copy.bytes(), timing.seconds()),
                    peak == null
                            ? Cell.EMPTY
                            : Cell.percent((double) copy.bytes(), timing.seconds() * peak.copying(copy.toDevice)));
        }
        return table;
    }

    private static Table saved(Profile profile) {
        Table table = new Table(2, "Copies saved", "variable", "size");
        profile.saved()
                .forEach(traffic -> table.add(
                        traffic.position(),
                        Cell.of(Figures.place(traffic.position())),
                        Cell.of(traffic.variable()),
                        Cell.size(traffic.spared().bytes())));
        return table;
    }

    private static Table hostLoops(Profile profile) {
        Table table = new Table(1, "Loops on the host", "CPU time", SHARE);
        HotHostLoops.nests(profile).entrySet().stream()
                .filter(loop -> loop.getValue() >= profile.steady() / 100)
                .sorted(Map.Entry.<Statement, Double>comparingByValue().reversed())
                .forEach(loop -> table.add(
                        loop.getKey().position(),
                        Cell.of(Figures.place(loop.getKey().position())),
                        Cell.time(loop.getValue()),
                        Cell.percent(loop.getValue(), profile.total())));
        return table;
    }

    private static String giga(double perSecond) {
        return Figures.rounded(perSecond / 1e9);
    }
}
