package org.accrun.tests;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.accrun.launcher.HelpOption;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** What {@code scripts/validate} runs. */
@Command(
        name = "scripts/validate",
        description = "Runs the tests of the OpenACC validation suite.",
        showDefaultValues = true)
public final class ValidateCommand implements Callable<Integer> {
    private static final double LEAST_SHARE = 0.98;
    private static final String ROW = "%-12s %18s %18s %18s %8s%n";

    /** One step of one test, which gives the cause of a failure. */
    private interface Step {
        Optional<String> apply(String test, WorkerProcess worker) throws IOException, InterruptedException;
    }

    @Parameters(
            arity = "0..1",
            paramLabel = "SUITE",
            description = "The suite's folder. Without it, nothing is compiled.")
    private @Nullable Path suite;

    @Option(names = "--device", split = ",", paramLabel = "KIND", description = "The devices to run on.")
    private List<String> devices = List.of("multicore", "opencl");

    @Option(names = "--only", paramLabel = "REGEX", description = "Only the tests whose file name has a match.")
    private Pattern only = Pattern.compile("");

    @Option(names = "--jobs", paramLabel = "N", description = "How many run at once.")
    private int jobs = Runtime.getRuntime().availableProcessors();

    @Option(names = "--timeout", paramLabel = "SECONDS", description = "How long one test may take.")
    private int timeout = 180;

    @Option(names = "--compile-only", description = "Run nothing.")
    private boolean compileOnly;

    @Mixin
    private Installation tested = new Installation();

    @Mixin
    HelpOption help = new HelpOption();

    private final StringBuilder table = new StringBuilder(ROW.formatted("", "C", "C++", "Fortran", "seconds"));

    public static void main(String[] arguments) {
        System.exit(new CommandLine(new ValidateCommand())
                .setOverwrittenOptionsAllowed(true)
                .execute(arguments));
    }

    @Override
    public Integer call() throws IOException, InterruptedException, ExecutionException {
        Path bitcode = Objects.requireNonNullElse(tested.bitcode, Path.of("target/validation"));
        Validation validation = new Validation(bitcode.toAbsolutePath());
        Path sources = suite == null ? bitcode : suite.resolve("Tests");
        if (!Files.isDirectory(sources)) {
            System.err.println("scripts/validate: there is no folder " + sources + "; give the suite's folder");
            return 2;
        }
        List<String> tests = suite == null ? validation.tests() : sourcesIn(sources);
        // A C++ test mostly has the kernels of its twin in C, which are in the cache by then.
        tests = tests.stream()
                .filter(only.asPredicate())
                .sorted(Comparator.comparing(test -> test.endsWith(".cpp")))
                .toList();
        boolean enough = !tests.isEmpty();
        if (suite != null) {
            validation.prepare();
            enough &= perform("compile", tests, sources, validation::compile);
        }
        for (String device : compileOnly ? List.<String>of() : devices) {
            enough &= perform(
                    device, tests, bitcode, (test, worker) -> validation.run(test, new TestDevice(device), worker));
        }
        System.out.print(table);
        return enough ? 0 : 1;
    }

    private static List<String> sourcesIn(Path folder) throws IOException {
        try (Stream<Path> files = Files.list(folder)) {
            return files.map(file -> file.getFileName().toString())
                    .filter(name -> name.endsWith(".c") || name.endsWith(".cpp") || name.endsWith(Validation.FORTRAN))
                    .sorted()
                    .toList();
        }
    }

    /** Prints each failure, adds a row to the table, and returns whether enough passed in each language. */
    private boolean perform(String title, List<String> tests, Path directory, Step step)
            throws InterruptedException, ExecutionException {
        long start = System.nanoTime();
        Set<String> passed = new HashSet<>();
        try (WorkerPool pool = new WorkerPool(
                jobs, () -> new WorkerProcess(tested.home, directory, Map.of(), Duration.ofSeconds(timeout)))) {
            Map<String, Future<Optional<String>>> failures = new LinkedHashMap<>();
            tests.forEach(test -> failures.put(test, pool.submit(worker -> attempt(step, test, worker))));
            for (String test : tests) {
                Objects.requireNonNull(failures.get(test))
                        .get()
                        .ifPresentOrElse(
                                cause -> System.out.println(title + " " + test + ": " + cause), () -> passed.add(test));
            }
        }
        Score c = Score.of(".c", passed, tests);
        Score cxx = Score.of(".cpp", passed, tests);
        Score fortran = Score.of(Validation.FORTRAN, passed, tests);
        table.append(ROW.formatted(
                title,
                c,
                cxx,
                fortran,
                Duration.ofNanos(System.nanoTime() - start).toSeconds()));
        return c.isEnough() && cxx.isEnough() && fortran.isEnough();
    }

    private static Optional<String> attempt(Step step, String test, WorkerProcess worker) throws InterruptedException {
        try {
            return step.apply(test, worker);
        } catch (IOException e) {
            return Optional.of(String.valueOf(e.getMessage()));
        }
    }

    private record Score(long passed, long all) {
        static Score of(String ending, Collection<String> passed, Collection<String> all) {
            Predicate<String> counts = test -> test.endsWith(ending);
            return new Score(
                    passed.stream().filter(counts).count(),
                    all.stream().filter(counts).count());
        }

        boolean isEnough() {
            return passed >= LEAST_SHARE * all;
        }

        @Override
        public String toString() {
            return all == 0 ? "-" : String.format(Locale.ROOT, "%d/%d %5.1f%%", passed, all, 100.0 * passed / all);
        }
    }
}
