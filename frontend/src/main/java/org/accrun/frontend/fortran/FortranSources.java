package org.accrun.frontend.fortran;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SequencedMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.accrun.compiler.diagnostic.Failure;
import org.accrun.frontend.toolchain.ProgressNotes;
import org.accrun.frontend.toolchain.Support;
import org.accrun.frontend.toolchain.Workspace;

/** Compiles the Fortran sources of one program in an order that their modules allow. The modules stay in the workspace. */
public final class FortranSources {
    private static final Pattern DIRECTIVE = Pattern.compile("(?im)^\\s*[!c*]\\$acc");

    private final Path modules;
    private final ProgressNotes progress;
    private final FortranCompiler compiler;
    private final List<Path> searched = new ArrayList<>();
    private final Set<String> filesRead = new LinkedHashSet<>();

    public FortranSources(Workspace workspace, Support support, List<String> flags) throws IOException {
        modules = workspace.newDirectory();
        progress = workspace.progress();
        List<String> own =
                flags.stream().map(flag -> flag.replaceFirst("^-J", "-I")).toList();
        own.stream().filter(flag -> flag.startsWith("-I")).forEach(flag -> searched.add(Path.of(flag.substring(2))));
        compiler = new FortranCompiler(workspace, support, own, modules);
    }

    /** The sources, what they include, and the modules that they may have read. */
    public Set<String> filesRead() {
        return filesRead;
    }

    /** Gives the IR of each. With {@code alone}, they are the whole program, which may then have no directive at all. */
    public Map<Path, Path> compile(List<Path> sources, boolean alone) throws IOException {
        boolean directives = !alone;
        for (Path source : sources) {
            progress.set("reading " + source);
            String text = compiler.preprocess(source, List.of("-fpreprocess-include-lines"));
            filesRead.add(source.toString());
            filesRead.addAll(compiler.filesIn(text));
            directives |= DIRECTIVE.matcher(text).find();
        }
        if (!directives) {
            compiler.offloadConcurrent();
        }
        Set<String> foreign = new HashSet<>();
        for (Path directory : searched) {
            for (Path module : modulesIn(directory).keySet()) {
                filesRead.add(directory.resolve(module).toString());
                foreign.add(module.toString());
            }
        }
        // A source may have read an old module from a directory of -I before another source made the new one.
        Map<Path, String> before;
        Map<Path, Path> compiled;
        int rounds = 0;
        do {
            before = modulesIn(modules);
            compiled = inOrder(sources);
        } while (rounds++ < sources.size()
                && !before.equals(modulesIn(modules))
                && modulesIn(modules).keySet().stream().anyMatch(module -> foreign.contains(module.toString())));
        return compiled;
    }

    /** A source that fails for lack of modules is tried again once one of those has been made. */
    private Map<Path, Path> inOrder(List<Path> sources) throws IOException {
        Map<Path, Path> compiled = new HashMap<>();
        SequencedMap<Path, Failure> waiting = new LinkedHashMap<>();
        Deque<Path> ready = new ArrayDeque<>(sources);
        while (!ready.isEmpty()) {
            Path source = ready.pop();
            waiting.remove(source);
            progress.set("compiling " + source, compiled.size() + 1, sources.size());
            try {
                compiled.put(source, compiler.compile(source));
                waiting.forEach((other, failure) -> {
                    if (!ready.contains(other)
                            && FlangMessages.missingModules(failure).stream().allMatch(this::isMade)) {
                        ready.add(other);
                    }
                });
            } catch (Failure failure) {
                if (FlangMessages.missingModules(failure).isEmpty()) {
                    throw failure;
                }
                waiting.put(source, failure);
            }
        }
        if (!waiting.isEmpty()) {
            throw new Failure(
                    Failure.Kind.PROGRAM,
                    waiting.values().stream()
                            .flatMap(failure -> failure.diagnostics().stream().limit(1))
                            .toList());
        }
        return compiled;
    }

    /** A submodule's file has the name of its module in front. */
    private boolean isMade(String module) {
        return Stream.of(Objects.requireNonNull(modules.toFile().list()))
                .anyMatch(file -> file.equals(module + ".mod") || file.endsWith("-" + module + ".mod"));
    }

    private static Map<Path, String> modulesIn(Path directory) throws IOException {
        Map<Path, String> texts = new TreeMap<>();
        for (String name :
                Objects.requireNonNullElse(directory.toAbsolutePath().toFile().list(), new String[0])) {
            if (name.endsWith(".mod")) {
                texts.put(Path.of(name), Workspace.read(directory.resolve(name)));
            }
        }
        return texts;
    }
}
