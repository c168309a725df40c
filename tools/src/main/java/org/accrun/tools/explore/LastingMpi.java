package org.accrun.tools.explore;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.lang.foreign.ValueLayout;
import java.util.List;
import org.accrun.compiler.ir.Type;
import org.accrun.runtime.data.Event;
import org.accrun.runtime.driver.NativeFunction;
import org.accrun.runtime.execution.EntryPoint;
import org.accrun.runtime.memory.HostMemory;
import org.accrun.runtime.observe.Observer;

/** MPI starts once in a process, and a sitting runs its program many times. So the first run starts it, and none ends it. */
final class LastingMpi implements Observer {
    private static final int SUCCESS = 0;

    private final SymbolLookup libraries;

    /** {@code names} are the program's native libraries. They are searched only at a call, when the run has loaded them in its own way. */
    LastingMpi(List<String> names) {
        this.libraries = symbol -> names.stream()
                .flatMap(name -> NativeFunction.library(name).stream())
                .flatMap(library -> library.find(symbol).stream())
                .findFirst();
    }

    static boolean isAmong(List<String> libraries) {
        return libraries.stream().anyMatch(name -> name.matches("(.*/)?libmpi[^/]*"));
    }

    @Override
    public void on(Event event) {}

    @Override
    public List<EntryPoint> entryPoints() {
        return List.of(
                new EntryPoint(
                        "MPI_Init",
                        "ipp",
                        (count, words, _, _, _, _) -> isStarted() ? SUCCESS : call("MPI_Init", count, words)),
                new EntryPoint(
                        "MPI_Init_thread",
                        "ippip",
                        (count, words, wanted, given, _, _) -> isStarted()
                                ? call("MPI_Query_thread", given)
                                : call("MPI_Init_thread", count, words, wanted, given)),
                new EntryPoint("MPI_Finalize", "i", (_, _, _, _, _, _) -> SUCCESS),
                new EntryPoint(
                        "mpi_init_",
                        "vp",
                        (status, _, _, _, _, _) -> isStarted() ? succeed(status) : call("mpi_init_", status)),
                new EntryPoint(
                        "mpi_init_thread_",
                        "vppp",
                        (wanted, given, status, _, _, _) -> isStarted()
                                ? call("mpi_query_thread_", given, status)
                                : call("mpi_init_thread_", wanted, given, status)),
                new EntryPoint("mpi_finalize_", "vp", (status, _, _, _, _, _) -> succeed(status)));
    }

    private boolean isStarted() {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment flag = arena.allocate(ValueLayout.JAVA_INT);
            call("MPI_Initialized", flag.address());
            return flag.get(ValueLayout.JAVA_INT, 0) != 0;
        }
    }

    private int call(String function, long... arguments) {
        return (int) NativeFunction.in(libraries, function).call(arguments);
    }

    private static int succeed(long status) {
        HostMemory.store(status, Type.I32, SUCCESS);
        return SUCCESS;
    }
}
