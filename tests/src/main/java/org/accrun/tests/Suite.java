package org.accrun.tests;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;

/** Runs test programs on a pool of workers. */
final class Suite implements AutoCloseable {
    /** How a test ended. */
    enum Verdict {
        PASSED,
        FAILED,
        SKIPPED
    }

    record Result(Verdict verdict, String details) {}

    private static final Duration LIMIT = Duration.ofMinutes(3);

    private final Path home;
    private final @Nullable Path bitcode;
    private final WorkerPool pool;
    private final NativePrograms natives;
    private final Map<String, String> environment;

    /**
     * @param home where accrun is installed
     * @param root the folder of the programs
     * @param bitcode where {@link #precompile} writes and runs read, or null to run from source
     */
    Suite(Path home, Path root, @Nullable Path bitcode, int jobs, TestHost host) {
        this.natives = new NativePrograms(home, LIMIT);
        this.environment =
                host == TestHost.BYTECODE ? Map.of("ACCRUN_JAVA_OPTIONS", "-Daccrun.hostThreshold=0") : Map.of();
        this.home = home;
        this.bitcode = bitcode;
        pool = new WorkerPool(jobs, () -> new WorkerProcess(home, root, environment, LIMIT));
    }

    /** Starts the tests of these programs on one device, and gives them by name. */
    Map<String, Future<Result>> runAll(List<TestProgram> programs, TestDevice device) throws IOException {
        Map<String, Future<Result>> tests = new LinkedHashMap<>();
        for (TestProgram program : programs) {
            if (program.isFor(device)) {
                tests.put(program.sources().getFirst() + " on " + device, run(program, device));
            }
        }
        return tests;
    }

    private Future<Result> run(TestProgram program, TestDevice device) {
        return pool.submit(worker -> {
            try {
                return test(worker, program, device);
            } catch (IOException e) {
                return new Result(Verdict.FAILED, e.toString());
            }
        });
    }

    /** Keeps the compiler's messages too, since a test may expect them. */
    Future<Result> precompile(TestProgram program, TestHost host) {
        return pool.submit(worker -> {
            TestDevice device = TestDevice.HOST.from(host);
            Path file = stored(program, device, "");
            Files.createDirectories(file.getParent());
            Files.deleteIfExists(file);
            List<String> command = new ArrayList<>(List.of("compile", "-o", file.toString()));
            program.words("options", device).stream()
                    .filter(word -> !isRunOption(word))
                    .forEach(command::add);
            command.addAll(program.sources());
            Outcome outcome = host == TestHost.NATIVE
                    ? natives.build(worker, program, file)
                    : worker.run(command, Optional.empty());
            Files.writeString(stored(program, device, ".messages"), outcome.errors());
            boolean asExpected =
                    outcome.status() == 0 || !program.words("error", device).isEmpty() || isSkipped(program, device);
            return new Result(asExpected ? Verdict.PASSED : Verdict.FAILED, outcome.errors());
        });
    }

    @Override
    public void close() {
        pool.close();
    }

    private Result test(WorkerProcess worker, TestProgram program, TestDevice device)
            throws IOException, InterruptedException {
        Optional<String> skip = reasonToSkip(program, device);
        if (skip.isPresent()) {
            return new Result(Verdict.SKIPPED, skip.get());
        }
        Path report = Files.createTempFile("accrun-test", ".json");
        try {
            Outcome outcome = device.host() == TestHost.NATIVE
                    ? runNatively(worker, program, device, report)
                    : execute(worker, program, command(program, device, report), program.environment(device));
            if (bitcode != null) {
                outcome = new Outcome(
                        outcome.status(),
                        outcome.output(),
                        Files.readString(stored(program, device, ".messages")) + outcome.errors());
            }
            List<String> problems = Expectations.check(program, device, outcome, Files.readString(report));
            if (problems.isEmpty()) {
                return new Result(Verdict.PASSED, "");
            }
            // After a kernel's fault, NVIDIA's driver refuses all further work from that process.
            if (device.host() != TestHost.NATIVE) {
                worker.close();
            }
            return new Result(Verdict.FAILED, String.join("\n", problems) + "\n" + outcome.errors());
        } finally {
            Files.delete(report);
        }
    }

    private Outcome runNatively(WorkerProcess worker, TestProgram program, TestDevice device, Path report)
            throws IOException, InterruptedException {
        if (bitcode != null) {
            return natives.run(program, device, stored(program, device, ""), report);
        }
        Path executable = Files.createTempFile("accrun-test", "");
        try {
            Outcome built = natives.build(worker, program, executable);
            if (built.status() != 0) {
                // Only a run writes a report.
                Files.writeString(report, "{regions: []}");
                return built;
            }
            Outcome run = natives.run(program, device, executable, report);
            return new Outcome(run.status(), run.output(), built.errors() + run.errors());
        } finally {
            Files.delete(executable);
        }
    }

    private static boolean isSkipped(TestProgram program, TestDevice device) throws IOException {
        return program.settings(device).stream()
                .anyMatch(setting -> setting.key().equals("skip"));
    }

    private Optional<String> reasonToSkip(TestProgram program, TestDevice device) throws IOException {
        if (isSkipped(program, device)) {
            return Optional.of("the program says so");
        }
        if (bitcode != null && !Files.exists(stored(program, device, ""))) {
            return Optional.of("it has no bitcode");
        }
        if (bitcode != null
                && device.host() != TestHost.NATIVE
                && program.words("options", device).contains("--check")) {
            return Optional.of("--check needs the sources to see the host's accesses");
        }
        return device.absence();
    }

    private List<String> command(TestProgram program, TestDevice device, Path report) throws IOException {
        List<String> command = new ArrayList<>(List.of("--device=" + device.option(), "--report=" + report));
        program.words("options", device).stream()
                .filter(word -> bitcode == null || isRunOption(word))
                .forEach(command::add);
        command.addAll(
                bitcode == null
                        ? program.sources()
                        : List.of(stored(program, device, "").toString()));
        command.add("--");
        command.addAll(program.words("args", device));
        return command;
    }

    private Outcome execute(
            WorkerProcess worker, TestProgram program, List<String> command, Map<String, String> variables)
            throws IOException, InterruptedException {
        if (!variables.isEmpty()) {
            Map<String, String> all = new HashMap<>(environment);
            all.putAll(variables);
            try (WorkerProcess own = new WorkerProcess(home, program.root(), all, LIMIT)) {
                return own.run(command, program.beside(".in"));
            }
        }
        return worker.run(command, program.beside(".in"));
    }

    private static boolean isRunOption(String word) {
        return word.startsWith("--");
    }

    private Path stored(TestProgram program, TestDevice device, String ending) {
        return Objects.requireNonNull(bitcode)
                .toAbsolutePath()
                .resolve(program.name() + (device.host() == TestHost.NATIVE ? ".native" : ".bc") + ending);
    }
}
