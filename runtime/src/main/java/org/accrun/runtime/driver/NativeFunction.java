package org.accrun.runtime.driver;

import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.lang.foreign.ValueLayout;
import java.lang.invoke.MethodHandle;
import java.util.Arrays;
import java.util.Optional;
import org.accrun.compiler.diagnostic.Failure;
import org.accrun.runtime.memory.Libc;

/**
 * A C function whose parameters and result are all integers or pointers.
 *
 * <p>Linking a signature takes a cold JVM milliseconds, so every function is called through one: eleven 64-bit words.
 * The 64-bit calling conventions let a function ignore arguments that it does not declare, and the high bits of those
 * that it declares narrower. Likewise, only the low bits of a narrow result mean anything.
 */
public final class NativeFunction {
    private static final int WORDS = 11;
    private static final MethodHandle CALL = link();

    private final MemorySegment address;

    private NativeFunction(MemorySegment address) {
        this.address = address;
    }

    public static NativeFunction in(SymbolLookup library, String name) {
        return new NativeFunction(library.find(name)
                .orElseThrow(() -> Failure.machine("the device's driver has no " + name + "; install a newer one")));
    }

    public static NativeFunction inLibc(String name) {
        return new NativeFunction(Libc.symbol(name));
    }

    /** Loads a library for good, by a path or by a name that the system's loader knows. */
    @SuppressWarnings("restricted")
    public static Optional<SymbolLookup> library(String name) {
        try {
            return Optional.of(SymbolLookup.libraryLookup(name, Arena.global()));
        } catch (IllegalArgumentException absent) {
            return Optional.empty();
        }
    }

    @SuppressWarnings("restricted")
    private static MethodHandle link() {
        MemoryLayout[] words = new MemoryLayout[WORDS];
        Arrays.fill(words, ValueLayout.JAVA_LONG);
        return Linker.nativeLinker().downcallHandle(FunctionDescriptor.of(ValueLayout.JAVA_LONG, words));
    }

    public long call(long... arguments) {
        long[] w = Arrays.copyOf(arguments, WORDS);
        return call(w[0], w[1], w[2], w[3], w[4], w[5], w[6], w[7], w[8], w[9], w[10]);
    }

    /** The forms of fixed length allocate nothing, for the path of a launch. */
    public long call(long a) {
        return call(a, 0, 0, 0);
    }

    public long call(long a, long b, long c, long d) {
        return call(a, b, c, d, 0, 0, 0, 0, 0, 0, 0);
    }

    public long call(long a, long b, long c, long d, long e, long f, long g, long h, long i, long j, long k) {
        try {
            return (long) CALL.invokeExact(address, a, b, c, d, e, f, g, h, i, j, k);
        } catch (RuntimeException | Error unchecked) {
            throw unchecked;
        } catch (Throwable impossible) {
            throw new AssertionError(impossible);
        }
    }
}
