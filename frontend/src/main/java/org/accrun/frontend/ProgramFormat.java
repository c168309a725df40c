package org.accrun.frontend;

import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.zip.CRC32;
import org.accrun.compiler.diagnostic.Failure;
import org.accrun.frontend.files.InputFiles;

/**
 * The bytes of {@code program.bc}, which docs/formats.md lays out. LLVM's bitcode wrapper gives the offset of the
 * bitcode, and all that accrun adds lies before that offset, where LLVM's readers and Sulong do not look.
 */
final class ProgramFormat {
    static final int NUMBER = 2;
    static final int WRAPPER_MAGIC = 0x0B17C0DE;
    static final int BITCODE_OFFSET_AT = 8;
    static final int BITCODE_SIZE_AT = 12;

    private static final byte[] SIGNATURE = "accrun\0\0".getBytes(StandardCharsets.US_ASCII);
    private static final int SIGNATURE_AT = 20;
    private static final int NUMBER_AT = 28;
    private static final int CHECKSUM_AT = 32;
    private static final int CONTENTS_AT = 36;

    /**
     * What is stored beside the host code.
     *
     * @param sources the text of each file that holds device code, by the name that positions give it
     * @param functions the prototypes of the functions that it exports, a line each
     * @param fortran the part of flang's library that it needs, as a shared library in Base64, or nothing
     */
    record Contents(
            String triple,
            boolean cxx,
            List<String> libraries,
            String kernelIr,
            Map<String, String> sources,
            boolean keepsData,
            boolean managed,
            String functions,
            String fortran) {}

    private ProgramFormat() {}

    static byte[] write(Contents contents, byte[] bitcode) {
        ByteArrayOutputStream entries = new ByteArrayOutputStream();
        entry(entries, "triple", contents.triple());
        if (contents.cxx()) {
            entry(entries, "c++", "libc++");
        }
        if (contents.keepsData()) {
            entry(entries, "keeps data", "");
        }
        if (contents.managed()) {
            entry(entries, "managed", "");
        }
        contents.libraries().forEach(library -> entry(entries, "library", library));
        entry(entries, "functions", contents.functions());
        if (!contents.fortran().isEmpty()) {
            entry(entries, "fortran", contents.fortran());
        }
        entry(entries, "ir", contents.kernelIr());
        contents.sources().forEach((file, text) -> entry(entries, "source " + file, text));

        int offset = CONTENTS_AT + entries.size();
        ByteBuffer out = ByteBuffer.allocate(offset + bitcode.length).order(ByteOrder.LITTLE_ENDIAN);
        out.putInt(WRAPPER_MAGIC)
                .putInt(0)
                .putInt(offset)
                .putInt(bitcode.length)
                .putInt(0);
        out.put(SIGNATURE).putInt(NUMBER).putInt(0).put(entries.toByteArray()).put(bitcode);
        return out.putInt(CHECKSUM_AT, checksum(out.array())).array();
    }

    private static void entry(ByteArrayOutputStream out, String key, String value) {
        for (String text : List.of(key, value)) {
            byte[] bytes = text.getBytes(StandardCharsets.UTF_8);
            ByteBuffer field = ByteBuffer.allocate(4 + padded(bytes.length)).order(ByteOrder.LITTLE_ENDIAN);
            out.writeBytes(field.putInt(bytes.length).put(bytes).array());
        }
    }

    static boolean isProgram(byte[] bytes) {
        return bytes.length >= NUMBER_AT
                && Arrays.equals(bytes, SIGNATURE_AT, NUMBER_AT, SIGNATURE, 0, SIGNATURE.length);
    }

    static Contents read(Path path, byte[] bytes) {
        ByteBuffer in = ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
        check(path, bytes, in);
        Map<String, String> single = new HashMap<>();
        List<String> libraries = new ArrayList<>();
        Map<String, String> sources = new HashMap<>();
        in.position(CONTENTS_AT).limit(in.getInt(BITCODE_OFFSET_AT));
        while (in.hasRemaining()) {
            String key = text(in);
            String value = text(in);
            if (key.equals("library")) {
                libraries.add(value);
            } else if (key.startsWith("source ")) {
                sources.put(key.substring("source ".length()), value);
            } else {
                single.put(key, value);
            }
        }
        return new Contents(
                single.getOrDefault("triple", ""),
                single.containsKey("c++"),
                List.copyOf(libraries),
                single.getOrDefault("ir", ""),
                sources,
                single.containsKey("keeps data"),
                single.containsKey("managed"),
                single.getOrDefault("functions", ""),
                single.getOrDefault("fortran", ""));
    }

    private static void check(Path path, byte[] bytes, ByteBuffer in) {
        long expected = (long) in.getInt(BITCODE_OFFSET_AT) + in.getInt(BITCODE_SIZE_AT);
        if (in.capacity() < Math.max(expected, CONTENTS_AT)) {
            throw truncated(path);
        }
        int number = in.getInt(NUMBER_AT);
        if (number > NUMBER) {
            throw InputFiles.failure(
                    path,
                    "has format " + number + ", and this accrun reads formats up to " + NUMBER
                            + "; use a newer accrun, or compile the sources again");
        }
        if (in.getInt(CHECKSUM_AT) != checksum(bytes)) {
            throw InputFiles.failure(path, "is damaged: its checksum does not match; copy or compile it again");
        }
    }

    static Failure truncated(Path path) {
        return InputFiles.failure(path, "is truncated; copy or compile it again");
    }

    private static String text(ByteBuffer in) {
        byte[] text = new byte[in.getInt()];
        in.get(text).position(padded(in.position()));
        return new String(text, StandardCharsets.UTF_8);
    }

    /** LLVM wants the length of a file to be a multiple of four. */
    private static int padded(int length) {
        return (length + 3) & -4;
    }

    private static int checksum(byte[] bytes) {
        CRC32 crc = new CRC32();
        crc.update(bytes, 0, CHECKSUM_AT);
        crc.update(bytes, CONTENTS_AT, bytes.length - CONTENTS_AT);
        return (int) crc.getValue();
    }
}
