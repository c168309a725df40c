package org.accrun.language.sulong;

import java.lang.foreign.Linker;
import org.accrun.runtime.EntryPoint;
import org.accrun.runtime.memory.HostMemory;

/** C's {@code stdout}, whose buffer Java's own output would overtake. */
final class StandardOutput {
    private static final EntryPoint.Body FLUSH = CLibrary.direct("fflush", "ip").body();

    /** Flushing all streams instead would wait for a thread that is reading one. */
    private static final long VARIABLE =
            Linker.nativeLinker().defaultLookup().findOrThrow("stdout").address();

    private StandardOutput() {}

    static void flush() {
        FLUSH.call(HostMemory.word(VARIABLE), 0, 0, 0, 0, 0);
    }
}
