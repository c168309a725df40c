package org.accrun.tools.view;

import com.google.gson.Gson;
import com.google.gson.JsonParseException;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.accrun.compiler.diagnostic.Failure;
import org.accrun.compiler.diagnostic.Position;
import org.accrun.frontend.files.AtomicFile;
import org.accrun.tools.source.Figures;
import org.accrun.tools.source.Table;
import org.jspecify.annotations.Nullable;

/** Two reports side by side: the parts of the run, and then the regions, the largest change first. */
public final class Comparison {
    private static final int MOST_REGIONS = 30;

    /** As much of a report as this needs. One from 0.1.0 has neither {@code seconds} nor {@code parts}. */
    private record Run(
            int format,
            double seconds,
            @Nullable Map<String, Double> parts,
            @Nullable List<Region> regions) {}

    private record Region(String file, int line, double seconds) {}

    private Comparison() {}

    public static String of(Path before, Path after) {
        Run first = read(before);
        Run second = read(after);
        Table whole = new Table(1, "Where the time went", "before", "after", "change");
        if (first.parts() != null && second.parts() != null) {
            row(whole, "the run", first.seconds(), second.seconds());
            Map<String, Double> later = second.parts();
            first.parts().forEach((part, seconds) -> row(whole, "  " + part, seconds, later.get(part)));
        }
        Map<String, Double> old = regions(first, second);
        Map<String, Double> now = regions(second, first);
        List<String> names = Stream.concat(old.keySet().stream(), now.keySet().stream())
                .distinct()
                .sorted(Comparator.comparingDouble(
                        name -> -Math.abs(now.getOrDefault(name, 0.0) - old.getOrDefault(name, 0.0))))
                .toList();
        Table regions = new Table(1, "Regions", "before", "after", "change");
        names.stream().limit(MOST_REGIONS).forEach(name -> row(regions, name, old.get(name), now.get(name)));
        if (names.size() > MOST_REGIONS) {
            regions.add("and " + (names.size() - MOST_REGIONS) + " that changed less");
        }
        return (whole.rows().isEmpty() ? "" : whole.text() + "\n") + regions.text();
    }

    /** An edit moves lines. So where a file has as many regions in both runs, they are paired in order, and named by both lines. */
    private static Map<String, Double> regions(Run run, Run other) {
        Map<String, List<Region>> others = byFile(other);
        Map<String, Double> seconds = new LinkedHashMap<>();
        byFile(run).forEach((file, own) -> {
            List<Region> partners = others.getOrDefault(file, List.of());
            for (int i = 0; i < own.size(); i++) {
                String lines = IntStream.of(
                                own.get(i).line(),
                                (partners.size() == own.size() ? partners : own)
                                        .get(i)
                                        .line())
                        .sorted()
                        .distinct()
                        .mapToObj(String::valueOf)
                        .collect(Collectors.joining("/"));
                seconds.merge(file + ":" + lines, own.get(i).seconds(), Double::sum);
            }
        });
        return seconds;
    }

    private static Map<String, List<Region>> byFile(Run run) {
        return Objects.requireNonNull(run.regions()).stream()
                .sorted(Comparator.comparingInt(Region::line))
                .collect(Collectors.groupingBy(region -> String.valueOf(region.file())));
    }

    private static void row(Table table, String name, @Nullable Double before, @Nullable Double after) {
        double change = Objects.requireNonNullElse(after, 0.0) - Objects.requireNonNullElse(before, 0.0);
        table.add(
                name,
                before == null ? "-" : Figures.time(before),
                after == null ? "-" : Figures.time(after),
                (change < 0 ? "-" : "+") + Figures.time(Math.abs(change)));
    }

    private static Run read(Path file) {
        Position position = new Position(file.toString(), 0, 0);
        String notOne = "is not a report; `accrun --report FILE` writes one";
        try {
            Run run = new Gson().fromJson(new String(Files.readAllBytes(file), StandardCharsets.UTF_8), Run.class);
            if (run == null || run.format() < 1 || run.regions() == null) {
                throw Failure.program(position, notOne);
            }
            return run;
        } catch (IOException e) {
            throw Failure.program(position, "cannot be read: " + AtomicFile.reason(e));
        } catch (JsonParseException e) {
            throw Failure.program(position, notOne);
        }
    }
}
