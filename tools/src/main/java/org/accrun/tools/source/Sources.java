package org.accrun.tools.source;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.accrun.compiler.diagnostic.Position;
import org.accrun.frontend.InputKind;
import org.accrun.frontend.ProgramFile;

/** The source files of a program: those that it stores, and else those on the disk. One that is in neither has no lines. */
public final class Sources {
    private final BiFunction<String, Integer, Optional<String>> storedLines;
    private final List<Path> inputs;
    private final Map<String, SourceFile> files = new ConcurrentHashMap<>();

    /** {@code inputs} are the files on the command line. */
    public Sources(ProgramFile program, List<Path> inputs) {
        this(program::sourceLine, inputs);
    }

    /** Only those on the disk. */
    public Sources(List<Path> inputs) {
        this((_, _) -> Optional.empty(), inputs);
    }

    private Sources(BiFunction<String, Integer, Optional<String>> storedLines, List<Path> inputs) {
        this.storedLines = storedLines;
        this.inputs = inputs;
    }

    /** The sources among the inputs. */
    public List<SourceFile> given() {
        return inputs.stream()
                .filter(input -> EnumSet.of(InputKind.C, InputKind.CXX, InputKind.FORTRAN)
                        .contains(InputKind.of(input)))
                .map(Path::toString)
                .map(this::file)
                .toList();
    }

    /** Those, and the files that have been asked for and can be read. */
    public List<SourceFile> known() {
        return Stream.concat(
                        given().stream().map(SourceFile::name),
                        files.keySet().stream().sorted())
                .distinct()
                .toList()
                .stream()
                .map(this::file)
                .filter(file -> !file.lines().isEmpty())
                .toList();
    }

    public String functionAt(Position position) {
        return file(position.file())
                .definitionAround(position.line())
                .map(Definition::name)
                .orElse("unknown");
    }

    public SourceFile file(String name) {
        return files.computeIfAbsent(name, _ -> SourceFile.of(name, read(name)));
    }

    private List<String> read(String name) {
        List<String> stored = IntStream.iterate(1, line -> line + 1)
                .mapToObj(line -> storedLines.apply(name, line))
                .takeWhile(Optional::isPresent)
                .map(Optional::orElseThrow)
                .toList();
        if (!stored.isEmpty()) {
            return stored;
        }
        try {
            return new String(Files.readAllBytes(Path.of(name)), StandardCharsets.UTF_8)
                    .replaceFirst("^\uFEFF", "")
                    .lines()
                    .toList();
        } catch (IOException elsewhere) {
            return List.of();
        }
    }
}
