package org.accrun.frontend.elf;

import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The sections of a 64-bit ELF file. Only those that are asked for are read, since a library may have gigabytes. */
public final class ElfFile {
    private static final byte[] MAGIC = {0x7f, 'E', 'L', 'F', 2, 1};
    private static final int HEADER_BYTES = 64;
    private static final int SYMBOL_BYTES = 24;
    private static final int DYNAMIC_BYTES = 16;
    private static final int DT_NEEDED = 1;
    private static final int DT_SONAME = 14;

    private record Section(long offset, long bytes) {}

    private final Path path;
    private final Map<String, Section> sections = new HashMap<>();

    public ElfFile(Path path) throws IOException {
        this.path = path;
        ByteBuffer header = read(new Section(0, HEADER_BYTES));
        int count = header.getChar(60);
        if (count == 0) {
            return;
        }
        ByteBuffer table = read(new Section(header.getLong(40), (long) count * HEADER_BYTES));
        ByteBuffer names = read(section(table, Math.min(header.getChar(62), count - 1)));
        for (int index = 0; index < count; index++) {
            sections.put(string(names, table.getInt(index * HEADER_BYTES)), section(table, index));
        }
    }

    public static boolean isElf(Path path) {
        if (!Files.isRegularFile(path)) {
            return false;
        }
        try (InputStream in = Files.newInputStream(path)) {
            return Arrays.equals(in.readNBytes(MAGIC.length), MAGIC);
        } catch (IOException _) {
            return false;
        }
    }

    /** A section that is absent is empty. */
    public ByteBuffer section(String name) throws IOException {
        return read(sections.getOrDefault(name, new Section(0, 0)));
    }

    /** The symbols that it offers to the other files of a process. */
    public Set<String> exports() throws IOException {
        ByteBuffer symbols = section(".dynsym");
        ByteBuffer names = section(".dynstr");
        Set<String> exports = new HashSet<>();
        for (int at = 0; at < symbols.limit(); at += SYMBOL_BYTES) {
            if (symbols.getShort(at + 6) != 0) {
                exports.add(string(names, symbols.getInt(at)));
            }
        }
        return exports;
    }

    /** The libraries that are loaded with it. */
    public List<String> needed() throws IOException {
        return dynamicStrings(DT_NEEDED);
    }

    /** The name by which others need it. */
    public String soname(String otherwise) throws IOException {
        return dynamicStrings(DT_SONAME).stream().findFirst().orElse(otherwise);
    }

    private List<String> dynamicStrings(int tag) throws IOException {
        ByteBuffer entries = section(".dynamic");
        ByteBuffer names = section(".dynstr");
        List<String> strings = new ArrayList<>();
        for (int at = 0; at < entries.limit(); at += DYNAMIC_BYTES) {
            if (entries.getLong(at) == tag) {
                strings.add(string(names, entries.getInt(at + 8)));
            }
        }
        return strings;
    }

    private static Section section(ByteBuffer table, int index) {
        return new Section(table.getLong(index * HEADER_BYTES + 24), table.getLong(index * HEADER_BYTES + 32));
    }

    private ByteBuffer read(Section section) throws IOException {
        try (FileChannel file = FileChannel.open(path)) {
            if (section.offset() < 0 || section.bytes() < 0 || section.bytes() > file.size() - section.offset()) {
                throw new IOException(path + " is truncated");
            }
            return file.map(FileChannel.MapMode.READ_ONLY, section.offset(), section.bytes())
                    .order(ByteOrder.LITTLE_ENDIAN);
        }
    }

    private static String string(ByteBuffer table, int start) {
        int end = start;
        while (table.get(end) != 0) {
            end++;
        }
        return StandardCharsets.UTF_8.decode(table.slice(start, end - start)).toString();
    }
}
