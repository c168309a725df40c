package org.accrun.language;

import java.io.IOException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.accrun.compiler.diagnostic.Failure;
import org.jspecify.annotations.Nullable;

/** Where the report goes. */
record ReportFile(Path path) {
    /** Empties the file, so that a wrong path is found before a long run. Gives null for an empty name. */
    static @Nullable ReportFile reserve(String name) {
        if (name.isEmpty()) {
            return null;
        }
        if (Stream.of(".c", ".cpp", ".bc").anyMatch(name::endsWith)) {
            throw Failure.machine("the report would overwrite " + name + "; give it a name such as run.json");
        }
        ReportFile file = new ReportFile(Path.of(name));
        file.write("");
        return file;
    }

    void write(String json) {
        try {
            Files.writeString(path, json);
        } catch (IOException e) {
            boolean noReason = e instanceof FileSystemException refused && refused.getReason() == null;
            throw Failure.machine("cannot write the report "
                    + (noReason ? path + "; check that its directory exists and is writable" : e.getMessage()));
        }
    }
}
