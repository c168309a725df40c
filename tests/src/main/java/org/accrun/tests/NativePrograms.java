package org.accrun.tests;

import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.accrun.frontend.toolchain.Words;

/** Builds test programs with {@code accrun cc}, in a warm worker, and runs each as a process of its own. */
record NativePrograms(Path home, Duration limit) {
    /** The outcome is that of the first command that fails, or else has the messages of all. */
    Outcome build(WorkerProcess worker, TestProgram program, Path executable) throws IOException, InterruptedException {
        List<String> flags = new ArrayList<>(List.of("-fopenmp"));
        program.words("options", TestDevice.HOST.from(TestHost.NATIVE)).stream()
                .filter(word -> !word.startsWith("--") || word.equals("--check"))
                .forEach(flags::add);
        List<String> command = new ArrayList<>(List.of("cc", "-o", executable.toString()));
        command.addAll(program.sources());
        command.addAll(flags);
        Path modules = Files.createTempDirectory("accrun-modules");
        command.add("-J" + modules);
        try {
            return worker.run(command, Optional.empty());
        } finally {
            try (DirectoryStream<Path> written = Files.newDirectoryStream(modules)) {
                for (Path module : written) {
                    Files.delete(module);
                }
            }
            Files.delete(modules);
        }
    }

    Outcome run(TestProgram program, TestDevice device, Path executable, Path report)
            throws IOException, InterruptedException {
        List<String> options = new ArrayList<>(List.of("--device=" + device.option(), "--report=" + report));
        program.words("options", device).stream()
                .filter(word -> word.startsWith("--"))
                .forEach(options::add);
        List<String> command = new ArrayList<>(program.words("args", device));
        command.addFirst(executable.toString());
        Path output = Files.createTempFile("accrun-test", ".out");
        Path errors = Files.createTempFile("accrun-test", ".err");
        ProcessBuilder builder = new ProcessBuilder(command)
                .directory(program.root().toFile())
                .redirectInput(
                        program.beside(".in").orElse(Path.of("/dev/null")).toFile())
                .redirectOutput(output.toFile())
                .redirectError(errors.toFile());
        builder.environment().put("ACCRUN_HOME", home.toAbsolutePath().toString());
        builder.environment().put("ACCRUN_OPTIONS", Words.join(options));
        // These runs are too short for the optimising compiler to pay.
        builder.environment().putIfAbsent("ACCRUN_JAVA_OPTIONS", "-XX:TieredStopAtLevel=1");
        builder.environment().remove("ACCRUN_CLASS_PATH");
        builder.environment().putAll(program.environment(device));
        Process process = builder.start();
        try {
            if (!process.waitFor(limit)) {
                throw new IOException("no end after " + limit.toSeconds() + " seconds");
            }
            return new Outcome(process.exitValue(), WorkerProcess.text(output), WorkerProcess.text(errors));
        } finally {
            process.destroyForcibly();
            Files.delete(output);
            Files.delete(errors);
        }
    }
}
