package org.accrun.tools.run;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import org.accrun.compiler.diagnostic.Failure;
import org.accrun.frontend.files.AtomicFile;
import org.jspecify.annotations.Nullable;

/** Where the report, the page or the trace goes. */
record ReportFile(String what, Path path) {
    /** Finds a wrong path before a long run. Gives null for an empty name. */
    static @Nullable ReportFile reserve(String what, String name, String example) {
        if (name.isEmpty()) {
            return null;
        }
        if (name.matches("(?is).*\\.(c|cc|cp|cpp|cxx|c\\+\\+|h|hpp|bc)")) {
            throw Failure.machine(what + " would overwrite " + name + "; give it a name such as " + example);
        }
        ReportFile file = new ReportFile(what, Path.of(name));
        try {
            AtomicFile.probe(file.path);
        } catch (IOException e) {
            throw file.unwritten(e);
        }
        return file;
    }

    void write(String text) {
        try {
            AtomicFile.write(path, text.getBytes(StandardCharsets.UTF_8));
        } catch (IOException e) {
            throw unwritten(e);
        }
    }

    private Failure unwritten(IOException e) {
        return Failure.machine("cannot write " + what + " " + path + ": " + AtomicFile.reason(e));
    }
}
