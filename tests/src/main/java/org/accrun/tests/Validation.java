package org.accrun.tests;

import com.google.gson.Gson;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.accrun.frontend.ProgramFile;

/**
 * The compiled tests of the OpenACC validation suite, in one folder. A test is named by its source file. It has
 * {@code NAME.messages} there, and {@code NAME.bc} if it compiled.
 */
record Validation(Path folder) {
    static final String FORTRAN = ".F90";

    private static final String MESSAGES = ".messages";
    private static final Pattern FAILED_PARTS = Pattern.compile("(?m)^failed parts: (-?\\d+)$");
    private static final List<String> ON_HOST = List.of("host", "multicore");
    private static final Pattern HOST_CLAUSE = Pattern.compile("(?i)\\b(if *\\(|self\\b)");

    /** Every test includes {@code <complex.h>}. Without the streams that libc++ adds to it, it is a fifth as long. */
    private static final List<String> FLAGS =
            List.of("-DSEED=1", "-D_LIBCPP_REMOVE_TRANSITIVE_INCLUDES", "-D_LIBCPP_HAS_NO_LOCALIZATION");

    private record Report(List<RegionEntry> regions) {}

    private record RegionEntry(String file, int line, Map<String, Long> launches) {}

    /** Writes what {@link #compile} needs, and what a machine without the checkout's build needs to run the tests. */
    void prepare() throws IOException {
        Files.createDirectories(folder);
        for (String main : List.of("main.c", "main.cpp")) {
            try (InputStream text = Objects.requireNonNull(Validation.class.getResourceAsStream("validation_main.c"))) {
                Files.copy(text, folder.resolve(main), StandardCopyOption.REPLACE_EXISTING);
            }
        }
        Files.copy(WorkerProcess.ownClassPath(), folder.resolve("harness.jar"), StandardCopyOption.REPLACE_EXISTING);
    }

    List<String> tests() throws IOException {
        try (Stream<Path> files = Files.list(folder)) {
            return files.map(file -> file.getFileName().toString())
                    .filter(name -> name.endsWith(MESSAGES))
                    .map(name -> name.substring(0, name.length() - MESSAGES.length()))
                    .sorted()
                    .toList();
        }
    }

    /** The worker's directory holds the test's source. Returns why it did not compile. */
    Optional<String> compile(String test, WorkerProcess worker) throws IOException, InterruptedException {
        Files.deleteIfExists(bitcode(test));
        List<String> command =
                new ArrayList<>(List.of("compile", "-o", bitcode(test).toString(), "-I."));
        if (test.endsWith(FORTRAN)) {
            command.addAll(List.of("-DSEED=1", "-w", test));
        } else {
            command.addAll(FLAGS);
            command.add("-DTEST=\"" + test + "\"");
            command.add(
                    folder.resolve(test.endsWith(".c") ? "main.c" : "main.cpp").toString());
        }
        Files.writeString(messages(test), "error: the compiler did not finish");
        Files.writeString(messages(test), worker.run(command, Optional.empty()).errors());
        return compileFailure(test);
    }

    /** Returns why the test failed. */
    Optional<String> run(String test, TestDevice device, WorkerProcess worker)
            throws IOException, InterruptedException {
        Optional<String> uncompiled = compileFailure(test);
        if (uncompiled.isPresent()) {
            return uncompiled;
        }
        Path report = Files.createTempFile("accrun-test", ".json");
        try {
            List<String> command = List.of(
                    "--device=" + device.option(),
                    "--report=" + report,
                    bitcode(test).toString());
            Outcome outcome = worker.run(command, Optional.empty());
            if (outcome.status() != 0) {
                // A fault on a GPU spoils the context of the whole process.
                worker.close();
            }
            // A test in Fortran has only its status to tell which parts failed.
            Optional<String> failure = wrongResult(
                    test.endsWith(FORTRAN) && !outcome.errors().contains("error: ")
                            ? new Outcome(0, "failed parts: " + outcome.status(), "")
                            : outcome);
            return failure.isPresent() ? failure : fallback(test, device, Files.readString(report));
        } finally {
            Files.delete(report);
        }
    }

    private Optional<String> compileFailure(String test) throws IOException {
        return Files.exists(bitcode(test))
                ? Optional.empty()
                : Optional.of("does not compile: " + firstError(Files.readString(messages(test))));
    }

    static Optional<String> wrongResult(Outcome outcome) {
        Matcher line = FAILED_PARTS.matcher(outcome.output());
        if (outcome.status() != 0 || !line.find()) {
            return Optional.of("stopped with status " + outcome.status() + ": " + firstError(outcome.errors()));
        }
        int mask = Integer.parseInt(line.group(1));
        String parts = IntStream.range(0, Integer.SIZE)
                .filter(bit -> (mask >> bit & 1) != 0)
                .mapToObj(bit -> "T" + (bit + 1))
                .collect(Collectors.joining(" "));
        return mask == 0 ? Optional.empty() : Optional.of("wrong result in " + parts);
    }

    /** Only a region's own {@code if} or {@code self} clause may take it off the device, or the test's choice of a GPU. */
    private Optional<String> fallback(String test, TestDevice device, String report) {
        return new Gson()
                .fromJson(report, Report.class).regions().stream()
                        .filter(region -> region.launches().keySet().stream()
                                .anyMatch(kind -> !kind.equals(device.kind()) && ON_HOST.contains(kind)))
                        .filter(region -> ProgramFile.read(bitcode(test))
                                .sourceLine(region.file(), region.line())
                                .filter(HOST_CLAUSE.asPredicate())
                                .isEmpty())
                        .map(region -> "the region on line " + region.line() + " ran on " + region.launches())
                        .findFirst();
    }

    private static String firstError(String errors) {
        return errors.lines()
                .filter(line -> line.contains("error: "))
                .findFirst()
                .orElseGet(() -> errors.lines().findFirst().orElse("no message"));
    }

    private Path bitcode(String test) {
        return folder.resolve(test + ".bc");
    }

    private Path messages(String test) {
        return folder.resolve(test + MESSAGES);
    }
}
