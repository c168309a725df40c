package org.accrun.language.sulong;

import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.lang.invoke.MethodHandle;
import java.util.Arrays;
import java.util.List;
import org.accrun.runtime.EntryPoint;

/** Direct calls into the process's C library, from any thread. At most six integers or pointers travel in registers. */
@SuppressWarnings("restricted")
final class CLibrary {
    private static final MemoryLayout WORD = ValueLayout.JAVA_LONG;
    private static final MethodHandle CALL =
            Linker.nativeLinker().downcallHandle(FunctionDescriptor.of(WORD, WORD, WORD, WORD, WORD, WORD, WORD));

    private CLibrary() {}

    /** Small functions that programs call once for each element. Through Sulong's libffi a call takes ten times as long. */
    static List<EntryPoint> frequentFunctions() {
        return List.of(
                direct("rand", "i"),
                direct("rand_r", "ip"),
                direct("random", "l"),
                direct("lrand48", "l"),
                direct("getc", "ip"),
                direct("fgetc", "ip"),
                direct("getchar", "i"),
                direct("memcmp", "ippl"),
                direct("bcmp", "ippl"));
    }

    /** The C library's clocks, each of which first runs {@code before}. */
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
        EntryPoint.Body function = direct(name, signature).body();
        return new EntryPoint(name, signature, (a, b, c, d, e, f) -> {
            before.run();
            return function.call(a, b, c, d, e, f);
        });
    }

    static long call(String name, long... arguments) {
        long[] a = Arrays.copyOf(arguments, 6);
        return direct(name, "").body().call(a[0], a[1], a[2], a[3], a[4], a[5]);
    }

    static EntryPoint direct(String name, String signature) {
        MemorySegment function = Linker.nativeLinker().defaultLookup().findOrThrow(name);
        return new EntryPoint(name, signature, (a, b, c, d, e, f) -> {
            try {
                return (long) CALL.invokeExact(function, a, b, c, d, e, f);
            } catch (Throwable thrown) {
                throw new IllegalStateException(thrown);
            }
        });
    }
}
