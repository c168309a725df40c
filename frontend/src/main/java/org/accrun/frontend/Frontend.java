package org.accrun.frontend;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import org.accrun.compiler.diagnostic.Diagnostic;
import org.accrun.compiler.diagnostic.Failure;
import org.accrun.frontend.elf.Payload;
import org.accrun.frontend.files.AtomicFile;
import org.accrun.frontend.files.CacheDirectory;
import org.accrun.frontend.files.CacheSweep;
import org.accrun.frontend.files.Fingerprint;
import org.accrun.frontend.files.InputFiles;
import org.accrun.frontend.fortran.FortranSources;
import org.accrun.frontend.toolchain.Support;
import org.accrun.frontend.toolchain.Toolchain;
import org.accrun.frontend.toolchain.Workspace;

/**
 * Compiles sources and plain bitcode into one program. {@link SourceCompiler} makes bitcode of each source, with its
 * directives rewritten, and {@link ProgramLinker} joins those, lifts the regions and lowers the host code.
 */
public final class Frontend {
    private static final List<String> SEARCH_VARIABLES =
            List.of("CPATH", "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH", "LIBRARY_PATH");

    private final CompileOptions options;
    private final Consumer<Diagnostic> warnings;
    private final Path cacheDirectory;
    private Probes probes = Probes.NONE;
    private boolean partial;

    public Frontend(CompileOptions options, Consumer<Diagnostic> warnings) {
        this(options, warnings, CacheDirectory.path());
    }

    Frontend(CompileOptions options, Consumer<Diagnostic> warnings, Path cacheDirectory) {
        this.options = options;
        this.warnings = warnings;
        this.cacheDirectory = cacheDirectory.toAbsolutePath();
    }

    /** Has host code that is compiled from now on tell a tool what it does. */
    public void insert(Probes wanted) {
        probes = wanted;
    }

    /** Lets the inputs use what other files define, for a tool that does not run them. */
    public void allowPartial() {
        partial = true;
    }

    /** A file in the cache with these contents and this extension, for an input that is no file itself. */
    public static Path fileOf(byte[] contents, String extension) {
        Path file = CacheDirectory.path()
                .resolve("programs")
                .resolve(new Fingerprint().add(contents).name() + extension);
        try {
            Files.createDirectories(file.getParent());
            AtomicFile.write(file, contents);
            return file;
        } catch (IOException e) {
            throw CacheDirectory.unwritable(CacheDirectory.path(), AtomicFile.reason(e));
        }
    }

    /** Writes the program to {@code output}, whole or not at all. */
    public void compile(List<Path> inputs, Path output) {
        Path absolute = output.toAbsolutePath().normalize();
        if (inputs.stream().anyMatch(input -> input.toAbsolutePath().normalize().equals(absolute))) {
            throw InputFiles.failure(output, "is both an input and the output; give -o another name");
        }

        Path program = compileCached(inputs);
        try {
            AtomicFile.write(output, Files.readAllBytes(program));
        } catch (IOException e) {
            throw Failure.machine("cannot write " + output + ": " + AtomicFile.reason(e));
        }
    }

    /** The program's file in the cache. A whole program is its own file, and so is plain bitcode where there is no LLVM to adapt it to Sulong. */
    public Path compileCached(List<Path> inputs) {
        CacheSweep.runIfDue(cacheDirectory);
        if (inputs.size() == 1 && InputKind.of(inputs.getFirst()) == InputKind.BITCODE) {
            ProgramFile file = ProgramFile.read(inputs.getFirst());
            if (!file.isPlain() || Toolchain.search(System.getenv()).isEmpty()) {
                return file.path();
            }
        }
        if (partial && inputs.size() == 1 && InputKind.of(inputs.getFirst()) == InputKind.LINKED) {
            return fileOf(Payload.read(inputs.getFirst()).own().head().code(), ".bc");
        }
        Fingerprint command = command(inputs);
        Toolchain toolchain = Toolchain.find(System.getenv());
        try {
            String installation = toolchain.installation();
            ProgramCache cache =
                    new ProgramCache(cacheDirectory, command.add(installation).name(), options.includeDirectories());
            Optional<Path> cached = cache.find(warnings);
            return cached.isPresent() ? cached.get() : build(inputs, toolchain, installation, cache);
        } catch (IOException e) {
            throw CacheDirectory.unwritable(cacheDirectory, AtomicFile.reason(e));
        }
    }

    /** Whether the input is bitcode from plain clang, which has discarded its directives. */
    public static boolean isPlainBitcode(Path input) {
        return InputKind.of(input) == InputKind.BITCODE
                && ProgramFile.read(input).isPlain();
    }

    private Path build(List<Path> inputs, Toolchain toolchain, String installation, ProgramCache cache)
            throws IOException {
        List<Diagnostic> given = new ArrayList<>();
        try (Workspace workspace = new Workspace(cacheDirectory, toolchain, warnings.andThen(given::add))) {
            Support support = new Support(cacheDirectory.resolve("support").resolve(installation), workspace);

            SourceCompiler compiler = new SourceCompiler(workspace, support, options);
            List<String> libraries = Libraries.find(options, workspace);
            if (options.managed()) {
                Libraries.warnOfManagedMemory(libraries, workspace.warnings());
            }
            List<Path> inFortran = inputs.stream()
                    .filter(input -> InputKind.of(input) == InputKind.FORTRAN)
                    .toList();
            Map<Path, Path> fortran = Map.of();
            if (!inFortran.isEmpty()) {
                FortranSources sources = new FortranSources(workspace, support, options.compilerFlags());
                fortran = sources.compile(inFortran, inFortran.size() == inputs.size());
                compiler.filesRead().addAll(sources.filesRead());
            }
            List<Path> objects = new ArrayList<>();
            boolean cxx = false;
            for (Path input : inputs) {
                workspace.progress().set("compiling " + input, objects.size() + 1, inputs.size());
                InputKind kind = InputKind.of(input);
                if (kind == InputKind.LINKED) {
                    throw InputFiles.failure(
                            input,
                            "is an object, a library or a program; link it with `accrun cc`, where --bitcode also writes a .bc");
                }
                objects.add(
                        kind == InputKind.BITCODE
                                ? input
                                : fortran.get(input) instanceof Path made ? made : compiler.compile(input, kind));
                cxx |= kind == InputKind.BITCODE ? linkable(input).needsCxxLibrary() : kind == InputKind.CXX;
            }
            workspace.progress().set("linking");
            byte[] program = new ProgramLinker(workspace, support, probes, InputFiles::sourceText)
                    .link(objects, cxx, libraries, partial, options.managed());
            return cache.store(compiler.filesRead(), program, given);
        }
    }

    private static ProgramFile linkable(Path bitcode) {
        ProgramFile file = ProgramFile.read(bitcode);
        if (!file.isPlain()) {
            throw InputFiles.failure(
                    bitcode, "is a whole program, and cannot be linked again; give its sources instead");
        }
        return file;
    }

    private Fingerprint command(List<Path> inputs) {
        Fingerprint command = new Fingerprint().add(Path.of("").toAbsolutePath().toString());
        command.add(probes.name()).add(partial ? "partial" : "whole").add(options.managed() ? "managed" : "separate");
        options.compilerFlags().forEach(command::add);
        options.libraries().forEach(library -> command.add("-l" + library));
        options.libraryDirectories().forEach(directory -> command.add("-L" + directory));
        SEARCH_VARIABLES.forEach(variable -> command.add(System.getenv().getOrDefault(variable, "")));
        inputs.forEach(input -> command.add(input.toString()).add(InputFiles.read(input)));
        return command;
    }
}
