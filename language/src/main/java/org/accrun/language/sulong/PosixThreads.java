package org.accrun.language.sulong;

import java.util.List;
import org.accrun.compiler.diagnostic.Failure;
import org.accrun.compiler.diagnostic.Position;
import org.accrun.runtime.execution.EntryPoint;

/** The functions that take a {@code pthread_t} and that Sulong leaves to libc, which would crash on Sulong's thread numbers. */
final class PosixThreads {
    static final List<EntryPoint> ENTRY_POINTS = List.of(
            ignored("pthread_detach"),
            ignored("pthread_setaffinity_np"),
            ignored("pthread_setschedparam"),
            refused("pthread_cancel"),
            refused("pthread_kill"),
            refused("pthread_getattr_np"),
            refused("pthread_getaffinity_np"),
            refused("pthread_getschedparam"),
            refused("pthread_getcpuclockid"),
            refused("pthread_tryjoin_np"),
            refused("pthread_timedjoin_np"));

    private PosixThreads() {}

    private static EntryPoint ignored(String name) {
        return new EntryPoint(name, "i", (_, _, _, _, _, _) -> 0);
    }

    private static EntryPoint refused(String name) {
        return new EntryPoint(name, "i", (_, _, _, _, _, _) -> {
            throw Failure.program(Position.UNKNOWN, "'" + name + "' is not supported");
        });
    }
}
