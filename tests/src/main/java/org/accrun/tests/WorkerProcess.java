package org.accrun.tests;

import com.google.gson.Gson;
import java.io.IOException;
import java.net.URISyntaxException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Runs commands in a {@link Worker}, and starts another when one has ended. */
final class WorkerProcess implements AutoCloseable {
    private final Duration limit;
    private final ProcessBuilder builder;
    private @Nullable Process process;

    /** A worker of the accrun that is installed in {@code home}. A command that passes the limit is ended. */
    WorkerProcess(Path home, Path directory, Map<String, String> environment, Duration limit) {
        this.limit = limit;
        builder = new ProcessBuilder(home.toAbsolutePath().resolve("lib/jvm").toString(), Worker.class.getName())
                .directory(directory.toFile())
                .redirectError(ProcessBuilder.Redirect.DISCARD);
        // Workers keep every core busy, so a cache that is made in the background would never be ready.
        builder.environment().putIfAbsent("ACCRUN_STARTUP_CACHE", "wait");
        builder.environment().putAll(environment);
        builder.environment().put("ACCRUN_CLASS_PATH", ownClassPath().toString());
    }

    static Path ownClassPath() {
        try {
            return Path.of(Worker.class
                    .getProtectionDomain()
                    .getCodeSource()
                    .getLocation()
                    .toURI());
        } catch (URISyntaxException e) {
            throw new IllegalStateException(e);
        }
    }

    Outcome run(List<String> arguments, Optional<Path> input) throws IOException, InterruptedException {
        Path output = Files.createTempFile("accrun-test", ".out");
        Path errors = Files.createTempFile("accrun-test", ".err");
        try {
            String in = input.map(path -> path.toAbsolutePath().toString()).orElse("/dev/null");
            int status = submit(new Worker.Job(arguments, in, output.toString(), errors.toString()));
            return new Outcome(status, text(output), text(errors));
        } finally {
            Files.delete(output);
            Files.delete(errors);
        }
    }

    @Override
    public void close() {
        if (process != null) {
            process.destroyForcibly();
            process = null;
        }
    }

    private int submit(Worker.Job job) throws IOException, InterruptedException {
        if (process == null || !process.isAlive()) {
            process = builder.start();
        }
        Process worker = process;
        CompletableFuture<?> deadline = new CompletableFuture<>().orTimeout(limit.toSeconds(), TimeUnit.SECONDS);
        var _ = deadline.exceptionally(_ -> {
            worker.destroyForcibly();
            return null;
        });
        worker.outputWriter().append(new Gson().toJson(job)).append('\n').flush();
        String answer = worker.inputReader().readLine();
        if (!deadline.complete(null)) {
            close();
            throw new IOException("no end after " + limit.toSeconds() + " seconds");
        }
        return answer == null ? worker.waitFor() : Integer.parseInt(answer);
    }

    static String text(Path file) throws IOException {
        return new String(Files.readAllBytes(file), StandardCharsets.UTF_8);
    }
}
