package org.accrun.frontend.driver;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.accrun.compiler.diagnostic.Failure;
import org.accrun.compiler.diagnostic.Position;
import org.accrun.frontend.CompileOptions;
import org.accrun.frontend.InputKind;
import org.accrun.frontend.ProgramFile;
import org.accrun.frontend.SourceCompiler;
import org.accrun.frontend.elf.Unit;
import org.accrun.frontend.files.InputFiles;
import org.accrun.frontend.fortran.FortranCompiler;
import org.accrun.frontend.fortran.FortranFlags;
import org.accrun.frontend.object.DeviceSide;
import org.accrun.frontend.object.HostSide;
import org.accrun.frontend.toolchain.Support;
import org.accrun.frontend.toolchain.Workspace;
import org.jspecify.annotations.Nullable;

/** The way of one input from its source to an object. */
final class Compilation {

    /**
     * CMake tells a compiler by the macros that this source of its own sees. Its FindOpenACC has no flag for clang and then
     * fails, and its projects choose their flags by that name. accrun takes GCC's, so that is the name to give.
     */
    private static final String CMAKE_PROBE = "CMake(C|CXX|Fortran)CompilerId\\.\\w+";

    private static final List<String> AS_GCC = List.of("-U__clang__", "-fgnuc-version=12.2.0");
    private static final List<String> AS_GFORTRAN =
            List.of("-U__flang__", "-D__GNUC__=12", "-D__GNUC_MINOR__=2", "-D__GNUC_PATCHLEVEL__=0");

    private final Workspace workspace;
    private final Support support;
    private final Request request;
    private final Input input;
    private final Path source;
    private final SourceCompiler compiler;
    private final List<String> flags;

    Compilation(Workspace workspace, Support support, Request request, Input input) throws IOException {
        this.workspace = workspace;
        this.support = support;
        this.request = request;
        this.input = input;
        source = input.isStandardInput() ? Files.write(workspace.newFile("c"), System.in.readAllBytes()) : input.file();
        flags = new ArrayList<>(request.compilerFlags);
        flags.addAll(request.code.shaping(request.offloading.fastHost));
        if (String.valueOf(source.getFileName()).matches(CMAKE_PROBE)) {
            flags.addAll(input.language() == Input.Language.FORTRAN ? AS_GFORTRAN : AS_GCC);
        }
        compiler = compiler(flags);
        compiler.targetNativeHost(request.offloading.openMp);
    }

    private List<String> withStandards(List<String> given) {
        List<String> all = new ArrayList<>(given);
        all.addAll(request.offloading.openAcc ? List.of() : List.of("-fno-openacc"));
        all.addAll(request.offloading.openMp ? List.of() : List.of("-fno-openmp"));
        return all;
    }

    private FortranCompiler fortran() throws IOException {
        return new FortranCompiler(workspace, support, withStandards(flags), Path.of(""));
    }

    private SourceCompiler compiler(List<String> given) {
        List<String> all = withStandards(given);
        SourceCompiler made =
                new SourceCompiler(workspace, support, new CompileOptions(all, request.libraries(), List.of(), false));
        if (request.dependencies.wanted && !request.dependencies.systemHeaders) {
            made.omitSystemHeaders();
        }
        return made;
    }

    String preprocessed() throws IOException {
        if (input.language() == Input.Language.FORTRAN) {
            FortranCompiler fortran = fortran();
            String text = fortran.preprocess(source, request.listingFlags);
            compiler.filesRead().add(source.toString());
            compiler.filesRead().addAll(fortran.filesIn(text));
            return text;
        }
        return compiler.preprocess(source, kind(), request.listingFlags);
    }

    Path object() throws IOException {
        if (input.language() == Input.Language.ASSEMBLY) {
            List<String> own = new ArrayList<>(request.compilerFlags);
            own.removeIf(FortranFlags::isOwn);
            own.addAll(List.of("-c", "-Qunused-arguments", "-x", "assembler-with-cpp"));
            compiler.filesRead().add(source.toString());
            return workspace.make("o", "clang", own, source);
        }
        if (input.language() == Input.Language.FORTRAN) {
            if (request.dependencies.wanted) {
                preprocessed();
            }
            compiler.filesRead().add(source.toString());
            Path ir = fortran().compile(source);
            return object(ir, null, request.bitcode ? workspace.make("bc", "opt", List.of(), ir) : null);
        }
        if (input.isHeader()) {
            // Nothing is precompiled. An empty file satisfies the build, and the header itself is read each time.
            preprocessed();
            return workspace.write("gch", "");
        }
        if (input.language() == Input.Language.BITCODE) {
            if (!ProgramFile.read(source).isPlain()) {
                throw Failure.program(
                        new Position(source.toString(), 0, 0),
                        "is a whole program, and cannot be linked again; give its sources instead");
            }
            return object(
                    workspace.make("ll", "opt", List.of("-S", "-passes=function(instnamer)"), source),
                    null,
                    request.bitcode ? source : null);
        }
        List<String> instruments = request.code.instruments();
        Path rewritten = compiler.rewritten(source, kind(), instruments);
        // These come after the compiler's own, which they may undo.
        List<String> last = new ArrayList<>(request.code.shaping(request.offloading.fastHost));
        last.add("-S");
        Path plain = compiler.generate(rewritten, kind(), last);
        last.addAll(instruments);
        last.add("-w");
        return object(
                plain,
                instruments.isEmpty() ? null : Workspace.read(compiler.generate(rewritten, kind(), last)),
                request.bitcode ? compiler(request.compilerFlags).compile(source, kind()) : null);
    }

    /** {@code portable} is the bitcode for Sulong. */
    private Path object(Path ir, @Nullable String instrumented, @Nullable Path portable) throws IOException {
        // The link may run in another directory, or after the sources have changed.
        Map<String, String> sources = new TreeMap<>();
        for (String file : filesRead()) {
            InputFiles.sourceText(file)
                    .ifPresent(text -> sources.put(Path.of(file).normalize().toString(), text));
        }
        Offloading offloading = request.offloading;
        List<Unit> others = portable == null
                ? List.of()
                : List.of(new Unit(Files.readAllBytes(portable))
                        .with(Unit.Fact.PORTABLE, true)
                        .with(
                                Unit.Fact.CXX,
                                input.isCxx() || ProgramFile.read(portable).needsCxxLibrary()));
        return new HostSide(workspace, request.code.options(offloading.fastHost))
                .compile(
                        new DeviceSide(Workspace.read(ir)),
                        instrumented,
                        unit -> Stream.concat(
                                        Stream.of(unit.with(Unit.Fact.TARGET, offloading.target())
                                                .with(Unit.Fact.FAST_MATH, offloading.fastMath)
                                                .with(Unit.Fact.MANAGED, offloading.managed)
                                                .with(Unit.Fact.EXPLAIN, offloading.explain)
                                                .with(Unit.Fact.OPENMP, offloading.openMp)
                                                .withSources(sources)),
                                        others.stream())
                                .toList());
    }

    /** The source and its headers. accrun's own are left out: they lie in a cache, and Make stops at a file that is gone. */
    List<String> filesRead() throws IOException {
        String own = support.headers().toString();
        return compiler.filesRead().stream()
                .filter(file -> !file.startsWith(own))
                .toList();
    }

    private InputKind kind() {
        return input.isCxx() ? InputKind.CXX : InputKind.C;
    }
}
