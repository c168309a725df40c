package org.accrun.multicore;

import java.io.File;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.accrun.compiler.analysis.CallGraph;
import org.accrun.compiler.diagnostic.Failure;
import org.accrun.compiler.emit.c.Dialect;
import org.accrun.compiler.emit.c.KernelText;
import org.accrun.compiler.ir.Kernel;
import org.accrun.compiler.ir.Stmt;
import org.accrun.compiler.ir.Stmts;
import org.accrun.compiler.ir.Trees;
import org.accrun.runtime.device.DeviceOptions;
import org.accrun.runtime.driver.KernelCache;
import org.jspecify.annotations.Nullable;

/** The machine's C compiler, which makes faster code of a kernel than HotSpot does, and whose work outlasts the run. */
final class NativeCompiler {
    /** Names the compiler, or is {@code none}. */
    static final String VARIABLE = "ACCRUN_KERNEL_CC";

    /** The signal handlers know a kernel's library by this. */
    private static final String LIBRARY_PREFIX = "accrun-kernel-";

    private static final List<String> USUAL = List.of("clang-19", "clang", "gcc");

    /** A kernel calls nothing but libm, so that any fault is in its own code. */
    private static final List<String> FLAGS = List.of(
            "-O3",
            "-march=native",
            "-fno-math-errno",
            "-fno-trapping-math",
            "-fno-builtin",
            "-fno-stack-protector",
            "-w",
            "-fPIC",
            "-shared",
            "-nostdlib");

    private static final List<String> LIBRARIES = List.of("-l:libm.so.6", "-l:libc.so.6");

    /** A C compiler's time grows faster than a function's length. */
    private static final int MOST_STATEMENTS = 8000;

    private static final int MOST_LOOPS = 200;

    private final Path compiler;
    private final DeviceOptions options;
    private final List<String> flags = new ArrayList<>(FLAGS);
    private @Nullable KernelCache cache;

    private NativeCompiler(Path compiler, DeviceOptions options) {
        this.compiler = compiler;
        this.options = options;
        // Bytecode and host code fuse nothing, and a result should not depend on which ran.
        flags.add(options.fastMath() ? "-ffp-contract=fast" : "-ffp-contract=off");
    }

    static Optional<NativeCompiler> find(Map<String, String> environment, DeviceOptions options) {
        String chosen = environment.getOrDefault(VARIABLE, "");
        if (chosen.equals("none") || !System.getProperty("os.name").equals("Linux")) {
            return Optional.empty();
        }
        List<String> directories = List.of(environment.getOrDefault("PATH", "").split(File.pathSeparator, -1));
        Optional<Path> found = (chosen.isEmpty() ? USUAL.stream() : Stream.of(chosen))
                .flatMap(name -> name.contains("/")
                        ? Stream.of(Path.of(name))
                        : directories.stream().map(directory -> Path.of(directory, name)))
                .filter(Files::isExecutable)
                .findFirst();
        if (found.isEmpty() && !chosen.isEmpty()) {
            throw Failure.machine(
                    VARIABLE + " is '" + chosen + "', which is no program; name clang or gcc, or say none");
        }
        return found.map(compiler -> new NativeCompiler(compiler.toAbsolutePath(), options));
    }

    static boolean suits(Kernel kernel) {
        int statements = Stmts.size(kernel.body())
                + kernel.functions().stream()
                        .mapToInt(function -> Stmts.size(function.body()))
                        .sum();
        List<Stmt> loops = new ArrayList<>();
        Trees.visit(kernel.body(), stmt -> {
            if (Stmts.isLoop(stmt)) {
                loops.add(stmt);
            }
        });
        // A recursion without end would overflow the stack, which only bytecode can report.
        return statements <= MOST_STATEMENTS
                && loops.size() <= MOST_LOOPS
                && kernel.functions().stream().noneMatch(new CallGraph(kernel)::isRecursive);
    }

    NativeKernel compile(Kernel kernel) {
        String text = KernelText.of(LaneLoops.apply(kernel), Dialect.CPU).text();
        try {
            Path place = options.cacheDirectory();
            Path library = place == null || !Files.isWritable(place)
                    ? Files.createTempFile(LIBRARY_PREFIX, ".so")
                    : Files.createTempFile(place, LIBRARY_PREFIX, ".so");
            try {
                Optional<byte[]> known = cache().find(text);
                if (known.isPresent()) {
                    Files.write(library, known.get());
                } else {
                    build(text, library);
                    byte[] built = Files.readAllBytes(library);
                    cache().store(text, () -> built);
                }
                return new NativeKernel(compiler.getFileName().toString(), text, library);
            } finally {
                Files.deleteIfExists(library);
            }
        } catch (IOException | IllegalArgumentException e) {
            throw Failure.machine("cannot make a library with " + compiler + ": " + e.getMessage());
        }
    }

    /** Nodes of a cluster may share the directory, and differ in their instructions. */
    private synchronized KernelCache cache() throws IOException {
        if (cache == null) {
            try (Stream<String> lines = Files.lines(Path.of("/proc/cpuinfo"))) {
                List<String> processor = lines.takeWhile(line -> !line.isEmpty())
                        .filter(line -> line.startsWith("model name") || line.startsWith("flags"))
                        .toList();
                cache = new KernelCache(
                        options.cacheDirectory(),
                        compiler.toRealPath() + " " + Files.getLastModifiedTime(compiler) + flags + processor);
            }
        }
        return cache;
    }

    private void build(String text, Path library) throws IOException {
        List<String> command = new ArrayList<>(List.of(compiler.toString(), "-x", "c", "-", "-o", library.toString()));
        command.addAll(flags);
        command.addAll(LIBRARIES);
        ProcessBuilder builder = new ProcessBuilder(command).redirectErrorStream(true);
        // A sanitizer or a profiler that the program runs under is not meant for the compiler.
        builder.environment().remove("LD_PRELOAD");
        Process process = builder.start();
        try (OutputStream source = process.getOutputStream()) {
            source.write(text.getBytes(StandardCharsets.UTF_8));
        }
        String output = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
        if (process.onExit().join().exitValue() != 0) {
            throw new IOException(output.lines().findFirst().orElse("it failed without a message"));
        }
    }
}
