package org.accrun.frontend.fortran;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.accrun.compiler.diagnostic.Diagnostic;
import org.accrun.compiler.diagnostic.Failure;
import org.accrun.compiler.diagnostic.Position;
import org.accrun.frontend.llvm.LlvmModule;
import org.accrun.frontend.mlir.Operation;
import org.accrun.frontend.toolchain.Support;
import org.accrun.frontend.toolchain.Workspace;

/**
 * Makes LLVM IR of one Fortran source at a time.
 *
 * <pre>
 * source ─ flang ─▶ HLFIR ─ Directives, ArraySyntax ─ flang ─▶ FIR ─ Outliner ─ flang ─▶ LLVM IR ─ OlderIr
 * </pre>
 */
public final class FortranCompiler {
    private static final List<String> COMMON =
            List.of("-fc1", "-triple", "x86_64-unknown-linux-gnu", "-O2", "-ffp-contract=off", "-w");
    private static final List<String> GENERIC = List.of(
            "-mmlir",
            "--mlir-print-op-generic",
            "-mmlir",
            "--mlir-print-debuginfo",
            "-mmlir",
            "--mlir-print-local-scope");

    /** flang cannot make an {@code acc.loop} of every loop without a directive, and accrun needs none. */
    private static final List<String> READ = List.of("-emit-hlfir", "-mmlir", "--openacc-do-loop-to-acc-loop=false");

    /** flang has no flag that leaves out LLVM's passes and keeps its own. */
    private static final List<String> GENERATE = List.of(
            "-emit-llvm",
            "-debug-info-kind=standalone",
            "-mrelocation-model",
            "pic",
            "-pic-level",
            "2",
            "-mllvm",
            "-opt-bisect-limit=0",
            "-mllvm",
            "-opt-bisect-verbose=false");

    /** flang goes on after some errors of its lowering, with wrong code. {@link DataItem} mends an empty section. */
    private static final Pattern LATE_ERROR = Pattern.compile("(?m)^error: loc\\((?!.*zero sized array section)");

    private final Workspace workspace;
    private final FortranModules modules;
    private final List<String> given;
    private final List<String> flags = new ArrayList<>();
    private final Map<String, String> names = new HashMap<>();
    private final Path directory;
    private boolean concurrent;

    /**
     * Takes those of a command's flags that concern Fortran.
     *
     * @param directory where flang runs, looks for modules first and writes them unless {@code -J} names another place
     */
    public FortranCompiler(Workspace workspace, Support support, List<String> given, Path directory)
            throws IOException {
        this.workspace = workspace;
        this.modules = new FortranModules(workspace, support);
        this.given = given;
        this.directory = directory;
        for (String flag : given) {
            if (flag.startsWith("-I")) {
                flags.add("-I" + Path.of(flag.substring(2)).toAbsolutePath());
            } else if (flag.startsWith("-J")) {
                flags.addAll(List.of(
                        "-module-dir",
                        Path.of(flag.substring(2)).toAbsolutePath().toString()));
            } else if (flag.matches("-[DU].+|-fwrapv")
                    || (FortranFlags.isOwn(flag) && !flag.equals(FortranFlags.STDPAR))) {
                flags.add(flag);
            }
        }
        flags.addAll(0, List.of("-I" + modules.openAcc()));
        flags.addAll(given.contains("-fno-openacc") ? List.of() : List.of("-fopenacc"));
        concurrent = given.contains(FortranFlags.STDPAR);
    }

    /** Has {@code do concurrent} run on the device, as {@code -stdpar} does. */
    void offloadConcurrent() {
        concurrent = true;
    }

    /** The text of a source after preprocessing. It keeps the lines for OpenMP, which the next command may ask for. */
    public String preprocess(Path source, List<String> more) throws IOException {
        List<String> step = new ArrayList<>(more);
        step.addAll(given.contains("-fno-openmp") ? List.of("-E", "-U_OPENMP") : List.of("-E"));
        return Workspace.read(read(source, source, step, true));
    }

    /** The files whose text is in such a preprocessed one. */
    public List<String> filesIn(String preprocessed) {
        return SourceLine.of(preprocessed).stream()
                .map(SourceLine::path)
                .distinct()
                .map(this::nameOf)
                .filter(file -> !file.startsWith(modules.directory().toString()) && Files.isRegularFile(Path.of(file)))
                .distinct()
                .toList();
    }

    /** Gives a file of IR in which regions are outlined and marked, and nothing is optimised yet. */
    public Path compile(Path source) throws IOException {
        FortranUnit unit = unit(hlfir(source));
        WrittenClauses.mark(unit);
        if (given.contains("-D__ACCRUN_IMPLICIT_SECTIONS")) {
            WrittenClauses.widenElements(unit);
        }
        Declares.lowerGlobal(unit);
        RoutineCalls.bind(unit);
        for (Operation function : unit.functions()) {
            UnsetVariables.clear(unit, function);
            EnteredLocals.endWith(unit, function);
            new Directives(unit, function, concurrent && !ArraySyntax.isRoutine(function)).lower();
        }
        ArraySyntax.rewrite(unit);
        boolean regions = unit.functions().stream()
                .flatMap(function -> function.inside().stream())
                .anyMatch(operation -> operation.is(Directives.REGION));
        unit.top()
                .removeIf(operation -> operation.name().startsWith("acc.")
                        || operation.text("sym_name").startsWith(OpenAccInterfaces.REWRITTEN));
        unit.top().forEach(operation -> operation.remove("acc.routine_info"));
        if (regions) {
            unit = unit(lower(
                    unit,
                    source,
                    Stream.concat(Stream.of("-emit-fir"), GENERIC.stream()).toList()));
            Outliner.outline(unit);
        }
        String older = OlderIr.of(new LlvmModule(Workspace.read(lower(unit, source, GENERATE))), this::nameOf)
                .text();
        return workspace.make("ll", "opt", List.of("-S", "-passes=function(instnamer)"), workspace.write("ll", older));
    }

