package org.accrun.language;

import java.io.IOException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.accrun.compiler.diagnostic.Failure;
import org.jspecify.annotations.Nullable;

/** Where the report, the page or the trace goes. */
record ReportFile(String what, Path path) {
    /** Empties the file, so that a wrong path is found before a long run. Gives null for an empty name. */
    static @Nullable ReportFile reserve(String what, String name, String example) {
        if (name.isEmpty()) {
            return null;
        }
        if (Stream.of(".c", ".cpp", ".bc").anyMatch(name::endsWith)) {
            throw Failure.machine(what + " would overwrite " + name + "; give it a name such as " + example);
        }
        ReportFile file = new ReportFile(what, Path.of(name));
        file.write("");
        return file;
    }

    void write(String text) {
        try {
            Files.writeString(path, text);
        } catch (IOException e) {
            boolean noReason = e instanceof FileSystemException refused && refused.getReason() == null;
            throw Failure.machine("cannot write " + what + " "
                    + (noReason ? path + "; check that its directory exists and is writable" : e.getMessage()));
        }
    }
}
