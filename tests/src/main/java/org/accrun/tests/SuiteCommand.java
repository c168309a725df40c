package org.accrun.tests;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.stream.Collectors;
import org.accrun.launcher.HelpOption;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** What {@code scripts/test-programs} runs. */
@Command(name = "scripts/test-programs", description = "Runs the test programs on every device that is here.")
public final class SuiteCommand implements Callable<Integer> {
    @Parameters(paramLabel = "FILTER", description = "Only the programs whose name contains one of these.")
    private List<String> filters = new ArrayList<>();

    @Option(names = "--device", split = ",", paramLabel = "KIND", description = "Only these devices.")
    private List<String> devices = new ArrayList<>();

    @Option(
            names = "--host",
            paramLabel = "HOST",
            description = "How host code runs: sulong (the default), bytecode or native.")
    private TestHost host = TestHost.SULONG;

    @Option(names = "--jobs", paramLabel = "N", description = "How many run at once.")
    private int jobs = Math.min(8, Runtime.getRuntime().availableProcessors());

    @Option(names = "--programs", paramLabel = "DIR", description = "The folder of the programs.")
    private Path root = Path.of("tests/programs");

    @Option(
            names = "--precompile",
            paramLabel = "DIR",
            description = "Run nothing, but put into DIR what --bitcode needs.")
    private @Nullable Path precompile;

    @Mixin
    private Installation tested = new Installation();

    @Mixin
    HelpOption help = new HelpOption();

    public static void main(String[] arguments) {
        System.exit(new CommandLine(new SuiteCommand())
                .setOverwrittenOptionsAllowed(true)
                .setCaseInsensitiveEnumValuesAllowed(true)
                .execute(arguments));
    }

    @Override
    public Integer call() throws IOException, InterruptedException, ExecutionException {
        List<TestProgram> programs = TestProgram.under(root).stream()
                .filter(program -> filters.isEmpty()
                        || filters.stream().anyMatch(program.sources().getFirst()::contains))
                .toList();
        Map<String, Future<Suite.Result>> results = new LinkedHashMap<>();
        try (Suite suite = new Suite(tested.home, root, precompile == null ? tested.bitcode : precompile, jobs, host)) {
            if (precompile != null) {
                Files.createDirectories(precompile);
                Files.copy(
                        WorkerProcess.ownClassPath(),
                        precompile.resolve("harness.jar"),
                        StandardCopyOption.REPLACE_EXISTING);
                programs.forEach(program -> results.put(program.name(), suite.precompile(program, host)));
            } else {
                for (TestDevice device : devices.isEmpty()
                        ? TestDevice.all()
                        : devices.stream().map(TestDevice::new).toList()) {
                    results.putAll(suite.runAll(programs, device.from(host)));
                }
            }
            return summarise(results);
        }
    }

    private static int summarise(Map<String, Future<Suite.Result>> results)
            throws InterruptedException, ExecutionException {
        Map<Suite.Verdict, Integer> counts = new EnumMap<>(Suite.Verdict.class);
        for (Map.Entry<String, Future<Suite.Result>> test : results.entrySet()) {
            Suite.Result result = test.getValue().get();
            counts.merge(result.verdict(), 1, Integer::sum);
            if (result.verdict() == Suite.Verdict.FAILED) {
                System.out.print(
                        "FAILED " + test.getKey() + "\n" + result.details().indent(4));
            }
        }
        System.out.println(Arrays.stream(Suite.Verdict.values())
                .map(verdict ->
                        counts.getOrDefault(verdict, 0) + " " + verdict.name().toLowerCase(Locale.ROOT))
                .collect(Collectors.joining(", ")));
        return counts.containsKey(Suite.Verdict.PASSED) && !counts.containsKey(Suite.Verdict.FAILED) ? 0 : 1;
    }
}
