package org.accrun.multicore;

import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.lang.foreign.ValueLayout;
import java.lang.invoke.MethodHandle;
import java.nio.file.Path;
import org.accrun.compiler.emit.c.CpuEntry;

/** A kernel as a shared library, which is unloaded when the kernel goes. */
@SuppressWarnings("restricted")
final class NativeKernel implements CpuKernel {
    private static final MethodHandle RUN_GROUP = Linker.nativeLinker()
            .downcallHandle(FunctionDescriptor.of(
                    ValueLayout.JAVA_BOOLEAN, ValueLayout.JAVA_LONG, ValueLayout.JAVA_INT, ValueLayout.JAVA_INT));

    private final String route;
    private final String source;
    private final MemorySegment entry;

    NativeKernel(String route, String source, Path library) {
        this.route = route;
        this.source = source;
        this.entry = SymbolLookup.libraryLookup(library, Arena.ofAuto()).findOrThrow(CpuEntry.NAME);
    }

    @Override
    public void launch(Pool pool, int groups, long[] arguments) {
        try (Arena arena = Arena.ofConfined()) {
            long words = arena.allocateFrom(ValueLayout.JAVA_LONG, arguments).address();
            pool.run(groups, group -> run(words, group, groups));
        }
    }

    private void run(long arguments, int group, int groups) {
        boolean done;
        try {
            done = (boolean) RUN_GROUP.invokeExact(entry, arguments, group, groups);
        } catch (Throwable e) {
            throw new IllegalStateException(e);
        }
        if (!done) {
            throw CpuKernel.badPointer();
        }
    }

    @Override
    public String route() {
        return route;
    }

    @Override
    public String source() {
        return source;
    }
}
