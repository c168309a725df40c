package org.accrun.tools.explore;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.accrun.compiler.diagnostic.Failure;
import org.accrun.compiler.diagnostic.Position;
import org.accrun.compiler.schedule.Band;
import org.accrun.compiler.schedule.Preference;
import org.accrun.compiler.schedule.Schedule;
import org.accrun.frontend.files.AtomicFile;
import org.accrun.frontend.files.CacheDirectory;
import org.accrun.runtime.device.DeviceInfo;
import org.accrun.runtime.launch.SavedSchedule;
import org.accrun.tools.replay.Capture;
import org.accrun.tools.replay.OpenDevices;
import org.accrun.tools.replay.Trial;
import org.accrun.tools.source.Figures;
import org.accrun.tools.source.Sources;
import org.accrun.tools.source.Table;

/** The replays of one captured launch. A replay's device, loop and settings are where the next sweep starts from. */
final class Bench {
    private static final int BAR = 36;

    private final Capture capture;
    private final OpenDevices devices;
    private final Console console;
    private final Runnable proceed;
    private final List<Trial> trials = new ArrayList<>();
    private final List<Trial> replays = new ArrayList<>();
    private String device;
    private Position nest;
    private Preference preference = Preference.NONE;

    /** {@code proceed} throws when the user has asked to stop. */
    Bench(Capture capture, OpenDevices devices, Console console, Runnable proceed) {
        this.capture = capture;
        this.devices = devices;
        this.console = console;
        this.proceed = proceed;
        this.device = capture.device().kind().word() + ":" + capture.device().index();
        this.nest = capture.nests().getFirst();
    }

    void replay(List<String> words) {
        String on = device;
        Position loop = nest;
        Preference wanted = Preference.NONE;
        for (String word : words) {
            if (word.startsWith("loop=")) {
                loop = capture.nests().stream()
                        .filter(at -> word.equals("loop=" + at.line()))
                        .findFirst()
                        .orElseThrow(() -> Session.wrong("the launch has loops at lines "
                                + capture.nests().stream()
                                        .map(at -> String.valueOf(at.line()))
                                        .collect(Collectors.joining(", "))));
            } else if (word.contains("=")) {
                wanted = wanted.with(word);
            } else {
                on = word;
            }
        }
        if (replays.isEmpty() && !words.isEmpty()) {
            replays.add(trial(device, nest, Preference.NONE, ""));
        }
        replays.add(trial(on, loop, wanted, ""));
        device = on;
        nest = loop;
        preference = wanted;
        Table table = new Table(5, "device", "loop", "settings", "schedule", "results", "time", "speed");
        replays.forEach(trial -> table.add(
                trial.deviceName(),
                String.valueOf(trial.nest().line()),
                trial.settings(),
                trial.schedule().describe(),
                trial.agreement().toString(),
                Figures.time(trial.seconds()),
                Figures.rounded(replays.getFirst().seconds() / trial.seconds()) + "x"));
        console.print(table.text());
    }

    void sweep(List<String> words) {
        if (words.isEmpty()
                || !List.of("vector", "tile", "collapse", "order", "device").contains(words.getFirst())) {
            throw Session.wrong("sweep takes vector, tile, collapse, order or device, and then values if you like");
        }
        String name = words.getFirst();
        Map<String, Supplier<Trial>> work = new LinkedHashMap<>();
        for (String value : words.size() > 1 ? words.subList(1, words.size()) : usualValues(name)) {
            Preference wanted = name.equals("device") ? Preference.NONE : preference.with(name + "=" + value);
            work.put(
                    name + "=" + value,
                    () -> trial(name.equals("device") ? value : device, nest, wanted, count(work, name + "=" + value)));
        }
        chart(work);
    }

    void tune(List<String> words) {
        Trial usual = usual(words.isEmpty() ? device : words.getFirst());
        device = words.isEmpty() ? device : words.getFirst();
        List<String> settings = new ArrayList<>();
        IntStream.rangeClosed(2, usual.rivals()).forEach(rival -> settings.add("rival=" + rival));
        List<String> orders = usualValues("order");
        orders.stream().filter(_ -> orders.size() > 1).forEach(order -> settings.add("order=" + order));
        if (!(usual.schedule() instanceof Schedule.Cores)) {
            Stream.of(64, 128, 512).forEach(vector -> settings.add("vector=" + vector));
        } else if (orders.size() > 1) {
            settings.add("tile=" + usualValues("tile").getFirst());
        }
        Map<String, Supplier<Trial>> work = new LinkedHashMap<>();
        work.put(usual.settings(), () -> usual);
        settings.forEach(setting ->
                work.put(setting, () -> trial(device, nest, Preference.parse(setting), count(work, setting))));
        chart(work);
        Trial best = best();
        console.print("The fastest is " + best.settings() + " ("
                + best.schedule().describe() + "), at " + Figures.rounded(usual.seconds() / best.seconds())
                + "x the speed of accrun's choice. `patch` shows it as a directive, and `save` keeps it.");
    }

