package org.accrun.language;

import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.lang.foreign.ValueLayout;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.nio.file.Path;
import java.util.OptionalLong;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;

/**
 * The Java side of the distribution's {@code faults.c}. With it, most bad accesses by host code are thrown as an
 * {@link InternalError}. Any other fault is a last call into Java, after which the process ends.
 */
@SuppressWarnings("restricted")
final class FaultHandler {
    private final MemorySegment firstFault;
    private final MemorySegment unknownCaller;

    private FaultHandler(SymbolLookup symbols) {
        this.firstFault = symbols.findOrThrow("accrun_first_fault").reinterpret(Long.BYTES);
        this.unknownCaller = symbols.findOrThrow("accrun_unknown_caller").reinterpret(1);
    }

    /** Takes over the process's signals, or gives null when the JVM was started without the native half. */
    static @Nullable FaultHandler install(IntConsumer signalled) {
        String library = System.getProperty("accrun.faultHandler");
        if (library == null) {
            return null;
        }
        SymbolLookup symbols = SymbolLookup.libraryLookup(Path.of(library), Arena.global());
        Linker linker = Linker.nativeLinker();
        FunctionDescriptor ofSignal = FunctionDescriptor.ofVoid(ValueLayout.JAVA_INT);
        try {
            MethodHandle accept =
                    MethodHandles.publicLookup().findVirtual(IntConsumer.class, "accept", ofSignal.toMethodType());
            MemorySegment stop = linker.upcallStub(accept.bindTo(signalled), ofSignal, Arena.global());
            linker.downcallHandle(
                            symbols.findOrThrow("accrun_catch_faults"), FunctionDescriptor.ofVoid(ValueLayout.ADDRESS))
                    .invokeExact(stop);
        } catch (Throwable e) {
            throw new IllegalStateException(e);
        }
        return new FaultHandler(symbols);
    }

    /** Whether the fault is Truffle's, on a library's own thread that calls the program. */
    boolean isOfUnknownCaller() {
        return unknownCaller.get(ValueLayout.JAVA_BOOLEAN, 0);
    }

    /** The address of the first access that failed. */
    OptionalLong address() {
        long address = firstFault.get(ValueLayout.JAVA_LONG, 0);
        return address == -1 ? OptionalLong.empty() : OptionalLong.of(address);
    }
}
