package org.accrun.frontend.files;

import java.nio.file.Path;
import org.accrun.compiler.diagnostic.Failure;

/** Where accrun keeps what it can make again. */
public final class CacheDirectory {
    private CacheDirectory() {}

    /** It may not exist yet. */
    public static Path path() {
        String own = System.getProperty("accrun.cache", System.getenv().getOrDefault("ACCRUN_CACHE", ""));
        String shared = System.getenv().getOrDefault("XDG_CACHE_HOME", "");
        String home = System.getenv().getOrDefault("HOME", System.getProperty("user.home"));
        if (!own.isEmpty()) {
            return Path.of(own);
        }
        return shared.isEmpty() ? Path.of(home, ".cache", "accrun") : Path.of(shared, "accrun");
    }

    public static Failure unwritable(Path directory, String reason) {
        return Failure.machine("cannot write to the cache " + directory + ": " + reason
                + "; set ACCRUN_CACHE to a directory that has room and is writable");
    }
}
