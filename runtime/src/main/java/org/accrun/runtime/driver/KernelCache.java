package org.accrun.runtime.driver;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Arrays;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.zip.CRC32;
import org.jspecify.annotations.Nullable;

/**
 * Kernel binaries on disk. An entry holds a checksum, its whole key and the binary, so one that is damaged or that
 * belongs to another key is a miss. A directory that cannot be written only makes the next run slower.
 */
public final class KernelCache {
    private final @Nullable Path directory;
    private final String toolchain;

    /** {@code toolchain} names all but the text that a binary depends on: device, driver, compiler and options. */
    public KernelCache(@Nullable Path directory, String toolchain) {
        this.directory = directory;
        this.toolchain = toolchain;
    }

    public Optional<byte[]> find(String text) {
        if (directory == null) {
            return Optional.empty();
        }
        byte[] key = key(text);
        byte[] entry;
        try {
            entry = Files.readAllBytes(directory.resolve(fileName(key)));
        } catch (IOException absent) {
            return Optional.empty();
        }
        int binaryStart = Integer.BYTES + key.length;
        boolean intact = entry.length > binaryStart
                && ByteBuffer.wrap(entry).getInt() == checksum(entry, Integer.BYTES)
                && Arrays.equals(entry, Integer.BYTES, binaryStart, key, 0, key.length);
        return intact ? Optional.of(Arrays.copyOfRange(entry, binaryStart, entry.length)) : Optional.empty();
    }

    /** Asks for the binary only if there is somewhere to keep it. */
    public void store(String text, Supplier<byte[]> binary) {
        if (directory == null) {
            return;
        }
        byte[] key = key(text);
        byte[] contents = binary.get();
        ByteBuffer entry = ByteBuffer.allocate(Integer.BYTES + key.length + contents.length);
        entry.putInt(0).put(key).put(contents).putInt(0, checksum(entry.array(), Integer.BYTES));
        String name = fileName(key);
        try {
            Files.createDirectories(directory);
            Path partial =
                    directory.resolve(name + "." + ProcessHandle.current().pid() + "." + System.nanoTime());
            try {
                Files.write(partial, entry.array());
                Files.move(partial, directory.resolve(name), StandardCopyOption.ATOMIC_MOVE);
            } finally {
                Files.deleteIfExists(partial);
            }
        } catch (IOException unwritable) {
            // The kernel runs all the same.
        }
    }

    private byte[] key(String text) {
        return (toolchain + '\0' + text + '\0').getBytes(StandardCharsets.UTF_8);
    }

    private static String fileName(byte[] key) {
        return Integer.toHexString(checksum(key, 0)) + "-" + Integer.toHexString(Arrays.hashCode(key)) + ".kernel";
    }

    private static int checksum(byte[] bytes, int from) {
        CRC32 checksum = new CRC32();
        checksum.update(bytes, from, bytes.length - from);
        return (int) checksum.getValue();
    }
}
