package org.accrun.tools.explore;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.accrun.compiler.diagnostic.Failure;
import org.accrun.compiler.diagnostic.Position;
import org.accrun.compiler.ir.Region;
import org.accrun.frontend.CompileOptions;
import org.accrun.frontend.Frontend;
import org.accrun.frontend.Probes;
import org.accrun.frontend.ProgramFile;
import org.accrun.runtime.data.Sizes;
import org.accrun.runtime.device.DeviceKind;
import org.accrun.tools.advice.Ranking;
import org.accrun.tools.explain.Explanation;
import org.accrun.tools.explain.Selection;
import org.accrun.tools.profile.Profile;
import org.accrun.tools.profile.Profiler;
import org.accrun.tools.replay.Capture;
import org.accrun.tools.replay.Capturer;
import org.accrun.tools.replay.OpenDevices;
import org.accrun.tools.source.Figures;
import org.accrun.tools.source.Listing;
import org.accrun.tools.source.NamedPlace;
import org.accrun.tools.source.Remark;
import org.accrun.tools.source.Sources;
import org.accrun.tools.source.Statement;
import org.accrun.tools.view.ProfileRemarks;
import org.accrun.tools.view.ProfileTables;
import org.jspecify.annotations.Nullable;

/** One sitting at the prompt: the program as it now is, its last profile, and the launch that was captured. */
public final class Session implements AutoCloseable {
    private static final List<String> DEVICES = List.of("cuda", "tornado", "opencl", "multicore");

    private final List<Path> files;
    private final Frontend frontend;
    private final Runner runner;
    private final Console console;
    private final OpenDevices devices = new OpenDevices();
    private String device;
    private @Nullable ProgramFile program;
    private @Nullable Profile profile;
    private @Nullable Bench bench;
    private volatile boolean interrupted;
    private boolean over;

    public Session(List<Path> files, CompileOptions options, String device, Runner runner, Console console) {
        this.files = files;
        this.frontend = new Frontend(options, _ -> {});
        this.frontend.insert(Probes.LOOPS);
        this.device = device;
        this.runner = runner;
        this.console = console;
    }

    /** Compiles the program if it has changed, and forgets what was known of the old one. */
    public ProgramFile load() {
        long start = System.nanoTime();
        Path path = frontend.compileCached(files);
        if (program == null || !program.path().equals(path)) {
            if (program != null) {
                console.print("The source has changed: reloaded in " + Figures.time((System.nanoTime() - start) / 1e9)
                        + "." + (bench == null ? "" : " The captured launch is dropped."));
            }
            program = ProgramFile.read(path);
            profile = null;
            bench = null;
        }
        return program;
    }

    /** Carries out a line. What is wrong with it is thrown as a {@link Failure}. */
    public void execute(String line) {
        List<String> words = List.of(line.replaceFirst("#.*", "").strip().split("\\s+", 0));
        if (words.getFirst().isEmpty()) {
            return;
        }
        Command command = Command.named(words.getFirst())
                .orElseThrow(() -> wrong("there is no command '" + words.getFirst() + "'; `help` lists them"));
        List<String> arguments = words.subList(1, words.size());
        command.check(arguments);
        interrupted = false;
        try {
            if (command != Command.HELP && command != Command.QUIT) {
                load();
            }
            execute(command, arguments);
        } catch (CancellationException _) {
            console.print("Stopped.");
        } finally {
            console.progress("");
        }
    }

    private void execute(Command command, List<String> arguments) {
        Optional<String> first = arguments.stream().findFirst();
        switch (command) {
            case RUN -> run(first.orElse(device));
            case REGIONS ->
                console.print(
                        profile().regions().isEmpty()
                                ? "The run reached no region."
                                : ProfileTables.regions(profile()).text());
            case PROFILE ->
                console.print(ProfileTables.text(profile())
                        + Ranking.of(profile()).worthwhile().stream()
                                .map(advice -> "\n" + advice.diagnostic())
                                .collect(Collectors.joining()));
            case SHOW -> show(first);
            case CAPTURE ->
                capture(
                        first.map(this::region).orElseGet(this::dearest),
                        arguments.size() > 1 ? number(arguments.get(1)) : 1);
            case REPLAY -> bench().replay(arguments);
            case SWEEP -> bench().sweep(arguments);
            case TUNE -> bench().tune(arguments);
            case PATCH -> bench().patch(sources(), first);
            case SAVE -> bench().save();
            case FORGET -> bench().forget();
            case HELP -> console.print(Command.help());
            case QUIT -> over = true;
        }
    }

    public boolean isOver() {
        return over;
    }

    /** Stops the command that is under way. Any thread may call it. */
    public void interrupt() {
        interrupted = true;
        runner.interrupt();
    }

    /** The words that may follow these. */
    public List<String> completions(List<String> before) {
        if (before.isEmpty()) {
            return Stream.of(Command.values()).map(Command::word).toList();
        }
        boolean first = before.size() == 1;
        return switch (Command.named(before.getFirst()).orElse(Command.HELP)) {
            case RUN, TUNE -> first ? DEVICES : List.of();
            case SHOW, CAPTURE ->
                first && program != null
                        ? program.program().regions().stream()
                                .map(region -> String.valueOf(region.position().line()))
                                .distinct()
                                .toList()
                        : List.of();
            case REPLAY ->
                Stream.concat(DEVICES.stream(), Stream.of("vector=", "tile=", "collapse=", "order=", "rival=", "loop="))
                        .toList();
            case SWEEP ->
                first
                        ? List.of("vector", "tile", "collapse", "order", "device")
                        : before.get(1).equals("device") ? DEVICES : List.of();
            default -> List.of();
        };
    }

