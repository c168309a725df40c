package org.accrun.frontend.driver;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import org.accrun.compiler.diagnostic.Diagnostic;
import org.accrun.compiler.diagnostic.Failure;
import org.accrun.compiler.diagnostic.Position;
import org.accrun.frontend.ProgramFile;
import org.accrun.frontend.files.AtomicFile;
import org.accrun.frontend.files.CacheDirectory;
import org.accrun.frontend.toolchain.Support;
import org.accrun.frontend.toolchain.Workspace;
import org.jspecify.annotations.Nullable;

/** Does what a C compiler would with a command line. It writes to the standard streams, and throws a {@link Failure}. */
public final class Driver {
    private final Request request;
    private final Workspace workspace;
    private final Support support;

    private Driver(Request request, Workspace workspace) throws IOException {
        this.request = request;
        this.workspace = workspace;
        this.support = Support.of(workspace);
    }

    /**
     * Runs one command.
     *
     * @param home the installation that the linked file is to run on
     * @param explain is given the program if {@code -Minfo} asks about its loops
     */
    public static void run(List<String> arguments, boolean cxx, String home, Consumer<ProgramFile> explain) {
        Consumer<Diagnostic> warnings = System.err::println;
        Request request = new Request(arguments, cxx, warnings);
        try (Workspace workspace = Workspace.open(warnings)) {
            new Driver(request, workspace).run(home, explain);
        } catch (IOException e) {
            throw CacheDirectory.unwritable(CacheDirectory.path(), AtomicFile.reason(e));
        }
    }

    private void run(String home, Consumer<ProgramFile> explain) throws IOException {
        if (!request.questions.isEmpty()) {
            System.out.print(workspace.run("clang", request.questions));
            return;
        }
        if (request.verbose) {
            describeToolchain();
        }
        if (request.inputs.isEmpty() && request.libraries().isEmpty()) {
            if (request.verbose) {
                return;
            }
            throw Failure.program(Position.UNKNOWN, "no input files");
        }
        checkFiles();
        boolean links = request.stage == Request.Stage.LINK
                && (request.inputs.isEmpty() || !request.inputs.stream().allMatch(Input::isHeader));
        List<String> arguments = new ArrayList<>(request.linkerArguments);
        for (Input input : request.inputs) {
            workspace
                    .progress()
                    .set("compiling " + input.file(), request.inputs.indexOf(input) + 1, request.inputs.size());
            if (links && input.isHeader()) {
                arguments.set(input.place(), "");
            } else if (input.language() != Input.Language.LINKER || request.stage == Request.Stage.PREPROCESS) {
                arguments.set(input.place(), compile(input, links));
            } else if (!links) {
                workspace
                        .warnings()
                        .accept(Diagnostic.warning(at(input.file()), "is not used, since nothing is linked"));
            }
        }
        if (links) {
            arguments.removeIf(String::isEmpty);
            Path output = Objects.requireNonNullElse(request.output, Path.of("a.out"));
            workspace.progress().set("linking " + output);
            Link link = new Link(workspace, support, request, arguments, output);
            Path linked = link.run(home, explain);
            Optional<Path> bitcode = link.bitcode();
            if (bitcode.isEmpty() || !output.toString().endsWith(".bc")) {
                deliver(linked, output);
            }
            bitcode.ifPresent(file -> deliver(file, Path.of(output.toString().replaceFirst("(\\.bc)?$", ".bc"))));
        }
    }

    /** Build tools read the search path for headers from this. */
    private void describeToolchain() {
        boolean cxx = request.inputs.stream().anyMatch(Input::isCxx);
        System.err.print(workspace.run(
                "clang", List.of("-v", "-fsyntax-only", "-Qunused-arguments", cxx ? "-xc++" : "-xc", "-")));
    }

    private void checkFiles() throws IOException {
        Path output = request.output;
        for (Input input : request.inputs) {
            if (!input.isStandardInput() && !Files.exists(input.file())) {
                throw Failure.program(at(input.file()), "no such file");
            }
            if (output != null
                    && !input.isStandardInput()
                    && Files.isRegularFile(output)
                    && Files.isSameFile(output, input.file())) {
                throw Failure.program(at(output), "is both an input and the output; give -o another name");
            }
        }
        long sources = request.inputs.stream()
                .filter(input -> input.language() != Input.Language.LINKER)
                .count();
        if (output != null && sources > 1 && request.stage != Request.Stage.LINK) {
            throw Failure.program(Position.UNKNOWN, "-o names one file, and each of the sources makes its own");
        }
    }

    /** Gives the path of the object, if one is made. */
    private String compile(Input input, boolean links) throws IOException {
        Compilation compilation = new Compilation(workspace, support, request, input);
        if (request.stage == Request.Stage.PREPROCESS) {
            String text = compilation.preprocessed();
            if (!request.dependencies.only) {
                deliver(workspace.write("i", text), request.output);
            }
            writeRule(compilation, input, input.renamed(".o"));
            return "";
        }
        Path object = compilation.object();
        Path output = Objects.requireNonNullElse(
                request.output, input.isHeader() ? Path.of(input.file() + ".gch") : input.renamed(".o"));
        writeRule(compilation, input, output);
        if (!links && request.stage != Request.Stage.CHECK) {
            deliver(object, output);
        }
        return object.toString();
    }

    private void writeRule(Compilation compilation, Input input, Path target) throws IOException {
        Dependencies dependencies = request.dependencies;
        if (dependencies.wanted) {
            Path named = request.output;
            Path beside = named == null ? input.renamed(".d") : Input.withExtension(named, ".d");
            String rule = dependencies.rule(target, compilation.filesRead());
            deliver(
                    Files.writeString(workspace.newFile("d"), rule, StandardCharsets.UTF_8),
                    dependencies.file != null ? dependencies.file : dependencies.only ? named : beside);
        }
    }

    /** Without a name, or with {@code -}, the file goes to standard output. */
    private static void deliver(Path made, @Nullable Path output) {
        try {
            if (output == null || output.toString().equals("-")) {
                Files.copy(made, System.out);
                System.out.flush();
            } else {
                AtomicFile.copy(made, output);
            }
        } catch (IOException e) {
            throw Failure.machine("cannot write " + output + ": " + AtomicFile.reason(e));
        }
    }

    private static Position at(Path file) {
        return new Position(file.toString(), 0, 0);
    }
}
