package org.accrun.language.sulong;

import com.oracle.truffle.api.exception.AbstractTruffleException;
import com.oracle.truffle.llvm.runtime.LLVMContext;
import com.oracle.truffle.llvm.runtime.NativeContextExtension;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.accrun.compiler.diagnostic.Failure;
import org.accrun.frontend.files.AtomicFile;
import org.accrun.frontend.files.CacheDirectory;
import org.accrun.runtime.driver.JvmSignals;
import org.accrun.runtime.memory.Libc;

/** Gives Sulong the native code that a program was linked with. */
final class NativeLibraries {
    /** Open MPI and its transports would take the signals with which the JVM checks for null and stops threads. */
    private static final Map<String, String> NO_CRASH_HANDLERS = Map.of(
            "OMPI_MCA_opal_signal", "",
            "UCX_ERROR_SIGNALS", "",
            "IPATH_NO_BACKTRACE", "1",
            "HFI_NO_BACKTRACE", "1");

    private NativeLibraries() {}

    static void load(LLVMContext context, List<String> libraries) {
        NativeContextExtension natives = context.getContextExtension(NativeContextExtension.class);
        if (libraries.isEmpty()) {
            return;
        }
        if (Libc.standIn().isPresent()) {
            throw Failure.machine(
                    "the program needs " + libraries.getFirst() + ", a library for Linux; run it under WSL 2");
        }
        try (Arena arena = Arena.ofConfined()) {
            NO_CRASH_HANDLERS.forEach((name, value) -> CLibrary.call(
                    "setenv",
                    arena.allocateFrom(name).address(),
                    arena.allocateFrom(value).address(),
                    0));
        }
        libraries.forEach(library -> natives.addLibraryHandles(open(natives, context, Path.of(library))));
    }

    /**
     * Each run gets a file of its own, and so its own units and random numbers. The result keeps the library from calling
     * the program, as it would when it closes its units at the end of the process.
     */
    @SuppressWarnings("restricted")
    static Runnable loadFortran(LLVMContext context, byte[] library) {
        if (library.length == 0) {
            return () -> {};
        } else if (Libc.standIn().isPresent()) {
            throw Failure.machine("the program has Fortran in it, whose library is for Linux; run it under WSL 2");
        }
        NativeContextExtension natives = context.getContextExtension(NativeContextExtension.class);
        try {
            Path file = Files.write(
                    Files.createTempFile(
                            Files.createDirectories(CacheDirectory.path().resolve("work")), "fortran", ".so"),
                    library);
            try {
                natives.addLibraryHandles(open(natives, context, file.toAbsolutePath()));
                MemorySegment watch =
                        SymbolLookup.libraryLookup(file, Arena.global()).findOrThrow("__flang_watch");
                return () -> CLibrary.call(watch, 0, 0, 0, 0, 0, 0);
            } finally {
                Files.delete(file);
            }
        } catch (IOException e) {
            throw CacheDirectory.unwritable(CacheDirectory.path(), AtomicFile.reason(e));
        }
    }

    /** On another machine a library may lie elsewhere, and the system's loader then looks for its name. */
    private static Object open(NativeContextExtension natives, LLVMContext context, Path library) {
        String name = String.valueOf(library.isAbsolute() && !Files.exists(library) ? library.getFileName() : library);
        try {
            return JvmSignals.keptDuring(
                    () -> natives.parseNativeLibrary(name, context).call());
        } catch (AbstractTruffleException | UnsatisfiedLinkError e) {
            throw Failure.machine("cannot load a library that the program was linked with: " + e.getMessage()
                    + "; add its directory to LD_LIBRARY_PATH");
        }
    }
}
