package org.accrun.tests;

import com.google.gson.Gson;
import java.io.BufferedReader;
import java.io.PrintStream;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.ValueLayout;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.ServiceLoader;
import java.util.Set;
import org.accrun.launcher.Main;
import org.accrun.runtime.device.Backend;
import org.accrun.runtime.device.DeviceInfo;
import org.accrun.runtime.device.DeviceOptions;

/**
 * A warm JVM that runs one command after another. It is a process of its own because C's streams belong to a process,
 * and because some programs end theirs. It reads a {@link Job} a line and answers each with the exit status.
 */
public final class Worker {
    /** A command, and the files that are its three streams. */
    record Job(List<String> arguments, String input, String output, String errors) {}

    private static final int O_WRONLY_APPEND = 0x401;

    private Worker() {}

    public static void main(String[] arguments) throws Throwable {
        Set<String> held = new HashSet<>();
        // Opened anew, these stay as they are when the standard streams are redirected.
        try (BufferedReader jobs = Files.newBufferedReader(Path.of("/dev/stdin"));
                PrintStream answers = new PrintStream("/dev/stdout", StandardCharsets.UTF_8)) {
            for (String line = jobs.readLine(); line != null; line = jobs.readLine()) {
                Job job = new Gson().fromJson(line, Job.class);
                resetLibc(job);
                holdGpu(job, held);
                answers.println(Main.run(job.arguments().toArray(String[]::new)) & 0xff);
                answers.flush();
            }
        }
        System.exit(0);
    }

    /** A driver takes longer to make its context than a test takes to run, and keeps it while anyone has the GPU open. */
    private static void holdGpu(Job job, Set<String> held) {
        for (String kind : List.of("cuda", "opencl")) {
            if (job.arguments().contains("--device=" + kind) && held.add(kind)) {
                for (Backend backend : ServiceLoader.load(Backend.class)) {
                    if (backend.kind().word().equals(kind)
                            && backend.survey().devices().stream().anyMatch(DeviceInfo::gpu)) {
                        backend.open(0, DeviceOptions.DEFAULT);
                    }
                }
            }
        }
    }

    private static void resetLibc(Job job) throws Throwable {
        try (Arena arena = Arena.ofConfined()) {
            call(
                    "freopen",
                    arena.allocateFrom(job.input()).address(),
                    arena.allocateFrom("r").address(),
                    stream("stdin"));
            call(
                    "freopen",
                    arena.allocateFrom(job.output()).address(),
                    arena.allocateFrom("a").address(),
                    stream("stdout"));
            long errors = call("open", arena.allocateFrom(job.errors()).address(), O_WRONLY_APPEND, 0);
            call("dup2", errors, 2, 0);
            call("close", errors, 0, 0);
            call("srand", 1, 0, 0);
        }
    }

    @SuppressWarnings("restricted")
    private static long stream(String name) {
        return Linker.nativeLinker()
                .defaultLookup()
                .findOrThrow(name)
                .reinterpret(Long.BYTES)
                .get(ValueLayout.JAVA_LONG, 0);
    }

    @SuppressWarnings("restricted")
    private static long call(String name, long a, long b, long c) throws Throwable {
        MemoryLayout word = ValueLayout.JAVA_LONG;
        Linker linker = Linker.nativeLinker();
        return (long) linker.downcallHandle(
                        linker.defaultLookup().findOrThrow(name), FunctionDescriptor.of(word, word, word, word))
                .invokeExact(a, b, c);
    }
}
