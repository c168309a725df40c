package org.accrun.frontend;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.accrun.frontend.files.InputFiles;

/** What can be told of bitcode that accrun did not make, from the outline of its top-level blocks. */
final class PlainBitcode {
    private static final int MAGIC = 0xDEC04342;
    private static final int ENTER_BLOCK = 1;
    private static final int MODULE = 8;
    private static final int STRING_TABLE = 23;

    private PlainBitcode() {}

    static ProgramFormat.Contents read(Path path, byte[] bytes) {
        ByteBuffer in = ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
        try {
            if (in.getInt(0) == ProgramFormat.WRAPPER_MAGIC) {
                in = in.slice(in.getInt(ProgramFormat.BITCODE_OFFSET_AT), in.getInt(ProgramFormat.BITCODE_SIZE_AT))
                        .order(ByteOrder.LITTLE_ENDIAN);
            }
            if (in.getInt(0) != MAGIC) {
                throw InputFiles.failure(path, "is not LLVM bitcode; make it with 'accrun compile -o FILE SOURCE...'");
            }
            String symbols = symbols(path, in);
            boolean cxx = Stream.of("_ZNSt", "_ZNKSt", "_ZSt", "_Zn", "_Zd", "_ZTV", "__cxa_", "__gxx_")
                    .anyMatch(symbols::contains);
            return new ProgramFormat.Contents("", cxx, List.of(), "", Map.of(), false, false, "", "");
        } catch (IndexOutOfBoundsException _) {
            throw ProgramFormat.truncated(path);
        }
    }

    /** The names of all symbols, run together. LLVM writes their table last, so a truncated file lacks it. */
    private static String symbols(Path path, ByteBuffer in) {
        boolean hasModule = false;
        int at = 4;
        while ((in.getInt(at) & 3) == ENTER_BLOCK) {
            int block = (in.getInt(at) >> 2) & 0xff;
            ByteBuffer body = in.slice(at + 8, in.getInt(at + 4) * 4);
            hasModule |= block == MODULE;
            if (block == STRING_TABLE && hasModule) {
                return StandardCharsets.ISO_8859_1.decode(body).toString();
            }
            at += 8 + body.capacity();
        }
        throw InputFiles.failure(path, "is damaged; copy or compile it again");
    }
}
