package org.accrun.frontend;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import org.accrun.compiler.diagnostic.Diagnostic;
import org.accrun.compiler.diagnostic.Failure;
import org.accrun.compiler.diagnostic.Position;
import org.accrun.frontend.files.AtomicFile;
import org.accrun.frontend.files.CacheFile;
import org.accrun.frontend.files.Fingerprint;

/**
 * The cached programs that one command has made. A list of the files that the command last read leads to the entry for
 * their present contents, so that finding it takes no preprocessor.
 */
final class ProgramCache {
    private final Path directory;
    private final String command;

    private final List<Path> includeDirectories;

    ProgramCache(Path cacheDirectory, String command, List<Path> includeDirectories) {
        this.includeDirectories = includeDirectories;
        this.directory = cacheDirectory.resolve("programs");
        this.command = command;
    }

    /** The program, if it is up to date. Its warnings are then given again. */
    Optional<Path> find(Consumer<Diagnostic> warnings) {
        try {
            Optional<byte[]> files = CacheFile.read(directory.resolve(command + ".files"));
            if (files.isEmpty()) {
                return Optional.empty();
            }
            String entry = entry(
                    new String(files.get(), StandardCharsets.UTF_8).lines().toList());
            Path program = directory.resolve(entry + ".bc");
            Optional<byte[]> given = CacheFile.read(directory.resolve(entry + ".warnings"));
            // With its signature damaged, a program would pass for plain bitcode, which has no checksum.
            if (given.isEmpty() || ProgramFile.read(program).isPlain()) {
                return Optional.empty();
            }
            decode(given.get()).forEach(warnings);
            return Optional.of(program);
        } catch (IOException | Failure _) {
            // Any part of the cache may be deleted or damaged, and a header may be gone: compiling again mends all
            // that.
            return Optional.empty();
        }
    }

    Path store(Collection<String> filesRead, byte[] program, List<Diagnostic> warnings) throws IOException {
        String entry = entry(filesRead);
        CacheFile.write(directory.resolve(entry + ".warnings"), encode(warnings));
        AtomicFile.write(directory.resolve(entry + ".bc"), program);
        CacheFile.write(
                directory.resolve(command + ".files"),
                String.join("\n", filesRead).getBytes(StandardCharsets.UTF_8));
        return directory.resolve(entry + ".bc");
    }

    private String entry(Collection<String> files) throws IOException {
        Fingerprint fingerprint = new Fingerprint().add(command);
        for (String file : files) {
            if (file.startsWith("/usr/")) {
                fingerprint.addInstalled(Path.of(file));
            } else {
                fingerprint.add(file).add(Files.readAllBytes(Path.of(file)));
            }
        }
        addRivals(files, fingerprint);
        return fingerprint.name();
    }

    /** Adds the files that an {@code #include} of those might find instead, because they have the same name in a searched directory. */
    private void addRivals(Collection<String> files, Fingerprint fingerprint) {
        Set<Path> searched = new LinkedHashSet<>(includeDirectories);
        files.stream()
                .filter(file -> !file.startsWith("/usr/"))
                .forEach(file -> searched.add(Path.of(file).resolveSibling("")));
        for (Path searchedDirectory : searched) {
            String[] names = searchedDirectory.toAbsolutePath().toFile().list();
            Set<String> entries = names == null ? Set.of() : Set.of(names);
            for (String file : files) {
                Path path = Path.of(file);
                for (int first = 0; first < path.getNameCount(); first++) {
                    if (entries.contains(path.getName(first).toString())) {
                        Path rival = searchedDirectory.resolve(path.subpath(first, path.getNameCount()));
                        fingerprint.add(Files.exists(rival) ? rival.toString() : "");
                    }
                }
            }
        }
    }

    private static byte[] encode(List<Diagnostic> warnings) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        DataOutputStream out = new DataOutputStream(bytes);
        for (Diagnostic warning : warnings) {
            out.writeBoolean(warning.severity() == Diagnostic.Severity.NOTE);
            out.writeUTF(warning.position().file());
            out.writeInt(warning.position().line());
            out.writeInt(warning.position().column());
            out.writeUTF(warning.variable());
            out.writeUTF(warning.message());
        }
        return bytes.toByteArray();
    }

    private static List<Diagnostic> decode(byte[] bytes) throws IOException {
        DataInputStream in = new DataInputStream(new ByteArrayInputStream(bytes));
        List<Diagnostic> warnings = new ArrayList<>();
        while (in.available() > 0) {
            warnings.add(new Diagnostic(
                    in.readBoolean() ? Diagnostic.Severity.NOTE : Diagnostic.Severity.WARNING,
                    new Position(in.readUTF(), in.readInt(), in.readInt()),
                    in.readUTF(),
                    in.readUTF()));
        }
        return warnings;
    }
}
