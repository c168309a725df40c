package org.accrun.frontend.files;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.Optional;
import java.util.zip.CRC32;

/** A file of the cache that ends in a checksum, so that a damaged one counts as absent. To LLVM that line is a comment. */
public final class CacheFile {
    private static final int SEAL_BYTES = seal(new byte[0]).length;

    private CacheFile() {}

    public static void write(Path path, byte[] contents) throws IOException {
        Files.createDirectories(path.getParent());
        AtomicFile.write(path, sealed(contents));
    }

    public static Optional<byte[]> read(Path path) {
        try {
            byte[] file = Files.readAllBytes(path);
            byte[] contents = Arrays.copyOf(file, Math.max(0, file.length - SEAL_BYTES));
            return Arrays.equals(file, sealed(contents)) ? Optional.of(contents) : Optional.empty();
        } catch (IOException absent) {
            return Optional.empty();
        }
    }

    private static byte[] sealed(byte[] contents) {
        return ByteBuffer.allocate(contents.length + SEAL_BYTES)
                .put(contents)
                .put(seal(contents))
                .array();
    }

    private static byte[] seal(byte[] contents) {
        CRC32 checksum = new CRC32();
        checksum.update(contents);
        return ("\n; " + HexFormat.of().toHexDigits((int) checksum.getValue()) + "\n")
                .getBytes(StandardCharsets.US_ASCII);
    }
}
