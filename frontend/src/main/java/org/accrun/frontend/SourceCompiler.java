package org.accrun.frontend;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.accrun.compiler.diagnostic.Diagnostic;
import org.accrun.compiler.diagnostic.Failure;
import org.accrun.compiler.diagnostic.Position;
import org.accrun.frontend.directive.ClauseWords;
import org.accrun.frontend.fortran.FortranFlags;
import org.accrun.frontend.rewrite.RestrictKeyword;
import org.accrun.frontend.rewrite.Rewriter;
import org.accrun.frontend.sysroot.Sysroot;
import org.accrun.frontend.toolchain.MpiWrapper;
import org.accrun.frontend.toolchain.Support;
import org.accrun.frontend.toolchain.Toolchain;
import org.accrun.frontend.toolchain.Workspace;

/** Makes bitcode of one source file at a time. Its regions are outlined and marked, and nothing is optimised yet. */
public final class SourceCompiler {
    private static final List<String> COMMON = List.of(
            "--target=" + Toolchain.TRIPLE,
            "-fno-caret-diagnostics",
            "-fno-color-diagnostics",
            "-fno-crash-diagnostics",
            "-Qunused-arguments",
            // Most warnings misfire once macros are expanded. These point at real faults, and stop no older program.
            "-Wno-everything",
            "-Wimplicit-function-declaration",
            "-Wno-error=implicit-function-declaration",
            "-Wint-conversion",
            "-Wno-error=int-conversion",
            "-Wreturn-type",
            "-W#warnings");

    private static final List<String> PREPROCESS = List.of(
            "-E",
            // For a comment that takes in the next line; see ToolMessages.
            "-Wcomment",
            // Expands macros inside pragmas that clang does not know.
            "-fms-extensions",
            // Keeps libc's headers from replacing calls such as putchar by their insides.
            "-O0",
            "-D_OPENACC=202506",

            // Makes isdigit and its like calls, which a device has, and not lookups in a table of the host's libc.
            "-D__NO_CTYPE");

    private final Workspace workspace;
    private final Support support;
    private final List<String> userFlags;
    private final Set<String> filesRead = new LinkedHashSet<>();
    private final List<String> libraries;
    private final List<String> ignoredPragmas = new ArrayList<>();
    private final List<String> lastFlags = new ArrayList<>(List.of("-U_FORTIFY_SOURCE"));
    private boolean listsSystemHeaders = true;
    private boolean soughtMpi;
    private boolean forSulong = true;
    private boolean hasTeams;

    public SourceCompiler(Workspace workspace, Support support, CompileOptions options) {
        this.workspace = workspace;
        this.support = support;
        this.userFlags = new ArrayList<>(options.compilerFlags());
        userFlags.removeIf(FortranFlags::isOwn);
        if (userFlags.removeIf("-fno-openmp"::equals)) {
            ignore("omp", "_OPENMP");
        }
        if (userFlags.removeIf("-fno-openacc"::equals)) {
            ignore("acc", "_OPENACC");
        }
        // accrun's own macros come after the user's flags.
        userFlags.stream()
                .filter(flag -> flag.matches("-[DU]_OPEN(MP|ACC)(=.*)?"))
                .forEach(lastFlags::add);
        this.libraries = options.libraries();
    }

    /** Has the directives of one standard ignored, and the macro that announces it undefined. */
    private void ignore(String pragma, String macro) {
        ignoredPragmas.add(pragma);
        lastFlags.add("-U" + macro);
    }

    /** Compiles against the system's C++ library, and with {@code openMp} leaves its directives to clang. */
    public void targetNativeHost(boolean openMp) {
        forSulong = false;
        hasTeams = openMp;
    }

    /** Leaves them out of {@link #filesRead}. */
    public void omitSystemHeaders() {
        listsSystemHeaders = false;
    }

    /** The sources and headers of all that has been compiled. */
    public Set<String> filesRead() {
        return filesRead;
    }

    /** The text of a source after preprocessing, with its directives as they were written. */
    public String preprocess(Path source, InputKind kind, List<String> flags) throws IOException {
        return expand(source, kind == InputKind.CXX, flags);
    }

    public Path compile(Path source, InputKind kind) throws IOException {
        return generate(rewritten(source, kind, List.of()), kind, List.of());
    }

    /** The preprocessed source, in which directives have become code. {@code flags} may define further macros. */
    public Path rewritten(Path source, InputKind kind, List<String> flags) throws IOException {
        lastFlags.addAll(flags);
        return workspace.write(kind == InputKind.CXX ? "ii" : "i", rewrite(source, kind == InputKind.CXX));
    }

    /** The bitcode of that, or whatever {@code more} flags make of it. */
    public Path generate(Path rewritten, InputKind kind, List<String> more) throws IOException {
        List<String> flags = flags(kind == InputKind.CXX, Toolchain.GENERATE);
        // With "." for its directory, clang records the names of files as they were given.
        flags.addAll(List.of("-fopenmp", "-g", "-fdebug-compilation-dir=.", "-undef"));
        flags.addAll(more);
        return workspace.make(more.contains("-S") ? "ll" : "bc", "clang", flags, rewritten);
    }

