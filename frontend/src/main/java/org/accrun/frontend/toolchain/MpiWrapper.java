package org.accrun.frontend.toolchain;

import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.accrun.compiler.diagnostic.Diagnostic;
import org.accrun.compiler.diagnostic.Failure;
import org.accrun.compiler.diagnostic.Position;

/** What {@code mpicc -show} says of where the system's MPI is. Open MPI and MPICH both answer to it. */
public final class MpiWrapper {
    private final List<String> words;

    private MpiWrapper(List<String> words) {
        this.words = words;
    }

    /** Debian can have both, and then {@code mpicc} is Open MPI's. */
    public static Optional<MpiWrapper> forLibraries(List<String> libraries) {
        return (libraries.contains("mpich") ? ask("mpicc.mpich") : Optional.<MpiWrapper>empty()).or(() -> ask("mpicc"));
    }

    public static boolean isFortranRoutine(String symbol) {
        return symbol.matches("p?mpi_\\w+_");
    }

    public static Optional<MpiWrapper> forFortran() {
        return ask("mpif90");
    }

    /** Where to look for MPI's library, if it is among those that {@code -l} names. */
    public static List<Path> libraryDirectories(List<String> libraries) {
        return libraries.contains("mpi") || libraries.contains("mpich")
                ? forLibraries(libraries).stream()
                        .flatMap(wrapper -> wrapper.values("-L"))
                        .map(Path::of)
                        .toList()
                : List.of();
    }

    public static Failure absent(Failure noHeader) {
        List<Diagnostic> diagnostics = new ArrayList<>(noHeader.diagnostics());
        diagnostics.add(Diagnostic.note(
                Position.UNKNOWN,
                "there is no mpicc on the PATH to ask; install MPI (on Debian and Ubuntu: apt-get install libmpich-dev),"
                        + " or give the header's directory with -I"));
        return new Failure(Failure.Kind.MACHINE, diagnostics);
    }

    /** The C++ bindings, which MPI 3 removed, would need a further library. */
    public List<String> compilerFlags() {
        return Stream.concat(
                        values("-I").map(directory -> "-isystem" + directory),
                        Stream.of("-DOMPI_SKIP_MPICXX", "-DMPICH_SKIP_MPICXX"))
                .toList();
    }

    /** What follows each such flag. */
    public Stream<String> values(String flag) {
        return words.stream().filter(word -> word.startsWith(flag)).map(word -> word.substring(flag.length()));
    }

    private static Optional<MpiWrapper> ask(String command) {
        try {
            Process process = new ProcessBuilder(command, "-show")
                    .redirectError(ProcessBuilder.Redirect.DISCARD)
                    .start();
            try (InputStream shown = process.getInputStream()) {
                return Optional.of(
                        new MpiWrapper(Words.split(new String(shown.readAllBytes(), StandardCharsets.UTF_8))));
            }
        } catch (IOException _) {
            return Optional.empty();
        }
    }
}
