package org.accrun.frontend.files;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;

/** Keeps the cache from growing without end. Whatever it deletes is made again when it is needed. */
public final class CacheSweep {
    private static final Duration INTERVAL = Duration.ofDays(1);
    private static final Duration UNUSED = Duration.ofDays(30);
    private static final long MAX_BYTES = 1L << 30;

    /** File systems note a read only once a day, so a file that seems younger than this may be in use. */
    private static final Duration IN_USE = Duration.ofDays(2);

    private record Entry(Path path, Instant used, long bytes) {}

    private CacheSweep() {}

    public static void runIfDue(Path cache) {
        File stamp = cache.resolve("swept").toFile();
        if (!isOlder(Instant.ofEpochMilli(stamp.lastModified()), INTERVAL) || !Files.isDirectory(cache)) {
            return;
        }
        // Before the stamp, for which a full disk has no room.
        run(cache, MAX_BYTES);
        try {
            AtomicFile.write(stamp.toPath(), new byte[0]);
        } catch (IOException _) {
            // The next run sweeps again.
        }
    }

    public static void run(Path cache, long maxBytes) {
        long kept = 0;
        for (Entry entry : newestFirst(cache, "programs", "kernels", "support")) {
            kept += entry.bytes();
            if (isOlder(entry.used(), kept > maxBytes ? IN_USE : UNUSED)) {
                delete(entry.path(), cache);
            }
        }
        // A compilation that was killed outright leaves its folder.
        for (Entry entry : newestFirst(cache, "work")) {
            if (isOlder(entry.used(), IN_USE)) {
                delete(entry.path(), cache);
            }
        }
    }

    /** Deletes a file, and then each folder that this has emptied, but for the cache's own. */
    private static void delete(Path file, Path cache) {
        Path path = file;
        while (path.getNameCount() > cache.getNameCount() + 1 && path.toFile().delete()) {
            path = Objects.requireNonNull(path.getParent());
        }
    }

    private static boolean isOlder(Instant time, Duration age) {
        return time.plus(age).isBefore(Instant.now());
    }

    private static List<Entry> newestFirst(Path cache, String... folders) {
        List<Entry> entries = new ArrayList<>();
        for (String folder : folders) {
            try (Stream<Path> files = Files.walk(cache.resolve(folder))) {
                for (Path file : files.filter(Files::isRegularFile).toList()) {
                    BasicFileAttributes attributes = Files.readAttributes(file, BasicFileAttributes.class);
                    Instant used = Collections.max(List.of(attributes.lastAccessTime(), attributes.lastModifiedTime()))
                            .toInstant();
                    entries.add(new Entry(file, used, attributes.size()));
                }
            } catch (IOException | UncheckedIOException _) {
                // The folder is absent, or another process is deleting too. The next sweep finds what is left.
            }
        }
        entries.sort(Comparator.comparing(Entry::used).reversed());
        return entries;
    }
}
