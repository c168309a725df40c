package org.accrun.language.sulong;

import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.lang.foreign.ValueLayout;
import java.lang.invoke.MethodHandle;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import org.accrun.runtime.execution.EntryPoint;
import org.accrun.runtime.memory.Libc;
import org.jspecify.annotations.Nullable;

/** Direct calls into the process's C library, from any thread. At most six integers or pointers travel in registers. */
@SuppressWarnings("restricted")
final class CLibrary {
    private static final long LARGE_BLOCK = 1 << 20;
    private static final long CACHE_LINE = 64;
    private static final int ALIGNMENTS = 7;
    private static final MemoryLayout WORD = ValueLayout.JAVA_LONG;
    private static final MethodHandle CALL =
            Linker.nativeLinker().downcallHandle(FunctionDescriptor.of(WORD, WORD, WORD, WORD, WORD, WORD, WORD));

    private static final MemorySegment DLSYM = Libc.symbol("dlsym");

    /**
     * Functions that programs call once for each element, with their signatures. Through Sulong's libffi a call takes ten
     * times as long. Sulong's own allocators ignore alignment, and its tests of characters know Unicode.
     */
    private static final Map<String, String> FREQUENT = Map.ofEntries(
            Map.entry("calloc", "pll"),
            Map.entry("realloc", "ppl"),
            Map.entry("aligned_alloc", "pll"),
            Map.entry("posix_memalign", "ipll"),
            Map.entry("free", "vp"),
            Map.entry("isalpha", "ii"),
            Map.entry("isspace", "ii"),
            Map.entry("isupper", "ii"),
            Map.entry("tolower", "ii"),
            Map.entry("toupper", "ii"),
            Map.entry("rand_r", "ip"),
            Map.entry("getc", "ip"),
            Map.entry("fgetc", "ip"),
            Map.entry("getchar", "i"),
            Map.entry("memcmp", "ippl"),
            Map.entry("bcmp", "ippl"));

    private CLibrary() {}

    /** Linked at its first use. The JVM does not learn of such a call, so it is for functions that neither wait nor fault. */
    private static final class Brief {
        static final MethodHandle INTEGER = link(WORD);
        static final MethodHandle REAL = link(ValueLayout.JAVA_DOUBLE);

        private static MethodHandle link(MemoryLayout result) {
            return Linker.nativeLinker().downcallHandle(FunctionDescriptor.of(result), Linker.Option.critical(false));
        }
    }

    static boolean isCalledDirectly(String name) {
        return name.equals("malloc") || FREQUENT.containsKey(name);
    }

    static List<EntryPoint> frequentFunctions() {
        List<EntryPoint> functions = new ArrayList<>(List.of(
                malloc(), brief("rand", "i"), brief("random", "l"), brief("lrand48", "l"), brief("drand48", "d")));
        FREQUENT.forEach((name, signature) -> functions.add(direct(name, signature)));
        return functions;
    }

    /** What Sulong would run as bitcode, a byte at a time. */
    static List<EntryPoint> stringFunctions() {
        return List.of(direct("strlen", "lp"), direct("strcmp", "ipp"), direct("strcpy", "ppp"));
    }

    /**
     * glibc starts all large blocks at one offset in a page, so equal elements of two arrays fight for one set of the cache.
     * That can make a loop five times slower. Alignments that take turns give them different offsets.
     */
    private static EntryPoint malloc() {
        MemorySegment plain = find("malloc");
        MemorySegment aligned = find("memalign");
        AtomicInteger turn = new AtomicInteger();
        return new EntryPoint(
                "malloc",
                "pl",
                (bytes, _, _, _, _, _) -> bytes < LARGE_BLOCK
                        ? call(plain, bytes, 0, 0, 0, 0, 0)
                        : call(
                                aligned,
                                CACHE_LINE << Math.floorMod(turn.getAndIncrement(), ALIGNMENTS),
                                bytes,
                                0,
                                0,
                                0,
                                0));
    }

    private static EntryPoint brief(String name, String signature) {
        MemorySegment function = find(name);
        boolean real = signature.equals("d");
        return new EntryPoint(name, signature, (_, _, _, _, _, _) -> {
            try {
                return real
                        ? Double.doubleToRawLongBits((double) Brief.REAL.invokeExact(function))
                        : (long) Brief.INTEGER.invokeExact(function);
            } catch (Throwable thrown) {
                throw new IllegalStateException(thrown);
            }
        });
    }

    /** Finds what the process itself calls by that name, which is another allocator's if {@code LD_PRELOAD} brought one. */
    private static MemorySegment find(String name) {
        try (Arena arena = Arena.ofConfined()) {
            return MemorySegment.ofAddress(
                    call(DLSYM, 0, arena.allocateFrom(name).address(), 0, 0, 0, 0));
        }
    }

    /** The distribution's {@code clocks.c}, which an embedder's JVM lacks. */
    private static final class Own {
        static final @Nullable SymbolLookup CLOCKS = System.getProperty("accrun.faultHandler") instanceof String library
                ? SymbolLookup.libraryLookup(Path.of(library), Arena.global())
                : null;
    }

    /** The C library's clocks, each of which first runs {@code before}. Those of the process's time leave out the JVM's compilers. */
    static List<EntryPoint> clocks(Runnable before) {
        return List.of(
                after(before, "clock_gettime", "iip"),
                after(before, "gettimeofday", "ipp"),
                after(before, "timespec_get", "ipi"),
                after(before, "time", "lp"),
                after(before, "clock", "l"),
                after(before, "times", "lp"),
                after(before, "getrusage", "iip"));
    }

    private static EntryPoint after(Runnable before, String name, String signature) {
        MemorySegment own =
                Own.CLOCKS == null ? null : Own.CLOCKS.find("accrun_" + name).orElse(null);
        MemorySegment function = own == null ? find(name) : own;
        return new EntryPoint(name, signature, (a, b, c, d, e, f) -> {
            before.run();
            return call(function, a, b, c, d, e, f);
        });
    }

    static long call(String name, long... arguments) {
        long[] a = Arrays.copyOf(arguments, 6);
        return direct(name, "").body().call(a[0], a[1], a[2], a[3], a[4], a[5]);
    }

    static EntryPoint direct(String name, String signature) {
        MemorySegment function = find(name);
        return new EntryPoint(name, signature, (a, b, c, d, e, f) -> call(function, a, b, c, d, e, f));
    }

    static long call(MemorySegment function, long a, long b, long c, long d, long e, long f) {
        try {
            return (long) CALL.invokeExact(function, a, b, c, d, e, f);
        } catch (Throwable thrown) {
            throw new IllegalStateException(thrown);
        }
    }
}
