package org.accrun.frontend.fortran;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import org.accrun.compiler.diagnostic.Failure;
import org.accrun.frontend.files.AtomicFile;
import org.accrun.frontend.files.Fingerprint;
import org.accrun.frontend.toolchain.MpiWrapper;
import org.accrun.frontend.toolchain.Support;
import org.accrun.frontend.toolchain.Workspace;

/** The modules that accrun supplies. They are compiled into the cache on first use, since flang reads no other compiler's. */
final class FortranModules {
    private final Workspace workspace;
    private final Path directory;

    FortranModules(Workspace workspace, Support support) throws IOException {
        this.workspace = workspace;
        this.directory = support.forFortran();
    }

    Path directory() {
        return directory;
    }

    /** The directory of {@code openacc.mod} and {@code openacc_lib.h}. */
    Path openAcc() throws IOException {
        if (!Files.exists(directory.resolve("openacc.mod"))) {
            AtomicFile.write(
                    directory.resolve("openacc_lib.h"), OpenAccInterfaces.text().getBytes(StandardCharsets.US_ASCII));
            build("openacc", "openacc_lib.h", List.of("-I" + directory), directory);
        }
        return directory;
    }

    /** The flags that find {@code mpif.h} and a module made of it. One in the directories that {@code flags} name goes first. */
    List<String> mpi(List<String> flags, Failure cause) throws IOException {
        Predicate<Path> hasHeader = place -> Files.exists(place.resolve("mpif.h"));
        Path headers = flags.stream()
                .filter(flag -> flag.startsWith("-I"))
                .map(flag -> Path.of(flag.substring(2)))
                .filter(hasHeader)
                .findFirst()
                .or(() -> MpiWrapper.forFortran().stream()
                        .flatMap(wrapper -> wrapper.values("-I"))
                        .map(Path::of)
                        .filter(hasHeader)
                        .findFirst())
                .orElseThrow(() -> MpiWrapper.absent(cause));
        Path own = Files.createDirectories(directory.resolve(
                new Fingerprint().addInstalled(headers.resolve("mpif.h")).name()));
        if (!Files.exists(own.resolve("mpi.mod"))) {
            build("mpi", "mpif.h", List.of("-I" + headers), own);
        }
        return List.of("-I" + own, "-I" + headers);
    }

    private void build(String module, String header, List<String> flags, Path into) throws IOException {
        Path scratch = workspace.newDirectory();
        List<String> arguments = new ArrayList<>(List.of("-fc1", "-fsyntax-only", "-w"));
        arguments.addAll(flags);
        arguments.add(workspace
                .write("f90", "module " + module + "\ninclude '" + header + "'\nend module\n")
                .toString());
        Workspace.Outcome outcome = workspace.attempt("flang", arguments, scratch);
        if (!outcome.succeeded()) {
            throw FlangMessages.failure(outcome.output(), Path.of(header), file -> file);
        }
        AtomicFile.write(into.resolve(module + ".mod"), Files.readAllBytes(scratch.resolve(module + ".mod")));
    }
}
