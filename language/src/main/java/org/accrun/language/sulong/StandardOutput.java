package org.accrun.language.sulong;

import org.accrun.runtime.execution.EntryPoint;
import org.accrun.runtime.memory.HostMemory;
import org.accrun.runtime.memory.Libc;

/** C's {@code stdout}, whose buffer Java's own output would overtake. */
final class StandardOutput {
    private static final EntryPoint.Body FLUSH = CLibrary.direct("fflush", "ip").body();

    /** Flushing all streams instead would wait for a thread that is reading one. */
    private static final long VARIABLE = Libc.symbol("stdout").address();

    private StandardOutput() {}

    static void flush() {
        FLUSH.call(HostMemory.word(VARIABLE), 0, 0, 0, 0, 0);
    }
}
