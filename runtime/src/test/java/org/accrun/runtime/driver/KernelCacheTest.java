package org.accrun.runtime.driver;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class KernelCacheTest {
    private static final byte[] BINARY = {1, 2, 3};

    @TempDir
    Path directory;

    @Test
    void findsOnlyTheSameTextForTheSameToolchain() {
        new KernelCache(directory, "one").store("text", () -> BINARY);
        assertArrayEquals(BINARY, new KernelCache(directory, "one").find("text").orElseThrow());
        assertTrue(new KernelCache(directory, "one").find("other").isEmpty());
        assertTrue(new KernelCache(directory, "two").find("text").isEmpty());
    }

    @Test
    void ignoresADamagedEntry() throws IOException {
        KernelCache cache = new KernelCache(directory, "one");
        cache.store("text", () -> BINARY);
        Path entry;
        try (Stream<Path> entries = Files.list(directory)) {
            entry = entries.findAny().orElseThrow();
        }
        byte[] intact = Files.readAllBytes(entry);
        for (int i = 0; i < intact.length; i++) {
            byte[] flipped = intact.clone();
            flipped[i] ^= 1;
            for (byte[] damaged : List.of(flipped, Arrays.copyOf(intact, i))) {
                Files.write(entry, damaged);
                assertTrue(cache.find("text").isEmpty());
            }
        }
    }

    @Test
    void doesWithoutADirectoryThatCannotBeMade() throws IOException {
        KernelCache cache =
                new KernelCache(Files.createFile(directory.resolve("file")).resolve("below"), "one");
        cache.store("text", () -> BINARY);
        assertTrue(cache.find("text").isEmpty());
    }
}
