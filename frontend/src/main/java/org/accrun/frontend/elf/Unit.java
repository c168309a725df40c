package org.accrun.frontend.elf;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.zip.CRC32;
import java.util.zip.Deflater;
import java.util.zip.DeflaterOutputStream;
import java.util.zip.InflaterInputStream;
import org.accrun.compiler.diagnostic.Failure;
import org.accrun.compiler.diagnostic.Position;

/**
 * Code with what is known of it: the IR of one source in an object, or the device code of a linked file. The linker lays the
 * units of objects end to end, so each states its length. Code and sources are expanded only when they are asked for.
 */
public final class Unit {
    public static final String SECTION = ".accrun.units";

    private static final int FORMAT = 2;

    /** What may be known. Its stored key is its name, and a list has a line for each entry. */
    public enum Fact {
        /** Of a linked file: its soname, or {@link Payload#PROGRAM}. */
        NAME,
        /** What changes with its code. */
        FINGERPRINT,
        /** The target that {@code -acc=} named. */
        TARGET,
        FAST_MATH,
        /** Its heap is managed. */
        MANAGED,
        /** Its loops are explained when it is linked. */
        EXPLAIN,
        /** It was compiled for OpenMP's library. */
        OPENMP,
        /** Its host code tells {@code --check} of its accesses. */
        REPORTS_ACCESSES,
        /** It is the bitcode for Sulong that {@code --bitcode} adds. */
        PORTABLE,
        CXX,
        /** The keys of its regions. */
        REGIONS,
        /** How many addresses its object holds for device code. */
        SYMBOLS,
        /** The functions that it defines for other files. */
        FUNCTIONS,
        /** The variables that it defines for other files. */
        VARIABLES,
        /** The variables that it shares with other files, and that hold a pointer. */
        POINTERS,
        /** Of a library: what it offers. */
        EXPORTS,
        /** Of a linked file: the weak functions that another compiler's object replaces. */
        REPLACED,
        /** Of a linked file: the libraries that it needs besides the system's own. */
        LIBRARIES,
        /** Of a linked file: for each symbol of its device code, the tables that may hold the address. */
        ADDRESSES,
        /** Of a linked file: some routine has a stand-in on the device. */
        BINDS,
        /** Of a linked file: it registers callbacks of the profiling interface. */
        CALLS_BACK
    }

    private final Map<String, String> facts;
    private final byte[] code;
    private final byte[] sources;

    public Unit(byte[] code) {
        this(new TreeMap<>(), compressed(code), compressed(new byte[0]));
    }

    private Unit(Map<String, String> facts, byte[] code, byte[] sources) {
        this.facts = facts;
        this.code = code;
        this.sources = sources;
    }

    public byte[] code() {
        return expanded(code);
    }

    public Unit withCode(byte[] other) {
        return new Unit(facts, compressed(other), sources);
    }

    /** Empty if it is not known. */
    public String get(Fact fact) {
        return facts.getOrDefault(fact.name(), "");
    }

    public List<String> list(Fact fact) {
        return get(fact).lines().toList();
    }

    public boolean has(Fact fact) {
        return !get(fact).isEmpty();
    }

    public Unit with(Fact fact, String value) {
        Map<String, String> more = new TreeMap<>(facts);
        more.put(fact.name(), value);
        return new Unit(more, code, sources);
    }

    public Unit with(Fact fact, Collection<String> values) {
        return with(fact, String.join("\n", values));
    }

    public Unit with(Fact fact, boolean holds) {
        return with(fact, holds ? "yes" : "");
    }

    /** With the texts of source files, by the names that positions give them. */
    public Unit withSources(Map<String, String> texts) {
        return new Unit(facts, code, compressed(bytesOf(texts)));
    }

    /** Finds the text of a source file among those of some units. */
    public static Function<String, Optional<String>> sourcesOf(List<Unit> units) {
        Map<String, String> all = new HashMap<>();
        units.reversed().forEach(unit -> all.putAll(entries(expanded(unit.sources))));
        return file -> Optional.ofNullable(all.get(Path.of(file).normalize().toString()));
    }

    public static byte[] write(List<Unit> units) {
        ByteArrayOutputStream all = new ByteArrayOutputStream();
        for (Unit unit : units) {
            ByteArrayOutputStream body = new ByteArrayOutputStream();
            List.of(bytesOf(unit.facts), unit.code, unit.sources).forEach(part -> field(body, part));
            all.writeBytes(ByteBuffer.allocate(8)
                    .putInt(FORMAT)
                    .putInt(checksum(body.toByteArray()))
                    .array());
            field(all, body.toByteArray());
        }
        return all.toByteArray();
    }

    /** Reads the units that lie end to end in {@code file}. */
    public static List<Unit> read(ByteBuffer bytes, String file) {
        ByteBuffer in = bytes.slice().order(ByteOrder.BIG_ENDIAN);
        List<Unit> units = new ArrayList<>();
        try {
            while (in.hasRemaining()) {
                if (in.getInt() != FORMAT) {
                    throw Failure.program(
                            new Position(file, 0, 0),
                            "holds code from another release of accrun; build it again from the sources");
                }
                int checksum = in.getInt();
                ByteBuffer body = ByteBuffer.wrap(field(in));
                if (checksum != checksum(body.array())) {
                    throw damaged(file);
                }
                units.add(new Unit(entries(field(body)), field(body), field(body)));
            }
        } catch (BufferUnderflowException _) {
            throw damaged(file);
        }
        return units;
    }

    private static Failure damaged(String file) {
        return Failure.program(new Position(file, 0, 0), "holds damaged code; build it again from the sources");
    }

    private static byte[] bytesOf(Map<String, String> entries) {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        entries.forEach((key, value) ->
                List.of(key, value).forEach(text -> field(out, text.getBytes(StandardCharsets.UTF_8))));
        return out.toByteArray();
    }

    private static Map<String, String> entries(byte[] bytes) {
        Map<String, String> entries = new TreeMap<>();
        for (ByteBuffer in = ByteBuffer.wrap(bytes); in.hasRemaining(); ) {
            entries.put(new String(field(in), StandardCharsets.UTF_8), new String(field(in), StandardCharsets.UTF_8));
        }
        return entries;
    }

    private static void field(ByteArrayOutputStream out, byte[] bytes) {
        out.writeBytes(ByteBuffer.allocate(4).putInt(bytes.length).array());
        out.writeBytes(bytes);
    }

    private static byte[] field(ByteBuffer in) {
        byte[] bytes = new byte[Math.clamp(in.getInt(), 0, in.remaining())];
        in.get(bytes);
        return bytes;
    }

    private static int checksum(byte[] bytes) {
        CRC32 checksum = new CRC32();
        checksum.update(bytes);
        return (int) checksum.getValue();
    }

    private static byte[] compressed(byte[] bytes) {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        // On JDK 24, which the distribution for Windows may have, a Deflater is not AutoCloseable.
        Deflater quick = new Deflater(Deflater.BEST_SPEED);
        try (DeflaterOutputStream stream = new DeflaterOutputStream(out, quick, 1 << 16)) {
            stream.write(bytes);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } finally {
            quick.end();
        }
        return out.toByteArray();
    }

    private static byte[] expanded(byte[] bytes) {
        try (InflaterInputStream in = new InflaterInputStream(new ByteArrayInputStream(bytes))) {
            return in.readAllBytes();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