    /** The specification lets a macro replace any word of a directive. Only if that fails are OpenACC's words spared. */
    private String rewrite(Path source, boolean cxx) throws IOException {
        try {
            return rewrite(preprocess(source, cxx, List.of()), cxx, List.of());
        } catch (Failure failure) {
            List<String> predefined = userFlags.stream()
                    .filter(flag -> flag.startsWith("-D"))
                    .map(flag -> flag.substring(2).split("[=(]", 2)[0])
                    .toList();
            ClauseWords words = new ClauseWords(inlineIncludes(source, cxx, failure), predefined);
            if (words.hidden().isEmpty()) {
                throw failure;
            }
            Path hidden = workspace.write("txt", words.text());
            String text = preprocess(hidden, cxx, List.of());
            filesRead.remove(hidden.toString());
            Diagnostic warning = Diagnostic.warning(
                    new Position(source.toString(), 0, 0),
                    "directives use the name of a macro as a word of OpenACC, which other compilers would replace; rename "
                            + String.join(", ", words.hidden()));
            return rewrite(ClauseWords.reveal(text), cxx, List.of(warning));
        }
    }

    /** An attempt that fails says nothing. */
    private String rewrite(String preprocessed, boolean cxx, List<Diagnostic> earlier) {
        List<Diagnostic> warnings = new ArrayList<>(earlier);
        String rewritten = Rewriter.rewrite(preprocessed, cxx, hasTeams, warnings::add);
        warnings.forEach(workspace.warnings());
        return rewritten;
    }

    private String inlineIncludes(Path source, boolean cxx, Failure original) throws IOException {
        try {
            return preprocess(source, cxx, List.of("-frewrite-includes", "-w"));
        } catch (Failure again) {
            throw original;
        }
    }

    private String preprocess(Path source, boolean cxx, List<String> more) throws IOException {
        List<String> flags = new ArrayList<>(more);
        flags.addAll(List.of("-include", "accrun_abi.h"));
        String text = expand(source, cxx, flags);
        if (cxx && RestrictKeyword.isUsed(text)) {
            flags.add(RestrictKeyword.FLAG);
            text = expand(source, cxx, flags);
        }
        for (String pragma : ignoredPragmas) {
            text = text.replaceAll("(?md)^[ \\t]*#pragma " + pragma + "\\b.*", "");
        }
        return text;
    }

    /** MPI's header is on no compiler's own path, so its wrapper is asked where it is. */
    private String expand(Path source, boolean cxx, List<String> more) throws IOException {
        try {
            return runPreprocessor(source, cxx, more);
        } catch (Failure failure) {
            if (soughtMpi || !String.valueOf(failure.getMessage()).contains("'mpi.h' file not found")) {
                throw failure;
            }
            soughtMpi = true;
            lastFlags.addAll(MpiWrapper.forLibraries(libraries)
                    .orElseThrow(() -> MpiWrapper.absent(failure))
                    .compilerFlags());
            return runPreprocessor(source, cxx, more);
        }
    }

    private String runPreprocessor(Path source, boolean cxx, List<String> more) throws IOException {
        Path dependencies = workspace.newFile("d");
        List<String> flags = flags(cxx, PREPROCESS);
        flags.addAll(hasTeams ? List.of("-fopenmp", "-D__ACCRUN_LIBOMP") : List.of("-D_OPENMP=201511"));
        flags.addAll(lastFlags);
        flags.addAll(more);
        flags.addAll(List.of("-isystem", support.headers().toString()));
        flags.addAll(List.of(
                listsSystemHeaders ? "-MD" : "-MMD",
                "-MT",
                "",
                "-MF",
                dependencies.toString(),
                "-x",
                cxx ? "c++" : "c"));
        String text = Workspace.read(workspace.make("i", "clang", flags, source));
        addDependencies(new String(Files.readAllBytes(dependencies), StandardCharsets.UTF_8));
        return text;
    }

    private void addDependencies(String makeRule) {
        String files = makeRule.substring(makeRule.indexOf(':') + 1)
                .replaceAll("\\\\\r?\n", " ")
                .strip();
        for (String file : files.split("(?<!\\\\)\\s+", -1)) {
            String name = file.replace("\\ ", " ").replace("\\#", "#").replace("$$", "$");
            if (!Sysroot.holds(name)) {
                filesRead.add(name);
            }
        }
    }

    /** The step's own flags come last, so that they win. */
    private List<String> flags(boolean cxx, List<String> step) {
        List<String> flags = new ArrayList<>(COMMON);
        if (cxx && forSulong) {
            flags.add("-stdlib=libc++");
        }
        for (String flag : userFlags) {
            // One command may hold both languages, and a standard is that of one of them.
            if (!flag.startsWith("-std=") || flag.contains("++") == cxx) {
                flags.add(flag);
            }
        }
        flags.addAll(step);
        return flags;
    }
}
