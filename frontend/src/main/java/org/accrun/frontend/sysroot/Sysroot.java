package org.accrun.frontend.sysroot;

import java.io.IOException;
import java.lang.foreign.Linker;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import org.accrun.compiler.diagnostic.Failure;
import org.jspecify.annotations.Nullable;

/**
 * Linux's headers, and the names in its C library. On Linux they are the system's own. The distribution for Windows has a
 * copy, so that a program is the same wherever it was compiled.
 */
public final class Sysroot {
    private static final @Nullable String COPY = System.getProperty("accrun.sysroot");

    private Sysroot() {}

    /** Leads clang to the copy, and has it record each header under the name that it has on Linux. */
    public static List<String> clangFlags() {
        return COPY == null
                ? List.of()
                : List.of(
                        "--sysroot=" + COPY,
                        "-stdlib++-isystem" + COPY + "/usr/include/c++/v1",
                        "-fdebug-prefix-map=" + COPY + "=",
                        "-Qunused-arguments");
    }

    /** Whether a file belongs to the copy, and so changes only with accrun itself. */
    public static boolean holds(String file) {
        return COPY != null && Path.of(file).startsWith(COPY);
    }

    /** Whether the C library has a function or a variable of this name. */
    public static boolean defines(String name) {
        return COPY == null ? Linker.nativeLinker().defaultLookup().find(name).isPresent() : Names.ALL.contains(name);
    }

    private static final class Names {
        static final Set<String> ALL = read(Path.of(String.valueOf(COPY), "names"));

        private static Set<String> read(Path file) {
            try {
                return Set.copyOf(Files.readAllLines(file));
            } catch (IOException _) {
                throw Failure.machine("cannot read " + file + "; unpack accrun again");
            }
        }
    }
}
