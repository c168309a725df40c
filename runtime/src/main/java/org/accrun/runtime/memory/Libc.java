package org.accrun.runtime.memory;

import static java.lang.foreign.ValueLayout.JAVA_DOUBLE;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.lang.invoke.MethodHandle;
import java.nio.file.Path;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Functions of the C library that the program itself uses. Linking one takes milliseconds, so each group waits for its first call. */
@SuppressWarnings("restricted")
public final class Libc {
    private static final @Nullable String STAND_IN = System.getProperty("accrun.libc");

    private Libc() {}

    /** On Windows, the library that stands in for Linux's. */
    public static Optional<Path> standIn() {
        return Optional.ofNullable(STAND_IN).map(Path::of);
    }

    public static MemorySegment symbol(String name) {
        return Symbols.ALL.findOrThrow(name);
    }

    private static final class Symbols {
        static final SymbolLookup ALL = standIn()
                .map(library -> SymbolLookup.libraryLookup(library, Arena.global()))
                .orElse(Linker.nativeLinker().defaultLookup());
    }

    private static final class Heap {
        static final MethodHandle MALLOC = link("malloc", FunctionDescriptor.of(JAVA_LONG, JAVA_LONG));
        static final MethodHandle FREE = link("free", FunctionDescriptor.ofVoid(JAVA_LONG));
    }

    private static final class Descriptors {
        static final FunctionDescriptor TRANSFER = FunctionDescriptor.of(JAVA_LONG, JAVA_INT, JAVA_LONG, JAVA_LONG);
        static final MethodHandle PIPE = link("pipe", FunctionDescriptor.of(JAVA_INT, JAVA_LONG));
        static final MethodHandle READ = link("read", TRANSFER);
        static final MethodHandle WRITE = link("write", TRANSFER);
        static final MethodHandle CLOSE = link("close", FunctionDescriptor.of(JAVA_INT, JAVA_INT));
    }

    private static final class Printing {
        static final MethodHandle INTEGER = link(
                "fprintf",
                FunctionDescriptor.of(JAVA_INT, JAVA_LONG, JAVA_LONG, JAVA_LONG),
                Linker.Option.firstVariadicArg(2));
        static final MethodHandle REAL = link(
                "fprintf",
                FunctionDescriptor.of(JAVA_INT, JAVA_LONG, JAVA_LONG, JAVA_DOUBLE),
                Linker.Option.firstVariadicArg(2));
    }

    public static long malloc(long bytes) {
        try {
            return (long) Heap.MALLOC.invokeExact(bytes);
        } catch (Throwable e) {
            throw new IllegalStateException(e);
        }
    }

    public static void free(long address) {
        try {
            Heap.FREE.invokeExact(address);
        } catch (Throwable e) {
            throw new IllegalStateException(e);
        }
    }

    public static void printf(long stream, MemorySegment format, long argument) {
        call(Printing.INTEGER, stream, format.address(), argument);
    }

    public static void printfReal(long stream, MemorySegment format, double argument) {
        call(Printing.REAL, stream, format.address(), argument);
    }

    /** Calls a function of the program's that takes a string. */
    public static void callWithText(long function, String text) {
        try (Arena arena = Arena.ofConfined()) {
            call(
                    Linker.nativeLinker()
                            .downcallHandle(MemorySegment.ofAddress(function), FunctionDescriptor.ofVoid(JAVA_LONG)),
                    arena.allocateFrom(text).address());
        }
    }

    static int pipe(long descriptors) {
        return (int) call(Descriptors.PIPE, descriptors);
    }

    static long read(int descriptor, long address, long bytes) {
        return (long) call(Descriptors.READ, descriptor, address, bytes);
    }

    static long write(int descriptor, long address, long bytes) {
        return (long) call(Descriptors.WRITE, descriptor, address, bytes);
    }

    static void close(int descriptor) {
        call(Descriptors.CLOSE, descriptor);
    }

    private static MethodHandle link(String name, FunctionDescriptor descriptor, Linker.Option... options) {
        return Linker.nativeLinker().downcallHandle(symbol(name), descriptor, options);
    }

    private static Object call(MethodHandle function, Object... arguments) {
        try {
            return function.invokeWithArguments(arguments);
        } catch (Throwable e) {
            throw new IllegalStateException(e);
        }
    }
}
