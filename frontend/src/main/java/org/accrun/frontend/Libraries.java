package org.accrun.frontend;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.accrun.compiler.diagnostic.Diagnostic;
import org.accrun.compiler.diagnostic.Failure;
import org.accrun.compiler.diagnostic.Position;
import org.accrun.frontend.elf.ElfFile;
import org.accrun.frontend.toolchain.MpiWrapper;
import org.accrun.frontend.toolchain.Workspace;

/** Finds the shared libraries that {@code -l} names. */
public final class Libraries {
    /** What every program has, or accrun stands in for. */
    private static final Set<String> BUILT_IN =
            Set.of("c", "m", "dl", "rt", "pthread", "atomic", "stdc++", "c++", "c++abi", "gomp", "omp");

    private static final Pattern OF_CUDA =
            Pattern.compile("(^|/)lib(cu(da|dart|blas|fft|rand|sparse|solver|tensor|dnn)|nccl)[^/]*$");

    private Libraries() {}

    public static boolean isNvidias(String library) {
        return OF_CUDA.matcher(library).find();
    }

    /** With real managed memory, these libraries would take any pointer to the heap. */
    public static void warnOfManagedMemory(List<String> libraries, Consumer<Diagnostic> warnings) {
        libraries.stream()
                .filter(Libraries::isNvidias)
                .findFirst()
                .ifPresent(library -> warnings.accept(Diagnostic.warning(
                        Position.UNKNOWN,
                        "heap data is managed only for regions, so "
                                + Path.of(library).getFileName()
                                + " cannot use a host pointer; pass it device addresses from `host_data use_device`")));
    }

    static List<String> find(CompileOptions options, Workspace workspace) {
        List<Path> directories = new ArrayList<>(options.libraryDirectories());
        directories.addAll(MpiWrapper.libraryDirectories(options.libraries()));
        return options.libraries().stream()
                .distinct()
                .filter(name -> !BUILT_IN.contains(name))
                .map(name -> find(name, directories, workspace))
                .toList();
    }

    private static String find(String name, List<Path> directories, Workspace workspace) {
        String file = "lib" + name + ".so";
        Stream<Path> listed = Stream.of(
                        System.getenv().getOrDefault("LIBRARY_PATH", "").split(":"))
                .filter(directory -> !directory.isEmpty())
                .map(Path::of);
        Path found = Stream.concat(directories.stream(), listed)
                .map(directory -> directory.resolve(file))
                .filter(Files::isRegularFile)
                .findFirst()
                .orElseGet(() -> Path.of(workspace
                        .run("clang", List.of("-print-file-name=" + file))
                        .strip()));
        try {
            // The name that the loader knows outlasts an update of the library.
            Path real = found.toRealPath();
            Path named = ElfFile.isElf(real) ? real.resolveSibling(new ElfFile(real).soname(file)) : real;
            return (Files.exists(named) && Files.isSameFile(named, real) ? named : real).toString();
        } catch (IOException _) {
            throw Failure.program(
                    Position.UNKNOWN,
                    "cannot find " + file + " for -l" + name
                            + "; give its directory with -L (accrun loads only shared libraries)");
        }
    }
}
