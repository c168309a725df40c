package org.accrun.multicore;

import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.ValueLayout;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodType;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** The device's allocations. They come from C's heap, since an arena would clear them and stop every thread to free one. */
final class Heap {
    private static final long ALIGNMENT = 256;

    /** What malloc returned, by the aligned address within it. */
    private final Map<Long, Long> blocks = new ConcurrentHashMap<>();

    long allocate(long bytes) {
        long block = bytes < 0 || bytes > Long.MAX_VALUE - ALIGNMENT ? 0 : call(Libc.MALLOC, bytes + ALIGNMENT);
        if (block == 0) {
            return 0;
        }
        long address = (block + ALIGNMENT - 1) & -ALIGNMENT;
        blocks.put(address, block);
        return address;
    }

    void free(long address) {
        Long block = blocks.remove(address);
        if (block != null) {
            call(Libc.FREE, block);
        }
    }

    void freeAll() {
        blocks.keySet().forEach(this::free);
    }

    private static long call(MethodHandle function, long argument) {
        try {
            return (long) function.invokeExact(argument);
        } catch (Throwable e) {
            throw new IllegalStateException(e);
        }
    }

    /** Linked when first needed. */
    private static final class Libc {
        static final MethodHandle MALLOC =
                link("malloc", FunctionDescriptor.of(ValueLayout.JAVA_LONG, ValueLayout.JAVA_LONG));
        static final MethodHandle FREE = link("free", FunctionDescriptor.ofVoid(ValueLayout.JAVA_LONG));

        @SuppressWarnings("restricted")
        private static MethodHandle link(String name, FunctionDescriptor descriptor) {
            Linker linker = Linker.nativeLinker();
            return linker.downcallHandle(linker.defaultLookup().findOrThrow(name), descriptor)
                    .asType(MethodType.methodType(long.class, long.class));
        }
    }
}
