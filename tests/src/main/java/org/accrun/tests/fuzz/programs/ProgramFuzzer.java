package org.accrun.tests.fuzz.programs;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;
import org.accrun.launcher.HelpOption;
import org.accrun.tests.fuzz.Run;
import org.accrun.tests.fuzz.Shrinker;
import org.accrun.tests.fuzz.Trial;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** What {@code scripts/fuzz-programs} runs. */
@Command(
        name = "scripts/fuzz-programs",
        showDefaultValues = true,
        description = "Runs random programs on devices against a model of their data, and shrinks those that fail.")
public final class ProgramFuzzer implements Callable<Integer> {
    @Option(names = "--programs", paramLabel = "N", description = "How many to run.")
    private int programs = 250;

    @Option(
            names = "--without",
            split = ",",
            paramLabel = "STEP",
            description = "Leave out these kinds of step, which changes what a seed means: ${COMPLETION-CANDIDATES}.")
    private Set<Kind> excluded = Set.of();

    @Option(names = "--per-file", paramLabel = "N", description = "How many programs share a source file.")
    private int perFile = 500;

    @Option(names = "--option", paramLabel = "OPTION", description = "An option for accrun, as in --option=--check.")
    private List<String> options = List.of();

    @Option(names = "--native", description = "Build them with `accrun c++`.")
    private boolean linked;

    @Option(names = "--shrink", paramLabel = "N", description = "How many failures to shrink.")
    private int shrinks = 1;

    @Option(names = "--output", paramLabel = "DIR", description = "Where failing programs go.")
    private Path folder = Path.of("target/fuzz-programs");

    @Option(
            names = "--keep",
            description = "Keep each file's source, bitcode and expected output there too, for scripts/fuzz-replay.")
    private boolean keep;

    @Mixin
    Trial trial = new Trial();

    @Mixin
    HelpOption help = new HelpOption();

    private int failures;

    /** For the command line's parser. */
    public ProgramFuzzer() {}

    public static void main(String[] arguments) {
        System.exit(run(arguments));
    }

    static int run(String... arguments) {
        return new CommandLine(new ProgramFuzzer())
                .setOverwrittenOptionsAllowed(true)
                .setCaseInsensitiveEnumValuesAllowed(true)
                .execute(arguments);
    }

    @Override
    public Integer call() throws IOException, InterruptedException {
        if (perFile < 1) {
            System.err.println("scripts/fuzz-programs: --per-file takes a positive number");
            return 2;
        }
        Files.createDirectories(folder);
        for (List<Long> seeds : trial.batches(programs, perFile)) {
            check(seeds.stream().map(each -> Program.of(each, excluded)).toList());
        }
        System.out.printf("%d programs, %d failures%n", trial.seeds(programs).size(), failures);
        return failures == 0 ? 0 : 1;
    }

    private void check(List<Program> batch) throws IOException, InterruptedException {
        int earlierFailures = failures;
        ProgramFile file =
                new ProgramFile(folder.resolve("from-" + batch.getFirst().seed()), batch);
        Run compilation = file.compile(trial.accrun(), linked);
        if (!compilation.succeeded()) {
            failures++;
            System.out.print("FAILED to compile " + file.source() + "\n"
                    + compilation.errors().indent(4));
            return;
        }
        for (String device : trial.devices()) {
            for (ProgramFile.Fault fault : file.check(trial.accrun(), device, options)) {
                record(batch.get(fault.index()), device, fault.details());
            }
        }
        // A failure may need what the programs before it left in the runtime.
        if (!keep && failures == earlierFailures) {
            file.delete();
        }
    }

    private void record(Program failure, String device, String details) throws IOException, InterruptedException {
        Path stem = folder.resolve("seed-" + failure.seed() + "-" + device);
        System.out.print("FAILED " + new ProgramFile(stem, List.of(failure)).source() + "\n" + details.indent(4));
        if (failures++ < shrinks) {
            Program shrunk = Shrinker.shrink(failure, variants -> failing(variants, device));
            System.out.println("    shrunk to " + new ProgramFile(Path.of(stem + "-shrunk"), List.of(shrunk)).source());
        }
    }

    private Set<Integer> failing(List<Program> variants, String device) throws IOException, InterruptedException {
        ProgramFile file = new ProgramFile(
                folder.resolve("shrinking-" + variants.getFirst().seed()), variants);
        List<ProgramFile.Fault> faults = file.compile(trial.accrun(), linked).succeeded()
                ? file.check(trial.accrun(), device, options)
                : List.of();
        file.delete();
        return faults.stream().map(ProgramFile.Fault::index).collect(Collectors.toSet());
    }
}