    private void run(String on) {
        devices.describe(on);
        device = on;
        profile = null;
        long start = System.nanoTime();
        int status = start((runtime, _) -> runtime.observe(run -> new Profiler(
                sources(),
                run.report(),
                (System.nanoTime() - start) / 1e9,
                Profiler.Detail.SUMMARY,
                result -> profile = result)));
        console.print((interrupted ? "Stopped" : "The program ended with status " + status)
                + (profile == null ? "." : " after " + Figures.time(profile.running()) + "."));
    }

    private int start(Attachment attachment) {
        // Two sets of a device's memory might not fit.
        devices.close();
        return runner.run(device, (runtime, file) -> {
            attachment.attach(runtime, file);
            if (LastingMpi.isAmong(file.libraries())) {
                runtime.observe(_ -> new LastingMpi(file.libraries()));
            }
        });
    }

    private void show(Optional<String> part) {
        Optional<Position> region =
                part.filter(word -> word.matches("(.*:)?\\d+")).map(this::region);
        Sources sources = sources();
        String name = devices.describe(device).kind() == DeviceKind.HOST ? "multicore" : device;
        List<Remark> remarks = new ArrayList<>(
                profile == null
                        ? List.of()
                        : ProfileRemarks.of(profile, Ranking.of(profile).worthwhile()));
        // What a run has found out takes the place of what can be supposed.
        Set<Remark.Kind> supposed = EnumSet.of(Remark.Kind.INFERRED, Remark.Kind.STOPS);
        Set<String> known =
                remarks.stream().map(remark -> Figures.place(remark.position())).collect(Collectors.toSet());
        new Explanation(load().program(), sources, devices.open(name).device().target(), Map.of())
                .remarks().stream()
                        .filter(remark ->
                                supposed.contains(remark.kind()) || !known.contains(Figures.place(remark.position())))
                        .forEach(remarks::add);
        Optional<String> shown = region.map(Figures::place).or(() -> part);
        console.print(
                Listing.of(sources, shown.isEmpty() ? remarks : Selection.of(remarks, List.of(shown.get()), sources)));
    }

    private void capture(Position region, long launch) {
        if (devices.describe(device).kind() == DeviceKind.HOST) {
            throw wrong("the host launches no kernels; `run multicore` first");
        }
        AtomicReference<Capturer> capturer = new AtomicReference<>();
        start((runtime, file) ->
                runtime.observe(run -> capturer.updateAndGet(_ -> new Capturer(run, file.program(), region, launch))));
        proceed();
        Capturer used = capturer.get();
        Capture capture = Optional.ofNullable(used)
                .flatMap(Capturer::captured)
                .orElseThrow(() -> wrong("nothing was captured: the program ended after "
                        + (used == null ? 0 : used.launches()) + " launches of this region on a device"));
        if (capture.nests().isEmpty()) {
            throw wrong("that launch started no kernel; capture a later one");
        }
        bench = new Bench(capture, devices, console, this::proceed);
        console.print("Captured launch " + launch + " of " + Figures.place(region) + " with "
                + Sizes.inWords(capture.bytes()) + " of data. Settings are for the loop at line "
                + capture.nests().getFirst().line()
                + (capture.nests().size() == 1
                        ? "."
                        : capture.nests().stream()
                                .skip(1)
                                .map(nest -> "loop=" + nest.line())
                                .collect(Collectors.joining(" or ", ", unless you add ", "."))));
    }

    private void proceed() {
        if (interrupted) {
            throw new CancellationException();
        }
    }

    /** The region that holds a line, which may have its file before it. */
    private Position region(String place) {
        String file = place.substring(0, Math.max(0, place.lastIndexOf(':')));
        long line = number(place.substring(place.lastIndexOf(':') + 1));
        Sources sources = sources();
        List<Position> all = load().program().regions().stream()
                .map(Region::position)
                .distinct()
                .toList();
        List<Position> found = all.stream()
                .filter(at -> (file.isEmpty() || new NamedPlace(file, 0).isIn(at.file()))
                        && at.line() <= line
                        && line
                                <= sources.file(at.file())
                                        .directiveAt(at.line())
                                        .map(Statement::end)
                                        .orElse(at.line()))
                .toList();
        if (found.size() != 1) {
            throw wrong((found.isEmpty() ? "no region holds line " : "several regions hold line ")
                    + place
                    + (all.isEmpty() ? "" : "; name one of ")
                    + (found.isEmpty() ? all : found)
                            .stream().map(Figures::place).collect(Collectors.joining(", ")));
        }
        return found.getFirst();
    }

    private Position dearest() {
        List<Region> all = load().program().regions();
        if (all.size() == 1) {
            return all.getFirst().position();
        }
        return region(Figures.place(profile().regions().stream()
                .findFirst()
                .orElseThrow(() -> wrong("the run reached no region"))
                .position));
    }

    private static long number(String text) {
        if (!text.matches("[1-9]\\d{0,17}")) {
            throw wrong("'" + text + "' is not a number from 1 up");
        }
        return Long.parseLong(text);
    }

    private Sources sources() {
        return new Sources(Objects.requireNonNull(program), files);
    }

    private Profile profile() {
        return Optional.ofNullable(profile)
                .orElseThrow(() -> wrong("there is no profile yet; `run` the program first"));
    }

    private Bench bench() {
        return Optional.ofNullable(bench).orElseThrow(() -> wrong("no launch is captured; `capture` one first"));
    }

    static Failure wrong(String message) {
        return Failure.program(Position.UNKNOWN, message);
    }

    @Override
    public void close() {
        devices.close();
    }
}