    /** flang refuses a loop that has a directive of each standard. Such a file is meant for one at a time. */
    private Path hlfir(Path source) throws IOException {
        List<String> step = new ArrayList<>(READ);
        step.addAll(GENERIC);
        Path input = source;
        List<SourceLine> lines = given.contains("-fno-openacc") ? null : lines(source);
        if (lines != null) {
            WrittenClauses.refuseStrides(lines);
        }
        Optional<String> renamed = lines == null ? Optional.empty() : ShadowingNames.rename(lines);
        if (renamed.isPresent()) {
            String name = source.getFileName().toString();
            input = workspace.write(name.substring(name.lastIndexOf('.') + 1), renamed.get());
            names.put(input.toString(), source.toString());
            step.addAll(List.of(
                    "-nocpp",
                    "-ffixed-line-length=none",
                    "-I" + source.toAbsolutePath().getParent()));
        }
        boolean openMp = !given.contains("-fno-openmp");
        try {
            return read(input, source, step, openMp);
        } catch (Failure failure) {
            if (!openMp || !FlangMessages.missingModules(failure).isEmpty()) {
                throw failure;
            }
            Path without = read(input, source, step, false);
            Diagnostic cause = failure.diagnostics().getFirst();
            if (OrphanedDirectives.first(lines == null ? lines(source) : lines).orElse(null)
                    instanceof Position orphan) {
                throw new Failure(
                        Failure.Kind.PROGRAM,
                        List.of(
                                cause,
                                Diagnostic.note(
                                        orphan,
                                        "the file compiles without OpenMP, but a team of another file may rely on this directive; compile all files with -fno-openmp")));
            }
            workspace
                    .warnings()
                    .accept(Diagnostic.warning(
                            cause.position(),
                            "OpenMP's directives in this file are ignored, since flang cannot compile them here ("
                                    + cause.message() + "); -fno-openmp says so"));
            return without;
        }
    }

    private List<SourceLine> lines(Path source) throws IOException {
        return SourceLine.of(preprocess(source, List.of()));
    }

    /** MPI's files are on no compiler's own path, and its module is another compiler's. */
    private Path read(Path input, Path source, List<String> step, boolean openMp) throws IOException {
        names.put(source.toAbsolutePath().normalize().toString(), source.toString());
        List<String> all = new ArrayList<>(flags);
        all.addAll(openMp ? List.of("-fopenmp", "-fopenmp-version=45") : List.of());
        all.addAll(step);
        try {
            return runToCause(all, input, source);
        } catch (Failure failure) {
            boolean wantsMpi = FlangMessages.missingModules(failure).contains("mpi")
                    || String.valueOf(failure.getMessage()).contains("'mpif.h'");
            List<String> more = wantsMpi ? modules.mpi(flags, failure) : List.of();
            if (flags.containsAll(more)) {
                throw failure;
            }
            flags.addAll(0, more);
            return read(input, source, step, openMp);
        }
    }

    /** One absent module can bring thousands of errors, over which flang takes seconds. So it first stops at the first. */
    private Path runToCause(List<String> step, Path input, Path source) {
        try {
            return run(Stream.concat(step.stream(), Stream.of("-Wfatal-errors")).toList(), input, source);
        } catch (Failure first) {
            if (!FlangMessages.missingModules(first).isEmpty()) {
                throw first;
            }
            return run(step, input, source);
        }
    }

    private Path lower(FortranUnit unit, Path source, List<String> step) throws IOException {
        List<String> all = new ArrayList<>(step);
        given.stream()
                .filter(flag -> flag.matches("-f(no-underscoring|stack-arrays|wrapv)"))
                .forEach(all::add);
        Path text = workspace.write("mlir", unit.text());
        // The debug information of a type names the file that flang was given.
        names.put(text.toString(), source.toString());
        return run(all, text, source);
    }

    private Path run(List<String> step, Path input, Path source) {
        Path output = workspace.newFile("out");
        List<String> arguments = new ArrayList<>(COMMON);
        arguments.addAll(step);
        arguments.addAll(List.of(input.toAbsolutePath().toString(), "-o", output.toString()));
        Workspace.Outcome outcome = workspace.attempt("flang", arguments, directory);
        if (!outcome.succeeded() || LATE_ERROR.matcher(outcome.output()).find()) {
            throw FlangMessages.failure(ShadowingNames.restore(outcome.output()), source, this::nameOf);
        }

        return output;
    }

    private FortranUnit unit(Path file) throws IOException {
        return new FortranUnit(
                ShadowingNames.restore(Workspace.read(file)),
                this::nameOf,
                given.contains("-w") ? _ -> {} : workspace.warnings());
    }

    /** A source goes by the name that it was given, and another file by its path from the working directory if it lies under that. */
    private String nameOf(String file) {
        Path path = directory.toAbsolutePath().resolve(file).normalize();
        Path here = Path.of("").toAbsolutePath();
        return names.getOrDefault(path.toString(), (path.startsWith(here) ? here.relativize(path) : path).toString());
    }
}
