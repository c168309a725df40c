package org.accrun.frontend.driver;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.accrun.compiler.diagnostic.Diagnostic;
import org.accrun.compiler.diagnostic.Failure;
import org.accrun.compiler.diagnostic.Position;
import org.accrun.frontend.host.MissingSymbols;
import org.accrun.frontend.toolchain.MpiWrapper;
import org.accrun.frontend.toolchain.Words;
import org.accrun.frontend.toolchain.Workspace;

/** Runs the system's linker on the user's arguments. */
final class NativeLinker {
    /** The runtime libraries of compilers. The link chooses its own, by the symbols that are used. */
    private static final Set<String> RUNTIMES =
            Set.of("-lgomp", "-lomp", "-liomp5", "-lacchost", "-laccdevice", "-lnvomp");

    private static final Map<String, String> RUNTIME_BY_SYMBOL = Map.of(
            "-lstdc++", "(?!.*St3__1)(_Z|__gxx_|__cxa_(guard|throw|begin)).*",
            "-lc++", "_Z.*St3__1.*",
            "-latomic", "__atomic_.*",
            "-lgomp", "GOACC_.*");

    private static final Pattern UNDEFINED =
            Pattern.compile("(?:(?:\\./)*(.+?):(\\d+):)?.*undefined reference to `(.*)'");

    private final Workspace workspace;
    private final Request request;
    private final List<String> arguments;

    /** {@code arguments} are the request's, with an object for each source. */
    NativeLinker(Workspace workspace, Request request, List<String> arguments) {
        this.workspace = workspace;
        this.request = request;
        this.arguments = new ArrayList<>(arguments);
        this.arguments.removeAll(RUNTIMES);
        MpiWrapper.libraryDirectories(request.libraries()).forEach(directory -> this.arguments.add("-L" + directory));
        this.arguments.addAll(request.code.instruments());
        this.arguments.addAll(request.offloading.fastHost && !request.shared ? List.of("-ffast-math") : List.of());
        this.arguments.addAll(request.cxxDriver ? List.of("--driver-mode=g++") : List.of());
        // The linker would shorten references to arrays that lie beyond 2 GB, and then fail.
        this.arguments.addAll(
                List.of("-lm", "-Wl,--no-relax", "-fuse-ld=bfd", "-Wl,--no-demangle", "-Qunused-arguments"));
        if (request.shared) {
            this.arguments.add("-shared");
        }
    }

    /** Links only to learn which objects and libraries take part. Undefined symbols are left to the second link. */
    LinkMap trial(Path start, Path output) throws IOException {
        Path map = workspace.newFile("map");
        Workspace.Outcome outcome = run(
                List.of(),
                List.of(
                        start.toString(),
                        "-Xlinker",
                        "-Map=" + map,
                        "-Wl,--cref,--unresolved-symbols=ignore-all,--noinhibit-exec"),
                output);
        if (!outcome.succeeded()) {
            throw failure(outcome.output());
        }
        return new LinkMap(new String(Files.readAllBytes(map), StandardCharsets.UTF_8), output);
    }

    /** {@code first} and {@code last} go around the user's arguments. */
    Path link(LinkMap map, List<String> first, List<String> last) throws IOException {
        List<String> all = new ArrayList<>(last);
        List<String> symbols = map.symbols();
        RUNTIME_BY_SYMBOL.keySet().stream()
                .sorted()
                .filter(library -> !library.equals("-lstdc++")
                        || !arguments.contains("-stdlib=libc++")
                        || !map.nativeObjects().isEmpty())
                .filter(library -> symbols.stream()
                        .anyMatch(
                                Pattern.compile(RUNTIME_BY_SYMBOL.get(library)).asMatchPredicate()))
                .forEach(all::add);
        if (symbols.stream().anyMatch(MpiWrapper::isFortranRoutine)
                && map.sharedLibraries().stream()
                        .noneMatch(library -> library.toString().contains("libmpi"))) {
            MpiWrapper.forFortran()
                    .ifPresent(mpi -> Stream.of("-L", "-l")
                            .forEach(flag -> mpi.values(flag).forEach(value -> all.add(flag + value))));
        }
        all.addAll(searchPath(map));
        if (request.verbose) {
            all.add("-v");
        }
        Path output = workspace.newFile("out");
        Workspace.Outcome outcome = run(first, all, output);
        if (!outcome.succeeded()) {
            throw failure(outcome.output());
        }
        System.err.print(outcome.output());
        return output;
    }

    /** Unless the user sets the run path, a library that {@code -L} found is found there again when the program runs. */
    private List<String> searchPath(LinkMap map) {
        if (arguments.stream().anyMatch(word -> word.matches("(-Wl,(.*,)?)?(--?rpath|-R)([=,].*)?"))) {
            return List.of();
        }
        return arguments.stream()
                .filter(word -> word.startsWith("-L"))
                .map(word -> Path.of(word.substring(2)).toAbsolutePath().normalize())
                .distinct()
                .filter(directory -> map.sharedLibraries().stream()
                        .anyMatch(library -> directory.equals(
                                library.toAbsolutePath().normalize().getParent())))
                .flatMap(directory -> List.of("-Xlinker", "-rpath=" + directory).stream())
                .toList();
    }

    /** The arguments go through a file, since a build may have used one because they are too long. */
    private Workspace.Outcome run(List<String> first, List<String> last, Path output) throws IOException {
        List<String> all = new ArrayList<>(first);
        all.addAll(arguments);
        all.addAll(last);
        all.addAll(List.of("-o", output.toString()));
        return workspace.attempt("clang", List.of("@" + Files.writeString(workspace.newFile("rsp"), Words.join(all))));
    }

    private static Failure failure(String output) {
        Map<String, Diagnostic> errors = new LinkedHashMap<>();
        for (String line : output.lines().toList()) {
            String text = line.replaceFirst("^(\\S*ld(\\.bfd)?|clang\\S*): (error: )?", "");
            Matcher undefined = UNDEFINED.matcher(text);
            if (undefined.matches()) {
                String symbol = undefined.group(3);
                errors.merge(
                        symbol,
                        Diagnostic.error(
                                undefined.group(1) == null
                                        ? Position.UNKNOWN
                                        : new Position(undefined.group(1), Integer.parseInt(undefined.group(2)), 0),
                                symbol.equals("main")
                                        ? "the program has no function 'main'; add the file that defines it"
                                        : MissingSymbols.undefined(symbol)),
                        (first, later) -> first.position().line() == 0 ? later : first);
            } else if (!text.startsWith("linker command failed")
                    && !text.endsWith("':")
                    && !text.contains("more undefined references")) {
                errors.put(text, Diagnostic.error(Position.UNKNOWN, text));
            }
        }
        return new Failure(Failure.Kind.PROGRAM, List.copyOf(errors.values()));
    }
}
