package org.accrun.frontend.files;

import java.io.File;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Optional;
import org.accrun.compiler.diagnostic.Failure;
import org.accrun.compiler.diagnostic.Position;

/** Reads the files that the user names, and words what is wrong with one. */
public final class InputFiles {
    private InputFiles() {}

    public static byte[] read(Path path) {
        try {
            return Files.readAllBytes(path);
        } catch (NoSuchFileException _) {
            throw failure(path, "no such file");
        } catch (IOException e) {
            throw failure(path, "cannot be read: " + AtomicFile.reason(e));
        }
    }

    public static Failure failure(Path path, String message) {
        return Failure.program(new Position(path.toString(), 0, 0), message);
    }

    /** What is stored of a source file, which is nothing of the system's headers. */
    public static Optional<String> sourceText(String file) {
        if (file.startsWith("/usr/") || !new File(file).isFile()) {
            return Optional.empty();
        }
        String text = new String(read(Path.of(file)), StandardCharsets.UTF_8);
        return Optional.of(text.startsWith("\uFEFF") ? text.substring(1) : text);
    }
}
