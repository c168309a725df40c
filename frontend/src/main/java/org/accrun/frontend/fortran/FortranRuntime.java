package org.accrun.frontend.fortran;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.accrun.frontend.files.AtomicFile;
import org.accrun.frontend.files.CacheFile;
import org.accrun.frontend.files.Fingerprint;
import org.accrun.frontend.mlir.Operation;
import org.accrun.frontend.toolchain.Support;
import org.accrun.frontend.toolchain.Workspace;

/**
 * flang's library, as accrun links it. Some of its functions, and some that it calls, get other names, so that
 * {@code fortran.c} and {@code flang.c} can stand in for them.
 */
public final class FortranRuntime {
    /** Stops the program with a message. */
    public static final String STOP = "__accrun_fortran_error";

    private static final Pattern OWN =
            Pattern.compile("_FortranA.*|_QM(__fortran_|iso_|ieee_).*|CFI_.*|" + STOP + "|__accrun_property_text");
    private static final List<String> RENAMED = List.of(
            "malloc",
            "realloc",
            "free",
            "isatty",
            "write",
            "_FortranAStopStatement",
            "_FortranAStopStatementText",
            "_FortranAExit",
            "_FortranAProgramStart",
            "_FortranAProgramEndStatement",
            "_FortranACpuTime",
            "_FortranASystemClockCount",
            "_FortranADateAndTime");

    private final Workspace workspace;
    private final Support support;

    public FortranRuntime(Workspace workspace, Support support) {
        this.workspace = workspace;
        this.support = support;
    }

    public static boolean defines(String symbol) {
        return OWN.matcher(symbol).matches();
    }

    /** Whether an operation is input or output, or otherwise asks for what no device has. */
    static boolean needsHost(Operation operation) {
        return operation.is("fir.dispatch")
                || operation.is("fir.select_type")
                || operation.has("fir.must_be_heap")
                || (operation.is("fir.call")
                        && (!operation.has("callee")
                                || operation
                                        .text("callee")
                                        .matches("_FortranA(?!Stop|Report|Mod|Norm2_|[cz]pow|FPow).*")));
    }

    /** What a native link adds. */
    public List<String> linkerArguments() throws IOException {
        return List.of(
                support.object("fortran").toString(),
                support.object("flang").toString(),
                archive().toString());
    }

    /** The names that the library defines. */
    public Set<String> symbols() throws IOException {
        Path list = support.forFortran().resolve("symbols");
        Optional<byte[]> known = CacheFile.read(list);
        byte[] names = known.isPresent()
                ? known.get()
                : workspace
                        .run(
                                "llvm-nm",
                                List.of(
                                        "--defined-only",
                                        "--extern-only",
                                        "--just-symbol-name",
                                        "--quiet",
                                        archive().toString()))
                        .getBytes(StandardCharsets.UTF_8);
        if (known.isEmpty()) {
            CacheFile.write(list, names);
        }
        return new String(names, StandardCharsets.UTF_8)
                .lines()
                .filter(name -> !name.isEmpty() && !name.startsWith("_Z"))
                .collect(Collectors.toSet());
    }

    /** A shared library with as much as these symbols need, which a {@code program.bc} carries. */
    public byte[] sharedLibrary(Collection<String> needed) throws IOException {
        SortedSet<String> exported = new TreeSet<>(needed);
        exported.addAll(List.of(
                "__flang_close_units",
                "__flang_watch",
                "__flang__FortranAProgramStart",
                "__flang__FortranASystemClockCount",
                "__flang__FortranADateAndTime"));
        Path cached = support.forFortran()
                .resolve(new Fingerprint().add(String.join(" ", exported)).name() + ".so");
        Optional<byte[]> known = CacheFile.read(cached);
        if (known.isPresent()) {
            return known.get();
        }
        List<String> flags = new ArrayList<>(List.of("-shared", "-s", "-Wl,--gc-sections,-z,defs"));
        exported.forEach(symbol -> flags.add("-u" + symbol));
        flags.addAll(List.of(
                "-Xlinker",
                "--version-script="
                        + workspace.write("map", "{ global: " + String.join("; ", exported) + "; local: *; };")));
        flags.addAll(List.of(
                support.object("flang").toString(), archive().toString(), "-lm", "-Wl,--as-needed", "-latomic"));
        byte[] library = Files.readAllBytes(workspace.make("so", "clang", flags));
        CacheFile.write(cached, library);
        return library;
    }

    private Path archive() throws IOException {
        Path archive = support.forFortran().resolve("libflang.a");
        if (!Files.exists(archive)) {
            Path renamed = workspace.newFile("a");
            List<String> arguments = new ArrayList<>(List.of("--strip-debug"));
            RENAMED.forEach(symbol -> arguments.add("--redefine-sym=" + symbol + "=__flang_" + symbol));
            arguments.addAll(List.of(workspace.fortranLibrary().toString(), renamed.toString()));
            workspace.run("llvm-objcopy", arguments);
            AtomicFile.copy(renamed, archive);
        }
        return archive;
    }
}
