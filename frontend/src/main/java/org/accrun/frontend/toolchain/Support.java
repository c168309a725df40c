package org.accrun.frontend.toolchain;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import org.accrun.frontend.elf.BuiltIns;
import org.accrun.frontend.files.AtomicFile;
import org.accrun.frontend.files.CacheDirectory;
import org.accrun.frontend.files.CacheFile;
import org.accrun.frontend.files.Fingerprint;
import org.accrun.frontend.lift.DeviceModule;

/** accrun's own headers and C libraries, which are unpacked and compiled into the cache on first use. */
public final class Support {
    private static final List<String> HEADERS = List.of(
            "include/accrun_abi.h",
            "include/openacc.h",
            "include/acc_prof.h",
            "include/omp.h",
            "include/complex.h",
            "include/accel.h",
            "include/accelmath.h");

    private final Path directory;
    private final Workspace workspace;

    public Support(Path directory, Workspace workspace) {
        this.directory = directory;
        this.workspace = workspace;
    }

    /** Those in the user's cache. */
    public static Support of(Workspace workspace) throws IOException {
        String installation = workspace.toolchain().installation();
        return new Support(
                CacheDirectory.path().toAbsolutePath().resolve("support").resolve(installation), workspace);
    }

    /** One of the objects that a link adds: {@code start}, {@code program}, {@code openmp}, {@code fortran} or {@code flang}. */
    public Path object(String name) throws IOException {
        Path object = directory.resolve(name + ".o");
        if (CacheFile.read(object).isEmpty()) {
            unpack("libc/module.h");
            unpack("libc/watch.c");
            String routines = BuiltIns.openAccRoutines().stream()
                    .map(routine -> "ROUTINE(" + routine + ")")
                    .collect(Collectors.joining(" "));
            List<String> flags = List.of(
                    "-c",
                    "-O2",
                    "-w",
                    "-fPIC",
                    "-fvisibility=hidden",
                    "-ftls-model=initial-exec",
                    "-I" + headers(),
                    "-DROUTINES=" + routines);
            CacheFile.write(
                    object, Files.readAllBytes(workspace.make("o", "clang", flags, unpack("libc/" + name + ".c"))));
        }
        return object;
    }

    /** The directory for what is made with this flang. */
    public Path forFortran() throws IOException {
        return Files.createDirectories(directory.resolve("flang-"
                + new Fingerprint()
                        .addInstalled(workspace.toolchain().tool("flang"))
                        .name()));
    }

    public Path headers() throws IOException {
        for (String header : HEADERS) {
            unpack(header);
        }
        return directory.resolve("include");
    }

    /** The IR of what host code needs and Sulong lacks. */
    public Path hostLibrary() throws IOException {
        unpack("libc/fortran.c");
        return library("host", "function(sroa,simplifycfg),cgscc(inline),globaldce");
    }

    /** The IR of OpenMP's library for Sulong. */
    public Path teamLibrary() throws IOException {
        for (String part : List.of("openmp", "tasks", "loops")) {
            unpack("libc/" + part + ".c");
        }
        return library("teams", "function(sroa,simplifycfg),globaldce");
    }

    /** The IR of what stands in for parts of libc++ on Sulong. */
    public Path streamLibrary() throws IOException {
        Path library = directory.resolve("streams.ll");
        if (CacheFile.read(library).isEmpty()) {
            List<String> flags = List.of(
                    "-S",
                    "-emit-llvm",
                    "--target=" + Toolchain.TRIPLE,
                    "-w",
                    "-stdlib=libc++",
                    "-O1",
                    "-fno-vectorize",
                    "-fno-slp-vectorize");
            CacheFile.write(
                    library, Files.readAllBytes(workspace.make("ll", "clang", flags, unpack("libc/streams.cpp"))));
        }
        return library;
    }

    /** The IR of the part of libc that regions may call, ready to be lifted. */
    public Path deviceLibrary() throws IOException {
        unpack("libc/bessel.c");
        return library("device", DeviceModule.PASSES);
    }

    private Path library(String name, String passes) throws IOException {
        Path library = directory.resolve(name + ".ll");
        if (CacheFile.read(library).isEmpty()) {
            unpack("libc/portable.c");
            unpack("libc/watch.c");
            List<String> flags = new ArrayList<>(Toolchain.GENERATE);
            flags.addAll(List.of("--target=" + Toolchain.TRIPLE, "-w", "-fno-builtin", "-fexceptions"));
            flags.add("-I" + headers());
            Path bitcode = workspace.make("bc", "clang", flags, unpack("libc/" + name + ".c"));
            Path text = workspace.make("ll", "opt", List.of("-S", "-passes=" + passes), bitcode);
            CacheFile.write(library, Files.readAllBytes(text));
        }
        return library;
    }

    private Path unpack(String resource) throws IOException {
        Path file = directory.resolve(resource);
        try (InputStream in = Objects.requireNonNull(
                Support.class.getResourceAsStream("/org/accrun/frontend/" + resource), resource)) {
            byte[] bytes = in.readAllBytes();
            if (!Files.exists(file) || !Arrays.equals(bytes, Files.readAllBytes(file))) {
                Files.createDirectories(file.getParent());
                AtomicFile.write(file, bytes);
            }
        }
        return file;
    }
}
