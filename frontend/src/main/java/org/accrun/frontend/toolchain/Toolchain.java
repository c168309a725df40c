package org.accrun.frontend.toolchain;

import java.io.File;
import java.io.IOException;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.accrun.compiler.diagnostic.Failure;
import org.accrun.frontend.files.Fingerprint;

/** An installation of clang and LLVM, of the one version whose IR accrun reads and Sulong runs. */
public record Toolchain(Path clang) {
    public static final String TRIPLE = "x86_64-unknown-linux-gnu";

    /** Has clang make bitcode that no pass has seen. */
    public static final List<String> GENERATE = List.of(
            "-c",
            "-emit-llvm",
            "-O2",
            "-Xclang",
            "-disable-llvm-passes",
            // With the markers, every jump out of a scope goes through a switch that hides the shape of its loop.
            "-Xclang",
            "-disable-lifetime-markers",
            "-Xclang",
            "-mno-constructor-aliases",
            "-fno-discard-value-names",
            "-fno-math-errno",
            "-ffp-contract=off",
            "-fno-stack-protector");

    private static final String VERSION = "19";
    private static final boolean ON_WINDOWS = File.separatorChar == '\\';
    private static final String EXTENSION = ON_WINDOWS ? ".exe" : "";
    private static final String REMEDY = (ON_WINDOWS
                    ? "install it by running "
                            + Path.of(System.getProperty("accrun.home", ""), "bin", "accrun-install-llvm")
                    : "install it (on Debian and Ubuntu: apt-get install clang-19 llvm-19 libc++-19-dev libomp-19-dev)")
            + ", or set ACCRUN_CLANG to its path";

    /** Refuses what the distribution for Windows cannot make. */
    static void requireLinux(String work) {
        if (ON_WINDOWS) {
            throw Failure.machine("on Windows, accrun cannot " + work + "; use it under WSL 2 for that");
        }
    }

    public static Toolchain find(Map<String, String> environment) {
        String chosen = environment.getOrDefault("ACCRUN_CLANG", "");
        return search(environment)
                .orElseThrow(() -> Failure.machine(
                        chosen.isEmpty()
                                ? "compiling needs clang " + VERSION + ", which was not found; " + REMEDY
                                : "ACCRUN_CLANG is '" + chosen + "', which is not clang " + VERSION));
    }

    public static Optional<Toolchain> search(Map<String, String> environment) {
        String chosen = environment.getOrDefault("ACCRUN_CLANG", "");
        // The first for Windows is where accrun-install-llvm puts it.
        List<String> usual = ON_WINDOWS
                ? List.of(environment.get("LOCALAPPDATA") + "/accrun-llvm/bin/clang.exe", "clang.exe")
                : List.of("clang-" + VERSION, "clang");
        return candidates(chosen.isEmpty() ? usual : List.of(chosen), environment)
                .flatMap(candidate -> real(candidate).stream())
                .filter(Toolchain::isClang)
                .findFirst()
                .map(Toolchain::new);
    }

    /** The directory of clang's own headers tells its version, which saves starting it. */
    private static boolean isClang(Path clang) {
        return Files.isExecutable(clang)
                && Stream.of("lib", "lib64")
                        .anyMatch(lib -> Files.isDirectory(clang.resolveSibling("../" + lib + "/clang/" + VERSION)));
    }

    /** flang 22 is sought only for Fortran. The text of its MLIR changes from one version to the next. */
    static Path flang(Map<String, String> environment) {
        requireLinux("compile Fortran");
        String chosen = environment.getOrDefault("ACCRUN_FLANG", "");
        return candidates(chosen.isEmpty() ? List.of("flang-22", "flang") : List.of(chosen), environment)
                .flatMap(candidate -> real(candidate).stream())
                .filter(flang ->
                        Files.isExecutable(flang) && fortranLibrary(flang).isPresent())
                .findFirst()
                .orElseThrow(() -> Failure.machine(
                        chosen.isEmpty()
                                ? "Fortran needs flang 22, which was not found; install it (on Debian and Ubuntu: apt-get install flang-22), or set ACCRUN_FLANG to its path"
                                : "ACCRUN_FLANG is '" + chosen + "', which is not flang 22 with its library"));
    }

    static Optional<Path> fortranLibrary(Path flang) {
        return Stream.of("pc-linux-gnu", "unknown-linux-gnu", "redhat-linux-gnu", "conda-linux-gnu")
                .map(system -> flang.resolveSibling("../lib/clang/22/lib/x86_64-" + system + "/libflang_rt.runtime.a"))
                .filter(Files::exists)
                .findFirst();
    }

    private static Stream<File> candidates(List<String> names, Map<String, String> environment) {
        // Windows spells the variable in either way.
        String path = environment.getOrDefault("PATH", environment.getOrDefault("Path", ""));
        return names.stream()
                .map(File::new)
                .flatMap(name -> name.getParent() != null
                        ? Stream.of(name)
                        : Stream.of(path.split(File.pathSeparator, -1))
                                .map(directory -> new File(directory.isEmpty() ? "." : directory, name.getName())));
    }

    private static Optional<Path> real(File candidate) {
        try {
            return Optional.of(candidate.toPath().toRealPath());
        } catch (IOException | InvalidPathException _) {
            return Optional.empty();
        }
    }

    /** The path of {@code clang}, or of one of LLVM's tools. */
    Path tool(String name) {
        if (name.equals("flang")) {
            return flang(System.getenv());
        }
        Path tool = name.equals("clang") ? clang : clang.resolveSibling(name + EXTENSION);
        if (!Files.isExecutable(tool)) {
            throw Failure.machine(
                    "compiling needs LLVM " + VERSION + "'s " + name + " beside " + clang + "; " + REMEDY);
        }
        return tool;
    }

    /** Names this build of accrun together with this clang. */
    public String installation() throws IOException {
        Fingerprint fingerprint = new Fingerprint().addInstalled(clang);
        try (Stream<Path> files = Files.walk(Path.of(Toolchain.class
                .getProtectionDomain()
                .getCodeSource()
                .getLocation()
                .toURI()))) {
            for (Path file : files.sorted().toList()) {
                fingerprint.addInstalled(file);
            }
        } catch (URISyntaxException e) {
            throw new IllegalStateException(e);
        }
        return fingerprint.name();
    }
}