    private List<String> usualValues(String setting) {
        if (setting.equals("device")) {
            return devices.present();
        }
        Trial usual = usual(device);
        List<String> loops = Preference.names(Band.find(usual.parallelism()));
        return switch (setting) {
            case "vector" -> List.of("32", "64", "128", "256", "512");
            case "collapse" ->
                IntStream.rangeClosed(1, Math.max(1, loops.size()))
                        .mapToObj(String::valueOf)
                        .toList();
            case "tile" ->
                usual.schedule() instanceof Schedule.Cores
                        ? List.of(Schedule.Cores.TILE + "x" + Schedule.Cores.TILE)
                        : loops.size() < 2
                                ? List.of("128", "256", "512", "1024")
                                : List.of("8x8", "16x16", "32x8", "32x32", "128x2", "128x8");
            // Which loop is innermost matters far more than how the others lie.
            default ->
                loops.reversed().stream()
                        .map(inner -> Stream.concat(
                                        loops.stream().filter(loop -> !loop.equals(inner)), Stream.of(inner))
                                .collect(Collectors.joining(",")))
                        .toList();
        };
    }

    private Trial usual(String on) {
        DeviceInfo info = devices.describe(on);
        return trials.stream()
                .filter(trial -> isFor(trial, info) && trial.preference().equals(Preference.NONE))
                .findFirst()
                .orElseGet(() -> trial(on, nest, Preference.NONE, ""));
    }

    private boolean isFor(Trial trial, DeviceInfo info) {
        return trial.device().kind() == info.kind()
                && trial.device().index() == info.index()
                && trial.nest().equals(nest);
    }

    private static String count(Map<String, ?> work, String label) {
        return "[" + (List.copyOf(work.keySet()).indexOf(label) + 1) + "/" + work.size() + "] ";
    }

    private Trial trial(String on, Position loop, Preference wanted, String count) {
        proceed.run();
        console.progress(count + "replaying on " + on + " " + wanted);
        trials.add(Trial.of(capture, devices.open(on), loop, wanted, proceed));
        return trials.getLast();
    }

    /** What was measured before a Ctrl-C is still shown. */
    private void chart(Map<String, Supplier<Trial>> work) {
        Map<String, Trial> done = new LinkedHashMap<>();
        Map<String, String> refused = new LinkedHashMap<>();
        try {
            work.forEach((label, trial) -> {
                try {
                    done.put(label, trial.get());
                } catch (Failure failure) {
                    refused.put(label, failure.diagnostics().getFirst().message());
                }
            });
        } finally {
            double longest =
                    done.values().stream().mapToDouble(Trial::seconds).max().orElse(0);
            Table table = new Table(3, "setting", "", "results", "time");
            done.forEach((label, trial) -> table.add(
                    label,
                    "#".repeat((int) Math.max(1, Math.round(BAR * trial.seconds() / longest))),
                    trial.agreement().toString(),
                    Figures.time(trial.seconds())));
            console.print((done.isEmpty() ? "" : table.text())
                    + refused.entrySet().stream()
                            .map(e -> e.getKey() + ": " + e.getValue() + "\n")
                            .collect(Collectors.joining()));
        }
    }

    private Trial best() {
        DeviceInfo info = devices.describe(device);
        return trials.stream()
                .filter(trial -> isFor(trial, info) && trial.agreement().isRight())
                .min(Comparator.comparingDouble(Trial::seconds))
                .orElseThrow(() -> Session.wrong(
                        "no replay of this loop on this device has had the right results; `replay` or `tune` first"));
    }

    void patch(Sources sources, Optional<String> file) {
        Trial best = best();
        byte[] patch = DirectivePatch.of(sources, capture.position(), best);
        if (patch.length == 0) {
            console.print("No clause says more about " + best.settings()
                    + " than the directive does; `save` keeps it for accrun.");
        } else if (file.isEmpty()) {
            console.print(
                    new String(patch, StandardCharsets.UTF_8)
                            + "Other compilers follow these clauses. accrun takes them as hints: `save` has it use this schedule.");
        } else {
            if (Files.exists(Path.of(file.get()))) {
                throw Failure.machine("cannot write " + file.get() + ": it exists already");
            }
            write(Path.of(file.get()), patch);
            console.print("Wrote " + file.get() + "; apply it with `patch -p0 --binary < " + file.get() + "`.");
        }
    }

    void save() {
        Trial best = best();
        write(savedFile(best), best.preference().toString().getBytes(StandardCharsets.UTF_8));
        console.print("Later runs on " + best.deviceName() + " use " + best.settings() + " for the loop at "
                + Figures.place(best.nest()) + ", until it is edited or moved.");
    }

    void forget() {
        Trial usual = usual(device);
        try {
            console.print((Files.deleteIfExists(savedFile(usual)) ? "Forgot the schedule" : "No schedule is saved")
                    + " for " + Figures.place(nest) + " on " + usual.deviceName() + ".");
        } catch (IOException e) {
            throw Failure.machine("cannot delete " + e.getMessage());
        }
    }

    private static Path savedFile(Trial trial) {
        return SavedSchedule.file(
                CacheDirectory.path().resolve("schedules"),
                trial.device(),
                trial.parallelism().nest());
    }

    private static void write(Path file, byte[] bytes) {
        try {
            Files.createDirectories(file.toAbsolutePath().getParent());
            AtomicFile.write(file, bytes);
        } catch (IOException e) {
            throw Failure.machine("cannot write " + file + ": " + AtomicFile.reason(e));
        }
    }
}
