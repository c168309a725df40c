package org.accrun.tools.source;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;
import org.accrun.frontend.ProgramFile;

/** The source files of a program: those that it stores, and else those on the disk. One that is in neither has no lines. */
public final class Sources {
    private final ProgramFile program;
    private final Map<String, SourceFile> files = new ConcurrentHashMap<>();

    public Sources(ProgramFile program) {
        this.program = program;
    }

    public SourceFile file(String name) {
        return files.computeIfAbsent(name, _ -> SourceFile.of(name, read(name)));
    }

    private List<String> read(String name) {
        List<String> stored = IntStream.iterate(1, line -> line + 1)
                .mapToObj(line -> program.sourceLine(name, line))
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
