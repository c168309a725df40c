package org.accrun.tests.fuzz;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;
import org.accrun.launcher.HelpOption;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** What {@code scripts/fuzz} runs. */
@Command(
        name = "scripts/fuzz",
        showDefaultValues = true,
        description = "Runs random regions on devices against the host, and shrinks those that fail.")
public final class Fuzzer implements Callable<Integer> {
    @Option(names = "--regions", paramLabel = "N", description = "How many to run.")
    private int regions = 200;

    @Option(names = "--per-program", paramLabel = "N", description = "How many regions share a program.")
    private int perProgram = 50;

    @Option(names = "--shrink", paramLabel = "N", description = "How many failures to shrink.")
    private int shrinks = 3;

    @Option(names = "--output", paramLabel = "DIR", description = "Where failing programs go.")
    private Path folder = Path.of("target/fuzz");

    @Option(
            names = "--keep",
            description = "Keep each program's bitcode and expected output there too, for scripts/fuzz-replay.")
    private boolean keep;

    @Mixin
    Trial trial = new Trial();

    @Mixin
    HelpOption help = new HelpOption();

    private int failures;
    private Batch.Loops loops = new Batch.Loops(0, 0);

    /** For the command line's parser. */
    public Fuzzer() {}

    public static void main(String[] arguments) {
        System.exit(run(arguments));
    }

    static int run(String... arguments) {
        return new CommandLine(new Fuzzer()).setOverwrittenOptionsAllowed(true).execute(arguments);
    }

    @Override
    public Integer call() throws IOException, InterruptedException {
        if (perProgram < 1) {
            System.err.println("scripts/fuzz: --per-program takes a positive number");
            return 2;
        }
        Files.createDirectories(folder);
        for (List<Long> seeds : trial.batches(regions, perProgram)) {
            check(seeds.stream().map(Case::of).toList());
        }
        System.out.printf(
                "%d regions, %d failures; %d of %d loops ran in parallel%n",
                trial.seeds(regions).size(), failures, loops.parallel(), loops.all());
        return failures == 0 ? 0 : 1;
    }

    private void check(List<Case> cases) throws IOException, InterruptedException {
        if (cases.isEmpty()) {
            return;
        }
        Batch batch = new Batch(
                trial.accrun(), folder.resolve("from-" + cases.getFirst().seed()), cases);
        Optional<String> errors = batch.prepare();
        if (errors.isPresent()) {
            OptionalInt culprit = cases.size() == 1 ? OptionalInt.of(0) : batch.stoppedAt();
            batch.delete();
            if (culprit.isPresent()) {
                List<Case> rest = new ArrayList<>(cases);
                record(rest.remove(culprit.getAsInt()), "host", errors.get());
                check(rest);
            } else {
                check(cases.subList(0, cases.size() / 2));
                check(cases.subList(cases.size() / 2, cases.size()));
            }
            return;
        }
        for (String device : trial.devices()) {
            for (int first = 0; first < cases.size(); ) {
                List<Batch.Fault> faults = batch.check(device, first);
                for (Batch.Fault fault : faults) {
                    record(cases.get(fault.index()), device, fault.details());
                }
                first = faults.stream()
                        .filter(Batch.Fault::stopped)
                        .mapToInt(fault -> fault.index() + 1)
                        .findFirst()
                        .orElse(cases.size());
            }
        }
        loops = loops.plus(batch.loops());
        if (!keep) {
            batch.delete();
        }
    }

    private void record(Case failure, String device, String details) throws IOException, InterruptedException {
        Path file = folder.resolve("seed-" + failure.seed() + "-" + device + ".c");
        System.out.print("FAILED " + file + "\n" + details.indent(4));
        Case shown = failures++ < shrinks && !device.equals("host")
                ? Shrinker.shrink(failure, variants -> failing(variants, device))
                : failure;
        Files.writeString(file, Case.program(List.of(shown)));
    }

    private Set<Integer> failing(List<Case> variants, String device) throws IOException, InterruptedException {
        Batch batch = new Batch(
                trial.accrun(),
                folder.resolve("shrinking-" + variants.getFirst().seed()),
                variants);
        List<Batch.Fault> faults = batch.prepare().isPresent() ? List.of() : batch.check(device, 0);
        batch.delete();
        return faults.stream().map(Batch.Fault::index).collect(Collectors.toSet());
    }
}
