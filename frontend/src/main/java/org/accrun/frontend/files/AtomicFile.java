package org.accrun.frontend.files;

import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;

/** Writes a file so that no reader, and no interruption, ever sees part of it. */
public final class AtomicFile {
    private AtomicFile() {}

    /** A link is followed. A device or a pipe, such as /dev/null or /dev/stdout, is written to and not replaced. */
    public static void write(Path path, byte[] bytes) throws IOException {
        if (isStream(path)) {
            Files.write(path, bytes, StandardOpenOption.APPEND);
            return;
        }
        Path target = target(path);
        Path partial = partial(target);
        try {
            Files.write(partial, bytes);
            Files.move(partial, target, StandardCopyOption.ATOMIC_MOVE);
        } finally {
            Files.deleteIfExists(partial);
        }
    }

    /** Copies a file with its permissions. As with a linker, a link is replaced and not followed. */
    public static void copy(Path from, Path to) throws IOException {
        if (isStream(to)) {
            write(to, Files.readAllBytes(from));
            return;
        }
        Path partial = partial(to);
        try {
            Files.move(Files.copy(from, partial), to, StandardCopyOption.ATOMIC_MOVE);
        } finally {
            Files.deleteIfExists(partial);
        }
    }

    /** Fails as {@link #write} would for a wrong path, and changes nothing. */
    public static void probe(Path path) throws IOException {
        if (Files.isDirectory(path)) {
            throw new FileSystemException(path.toString(), null, "Is a directory");
        }
        if (!isStream(path)) {
            Files.delete(Files.createFile(partial(target(path))));
        }
    }

    private static boolean isStream(Path path) {
        return (Files.exists(path) && !Files.isRegularFile(path))
                || (Files.isSymbolicLink(path) && (path.startsWith("/dev") || path.startsWith("/proc")));
    }

    private static Path target(Path path) throws IOException {
        return Files.exists(path) ? path.toRealPath() : path;
    }

    /** Not createTempFile, whose files only their owner may read. */
    private static Path partial(Path target) {
        Path partial =
                target.resolveSibling(".accrun." + ProcessHandle.current().pid() + "." + System.nanoTime());
        // After Ctrl-C the JVM ends without running `finally`.
        partial.toFile().deleteOnExit();
        return partial;
    }

    /** Why an operation on a file failed, in the words of the operating system. */
    public static String reason(IOException e) {
        return switch (e) {
            case NoSuchFileException _ -> "No such file or directory";
            case AccessDeniedException _ -> "Permission denied";
            case FileSystemException failure when failure.getReason() != null -> failure.getReason();
            default -> String.valueOf(e.getMessage());
        };
    }
}
