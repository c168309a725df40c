package org.accrun.language;

import com.oracle.truffle.api.source.Source;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.accrun.compiler.diagnostic.Failure;
import org.accrun.compiler.diagnostic.Position;
import org.accrun.frontend.CompileOptions;

/** The files that make up a program, and how they are compiled. */
record ProgramInputs(List<Path> files, CompileOptions options) {
    /** The type of a source that is one C, C++ or bitcode file. */
    static final String FILE = "application/x-openacc-file";

    /** The type of a source that lists files and compiler flags, with a NUL after each. A flag is joined to its value. */
    static final String COMMAND_LINE = "text/x-openacc-command-line";

    static ProgramInputs of(Source source) {
        if (COMMAND_LINE.equals(source.getMimeType())) {
            return fromCommandLine(source.getCharacters().toString().split("\0"));
        }
        if (source.getPath() == null) {
            throw Failure.program(Position.UNKNOWN, source.getName() + " is not a file; build the Source from a File");
        }
        return new ProgramInputs(List.of(Path.of(source.getPath())), CompileOptions.NONE);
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
        return new ProgramInputs(files, new CompileOptions(flags, libraries, directories));
    }
}
