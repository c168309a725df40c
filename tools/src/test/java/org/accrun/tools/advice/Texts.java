package org.accrun.tools.advice;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.accrun.tools.source.SourceFile;
import org.accrun.tools.source.Sources;
import org.accrun.tools.source.Statement;

/** A program of one file. */
record Texts(Sources sources, SourceFile file) {
    static Texts of(Path path, String text) throws IOException {
        Sources sources = new Sources(List.of(Files.writeString(path, text)));
        return new Texts(sources, sources.given().getFirst());
    }

    Statement loopAt(int line) {
        return file.statements().stream()
                .filter(statement -> statement.isLoop() && statement.line() == line)
                .findFirst()
                .orElseThrow();
    }
}
