package org.accrun.language;

import com.oracle.truffle.api.source.Source;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Matcher;
import org.accrun.compiler.diagnostic.Failure;
import org.accrun.compiler.diagnostic.Position;
import org.accrun.frontend.CompileOptions;
import org.accrun.frontend.Frontend;

/** The files that make up a program, and how they are compiled. */
record ProgramInputs(List<Path> files, CompileOptions options) {
    /** The type of a source that is one C, C++ or bitcode file. */
    static final String FILE = "application/x-openacc-file";

    /** The type of a source that is C or C++ in a string. It is C unless its name has an extension of C++. */
    static final String TEXT = "text/x-openacc";

    /** The type of a source that lists files and compiler flags, with a NUL after each. A flag is joined to its value. */
    static final String COMMAND_LINE = "text/x-openacc-command-line";

    private static final String MANAGED = "-gpu=managed";
    private static final byte[] BOM = "\uFEFF".getBytes(StandardCharsets.UTF_8);

    static ProgramInputs of(Source source) {
        if (COMMAND_LINE.equals(source.getMimeType())) {
            return fromCommandLine(source.getCharacters().toString().split("\0"));
        }
        try {
            byte[] contents = contentsOf(source);
            Path path = source.getPath() == null ? null : Path.of(source.getPath());
            if (path == null || !Files.isRegularFile(path)) {
                return fromMemory(source.getName(), contents, List.of());
            }
            return Arrays.equals(contents, Files.readAllBytes(path))
                    ? new ProgramInputs(List.of(path), CompileOptions.NONE)
                    : fromMemory(
                            source.getPath(),
                            contents,
                            List.of("-I" + path.toAbsolutePath().getParent()));
        } catch (IOException e) {
            throw Failure.program(new Position(source.getName(), 0, 0), "cannot be read: " + e.getMessage());
        }
    }

    private static byte[] contentsOf(Source source) throws IOException {
        if (source.hasBytes()) {
            return source.getBytes().toByteArray();
        }
        // Truffle takes whatever lies in a jar for text.
        if (source.getURL() != null && source.getName().endsWith(".bc")) {
            try (InputStream in = source.getURL().openStream()) {
                return in.readAllBytes();
            }
        }
        return source.getCharacters().toString().getBytes(StandardCharsets.UTF_8);
    }

    /** The compiler reads a file in the cache, and messages give the source's own name. */
    private static ProgramInputs fromMemory(String name, byte[] contents, List<String> flags) {
        Matcher named = FileTypes.EXTENSION.matcher(name);
        String extension = named.find() ? named.group() : ".c";
        ByteArrayOutputStream file = new ByteArrayOutputStream();
        int start = 0;
        if (!extension.equalsIgnoreCase(".bc")) {
            String quoted = name.replaceAll("[\\\\\"]", "\\\\$0").replaceAll("\\R", " ");
            file.writeBytes(("#line 1 \"" + quoted + "\"\n").getBytes(StandardCharsets.UTF_8));
            start = Arrays.equals(contents, 0, Math.min(BOM.length, contents.length), BOM, 0, BOM.length)
                    ? BOM.length
                    : 0;
        }
        file.write(contents, start, contents.length - start);
        return new ProgramInputs(
                List.of(Frontend.fileOf(file.toByteArray(), extension)),
                new CompileOptions(flags, List.of(), List.of(), false));
    }

    private static ProgramInputs fromCommandLine(String[] words) {
        List<Path> files = new ArrayList<>();
        List<String> flags = new ArrayList<>();
        List<String> libraries = new ArrayList<>();
        List<Path> directories = new ArrayList<>();
        for (String word : words) {
            if (word.startsWith("-l")) {
                libraries.add(word.substring(2));
            } else if (word.startsWith("-L")) {
                directories.add(Path.of(word.substring(2)));
            } else if (word.startsWith("-")) {
                flags.add(word);
            } else {
                files.add(Path.of(word));
            }
        }
        return new ProgramInputs(
                files,
                new CompileOptions(
                        flags.stream().filter(flag -> !flag.equals(MANAGED)).toList(),
                        libraries,
                        directories,
                        flags.contains(MANAGED)));
    }
}
