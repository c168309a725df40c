package org.accrun.frontend.toolchain;

import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.accrun.compiler.diagnostic.Diagnostic;
import org.accrun.compiler.diagnostic.Failure;
import org.accrun.frontend.files.AtomicFile;
import org.accrun.frontend.files.CacheDirectory;
import org.accrun.frontend.llvm.LlvmModule;
import org.accrun.frontend.sysroot.Sysroot;
import org.jspecify.annotations.Nullable;

/** The temporary files and the processes of one compilation. */
public final class Workspace implements AutoCloseable {
    private final Toolchain toolchain;
    private final Consumer<Diagnostic> warnings;
    private final Path cacheDirectory;
    private final Path directory;
    private final Thread onShutdown = new Thread(this::interrupted);
    private final ProgressNotes progress;
    private int files;
    private volatile @Nullable Process running;

    public Workspace(Path cacheDirectory, Toolchain toolchain, Consumer<Diagnostic> warnings) throws IOException {
        this.toolchain = toolchain;
        this.warnings = warnings;
        this.cacheDirectory = cacheDirectory;
        this.directory = Files.createTempDirectory(Files.createDirectories(cacheDirectory.resolve("work")), "");
        Runtime.getRuntime().addShutdownHook(onShutdown);
        this.progress = ProgressNotes.open();
    }

    /** One for native objects and programs, in the user's cache, with the toolchain that the environment gives. */
    public static Workspace open(Consumer<Diagnostic> warnings) throws IOException {
        Toolchain.requireLinux("make objects or native programs");
        return new Workspace(CacheDirectory.path().toAbsolutePath(), Toolchain.find(System.getenv()), warnings);
    }

    /** How a tool ended, and what it printed. */
    public record Outcome(boolean succeeded, String output) {}

    Toolchain toolchain() {
        return toolchain;
    }

    /** A library that was installed with clang, or else the flag with which the linker looks for it. */
    public String library(String name) {
        Path library =
                toolchain.clang().resolveSibling("../lib/lib" + name + ".so").normalize();
        return Files.exists(library) ? library.toString() : "-l" + name;
    }

    public Consumer<Diagnostic> warnings() {
        return warnings;
    }

    public ProgressNotes progress() {
        return progress;
    }

    public Path newFile(String extension) {
        return directory.resolve(files++ + "." + extension);
    }

    public Path newDirectory() throws IOException {
        return Files.createDirectory(newFile("d"));
    }

    /** The archive of flang's own library. */
    public Path fortranLibrary() {
        return Toolchain.fortranLibrary(toolchain.tool("flang")).orElseThrow();
    }

    /** A new file with this text, of which each character stands for one byte. */
    public Path write(String extension, String text) throws IOException {
        return Files.write(newFile(extension), text.getBytes(StandardCharsets.ISO_8859_1));
    }

    /** What a tool has written, whose lines on Windows end otherwise. */
    public static String read(Path file) throws IOException {
        String text = Files.readString(file, StandardCharsets.ISO_8859_1);
        return System.lineSeparator().equals("\n") ? text : text.replace(System.lineSeparator(), "\n");
    }

    /** Runs a tool that makes one file of {@code inputs}, and gives that file. */
    public Path make(String extension, String tool, List<String> flags, Path... inputs) throws IOException {
        Path output = newFile(extension);
        List<String> arguments = new ArrayList<>(flags);
        for (Path input : inputs) {
            arguments.add(
                    input.toString().startsWith("-") || input.toString().startsWith("@")
                            ? "./" + input
                            : input.toString());
        }
        arguments.addAll(List.of("-o", output.toString()));
        ToolMessages.parse(run(tool, arguments)).forEach(warnings);
        return output;
    }

    /** Runs LLVM's optimiser on the text of a module. */
    public LlvmModule optimise(String text, List<String> flags) throws IOException {
        return new LlvmModule(read(
                make("ll", "opt", Stream.concat(Stream.of("-S"), flags.stream()).toList(), write("ll", text))));
    }

    /** The text of the module that joins these. Their names go through a file, since they may be thousands. */
    public String join(List<Path> modules) throws IOException {
        Path list = Files.writeString(
                newFile("rsp"),
                Words.join(modules.stream()
                        .map(module -> module.toAbsolutePath().toString().replace(File.separatorChar, '/'))
                        .toList()));
        return read(make("ll", "llvm-link", List.of("-S", "--suppress-warnings", "@" + list)));
    }

    /** Runs a tool, and gives what it printed. */
    public String run(String tool, List<String> arguments) {
        Outcome outcome = attempt(tool, arguments);
        if (!outcome.succeeded()) {
            throw ToolMessages.failure(tool, outcome.output());
        }
        return outcome.output();
    }

    public Outcome attempt(String tool, List<String> arguments) {
        return attempt(tool, arguments, Path.of(""));
    }

    public Outcome attempt(String tool, List<String> arguments, Path workingDirectory) {
        List<String> command = new ArrayList<>(List.of(toolchain.tool(tool).toString()));
        if (tool.equals("clang")) {
            command.addAll(Sysroot.clangFlags());
        }
        command.addAll(arguments);
        try {
            ProcessBuilder builder = new ProcessBuilder(command)
                    .directory(workingDirectory.toAbsolutePath().toFile())
                    .redirectErrorStream(true);
            // The linker's messages and its map are read in English.
            builder.environment().put("LC_ALL", "C");
            Process process = builder.start();
            running = process;
            process.getOutputStream().close();
            try (InputStream printed = process.getInputStream()) {
                String output = new String(printed.readAllBytes(), StandardCharsets.UTF_8);
                int status = process.onExit().join().exitValue();
                if (status != 0) {
                    ToolMessages.lackOfRoom(output, status).ifPresent(reason -> {
                        throw CacheDirectory.unwritable(cacheDirectory, reason);
                    });
                }
                return new Outcome(status == 0, output);
            }
        } catch (IOException e) {
            throw Failure.machine("cannot run " + command.getFirst() + ": " + AtomicFile.reason(e));
        }
    }

    @Override
    public void close() throws IOException {
        progress.close();
        try {
            Runtime.getRuntime().removeShutdownHook(onShutdown);
        } catch (IllegalStateException shuttingDown) {
            // The hook deletes the files, and the failure of the tool that it stopped is not worth a message.
            while (true) {
                LockSupport.park();
            }
        }
        delete();
    }

    /** The JVM is going down, as after Ctrl-C. */
    private void interrupted() {
        if (running instanceof Process process) {
            process.destroyForcibly().onExit().join();
        }
        try {
            delete();
        } catch (IOException _) {
            // The compilation made another file meanwhile, which a later sweep of the cache takes.
        }
    }

    private void delete() throws IOException {
        try (Stream<Path> leftOver = Files.walk(directory)) {
            for (Path file : leftOver.toList().reversed()) {
                Files.delete(file);
            }
        }
    }
}
