package org.accrun.frontend.elf;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;
import org.accrun.compiler.diagnostic.Failure;
import org.accrun.compiler.diagnostic.Position;
import org.jspecify.annotations.Nullable;

/**
 * Bitcode, with what is known of it: that of one source in an object, that of all its objects in a linked file, or a whole
 * program. The linker lays the units of objects end to end, so each states its length.
 */
public final class Unit {
    public static final String SECTION = ".accrun.units";

    /** The name of a linked file that is no library. */
    public static final String PROGRAM = "__accrun_program";

    /** How the name of a library's module begins. */
    public static final String LIBRARY = "__accrun_library_";

    private static final int FORMAT = 1;
    private static final String SOURCE = "source ";

    /** What may be known. Its stored key is its name. */
    public enum Fact {
        /** The symbol by which a linked file is found in a process. */
        NAME,
        /** It needs libc++. */
        CXX,
        /** The target that {@code -acc=} named. */
        TARGET,
        FAST_MATH,

        /** Its heap is managed. */
        MANAGED,
        /** Its loops are explained when it is linked. */
        EXPLAIN,
        /** The libraries of a linked file that holds or calls native code other than libc's, a line each. */
        LIBRARIES
    }

    private final byte[] bitcode;
    private final SortedMap<String, String> entries;

    /** Its bytes as they were read, which spares a start from compressing them again. */
    private byte @Nullable [] stored;

    public Unit(byte[] bitcode) {
        this(bitcode, new TreeMap<>());
    }

    private Unit(byte[] bitcode, SortedMap<String, String> entries) {
        this.bitcode = bitcode;
        this.entries = entries;
    }

    public byte[] bitcode() {
        return bitcode;
    }

    /** Empty if it is not known. */
    public String get(Fact fact) {
        return entries.getOrDefault(fact.name(), "");
    }

    public boolean has(Fact fact) {
        return !get(fact).isEmpty();
    }

    public Unit with(Fact fact, String value) {
        SortedMap<String, String> more = new TreeMap<>(entries);
        more.put(fact.name(), value);
        return new Unit(bitcode, more);
    }

    public Unit with(Fact fact, boolean holds) {
        return with(fact, holds ? "yes" : "");
    }

    /** With the texts of source files, by the names that positions give them. */
    public Unit withSources(Map<String, String> sources) {
        SortedMap<String, String> more = new TreeMap<>(entries);
        sources.forEach((file, text) -> more.put(SOURCE + file, text));
        return new Unit(bitcode, more);
    }

    public static Map<String, String> sourcesOf(List<Unit> units) {
        Map<String, String> sources = new TreeMap<>();
        for (Unit unit : units) {
            unit.entries.forEach((key, text) -> {
                if (key.startsWith(SOURCE)) {
                    sources.putIfAbsent(key.substring(SOURCE.length()), text);
                }
            });
        }
        return sources;
    }

    public static byte[] write(List<Unit> units) {
        ByteArrayOutputStream all = new ByteArrayOutputStream();
        for (Unit unit : units) {
            byte[] body = unit.stored != null ? unit.stored : unit.compressed();
            all.writeBytes(
                    ByteBuffer.allocate(8).putInt(FORMAT).putInt(body.length).array());
            all.writeBytes(body);
        }
        return all.toByteArray();
    }

    private byte[] compressed() {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (DataOutputStream out = new DataOutputStream(new GZIPOutputStream(bytes))) {
            field(out, bitcode);
            for (Map.Entry<String, String> entry : entries.entrySet()) {
                field(out, entry.getKey().getBytes(StandardCharsets.UTF_8));
                field(out, entry.getValue().getBytes(StandardCharsets.UTF_8));
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return bytes.toByteArray();
    }

    private static void field(DataOutputStream out, byte[] bytes) throws IOException {
        out.writeInt(bytes.length);
        out.write(bytes);
    }

    /** Reads the units that lie end to end in {@code file}. */
    public static List<Unit> read(ByteBuffer bytes, String file) {
        ByteBuffer in = bytes.slice().order(ByteOrder.BIG_ENDIAN);
        List<Unit> units = new ArrayList<>();
        try {
            while (in.hasRemaining()) {
                if (in.getInt() != FORMAT) {
                    throw Failure.program(
                            new Position(file, 0, 0), "holds code from another release of accrun; build it again");
                }
                byte[] body = new byte[Math.clamp(in.getInt(), 0, in.remaining())];
                in.get(body);
                units.add(expanded(body));
            }
        } catch (IOException | BufferUnderflowException _) {
            throw Failure.program(new Position(file, 0, 0), "holds damaged code; build it again from the sources");
        }
        return units;
    }

    private static Unit expanded(byte[] body) throws IOException {
        try (GZIPInputStream checked = new GZIPInputStream(new ByteArrayInputStream(body))) {
            DataInputStream in = new DataInputStream(new ByteArrayInputStream(checked.readAllBytes()));
            Unit unit = new Unit(in.readNBytes(in.readInt()));
            while (in.available() > 0) {
                unit.entries.put(text(in), text(in));
            }
            unit.stored = body;
            return unit;
        }
    }

    private static String text(DataInputStream in) throws IOException {
        return new String(in.readNBytes(in.readInt()), StandardCharsets.UTF_8);
    }
}
