package org.accrun.frontend;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.accrun.compiler.diagnostic.Failure;

/** An installation of clang and LLVM, of the one version whose IR accrun reads and Sulong runs. */
record Toolchain(Path clang) {
    static final String TRIPLE = "x86_64-unknown-linux-gnu";

    private static final String VERSION = "19";
    private static final String REMEDY =
            "install it (on Debian and Ubuntu: apt-get install clang-19 llvm-19 libc++-19-dev libomp-19-dev), or set ACCRUN_CLANG to its path";

    static Toolchain find(Map<String, String> environment) {
        if (File.separatorChar == '\\') {
            throw Failure.machine("on Windows, accrun runs only compiled programs; make one under WSL 2 or on Linux,"
                    + " with `accrun compile -o prog.bc FILE...`");
        }
        String chosen = environment.getOrDefault("ACCRUN_CLANG", "");
        return search(environment)
                .orElseThrow(() -> Failure.machine(
                        chosen.isEmpty()
                                ? "compiling needs clang " + VERSION + ", which was not found; " + REMEDY
                                : "ACCRUN_CLANG is '" + chosen + "', which is not clang " + VERSION));
    }

    static Optional<Toolchain> search(Map<String, String> environment) {
        String chosen = environment.getOrDefault("ACCRUN_CLANG", "");
        for (String name : chosen.isEmpty() ? List.of("clang-" + VERSION, "clang") : List.of(chosen)) {
            for (String directory : environment.getOrDefault("PATH", "").split(File.pathSeparator, -1)) {
                Optional<Toolchain> found = at(name.contains("/") ? Path.of(name) : Path.of(directory, name));
                if (found.isPresent()) {
                    return found;
                }
            }
        }
        return Optional.empty();
    }

    /** The directory of clang's own headers tells its version, which saves starting it. */
    private static Optional<Toolchain> at(Path candidate) {
        try {
            Path clang = candidate.toRealPath();
            boolean matches = Stream.of("lib", "lib64")
                    .anyMatch(lib -> Files.isDirectory(clang.resolveSibling("../" + lib + "/clang/" + VERSION)));
            return matches && Files.isExecutable(clang) ? Optional.of(new Toolchain(clang)) : Optional.empty();
        } catch (IOException _) {
            return Optional.empty();
        }
    }

    /** The path of {@code clang}, or of one of LLVM's tools. */
    Path tool(String name) {
        Path tool = name.equals("clang") ? clang : clang.resolveSibling(name);
        if (!Files.isExecutable(tool)) {
            throw Failure.machine(
                    "compiling needs LLVM " + VERSION + "'s " + name + " beside " + clang + "; " + REMEDY);
        }
        return tool;
    }
}
