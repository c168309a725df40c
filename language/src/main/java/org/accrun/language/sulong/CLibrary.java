package org.accrun.language.sulong;

import java.util.Arrays;
import java.lang.foreign.ValueLayout;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemoryLayout;

/** Calls into the process's C library, from any thread. */
final class CLibrary {
    private CLibrary() {}

    /** Calls a function that takes at most six integers or pointers, which all travel in registers. */
    @SuppressWarnings("restricted")
    static long call(String name, long... arguments) {
        MemoryLayout word = ValueLayout.JAVA_LONG;
        long[] a = Arrays.copyOf(arguments, 6);
        Linker linker = Linker.nativeLinker();
        try {
            return (long) linker.downcallHandle(FunctionDescriptor.of(word, word, word, word, word, word, word))
                    .invokeExact(linker.defaultLookup().findOrThrow(name), a[0], a[1], a[2], a[3], a[4], a[5]);
        } catch (Throwable e) {
            throw new IllegalStateException(e);
        }
    }
}
