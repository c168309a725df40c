package org.accrun.language.sulong;

import java.util.Optional;
import org.accrun.language.bytecode.Support;
import org.accrun.runtime.memory.Libc;

/**
 * The memory for a thread's local arrays. Sulong's own stack comes from {@code malloc} and is never checked, so
 * an overflow would overwrite its neighbours. Pages that are not touched cost nothing.
 */
record GuardedStack(long start) {
    /** Windows sets memory aside for all of a stack, touched or not. */
    private static final long SIZE = Libc.standIn().isPresent() ? 256 << 20 : Support.LARGEST_LOCAL;

    /** As large as the largest array that is put on a stack, so that none can reach across it. */
    private static final long GUARD = Support.LARGEST_LOCAL;

    private static final int PROT_NONE = 0;
    private static final int PROT_READ_WRITE = 3;
    private static final int MAP_PRIVATE_ANONYMOUS_NORESERVE = 0x4022;

    /** Gives nothing where address space is limited, as under {@code ulimit -v}. */
    static Optional<GuardedStack> reserve() {
        long start = CLibrary.call("mmap", 0, GUARD + SIZE, PROT_NONE, MAP_PRIVATE_ANONYMOUS_NORESERVE, -1, 0);
        if (start == -1) {
            return Optional.empty();
        }
        GuardedStack stack = new GuardedStack(start);
        if ((int) CLibrary.call("mprotect", start + GUARD, SIZE, PROT_READ_WRITE) != 0) {
            stack.release();
            return Optional.empty();
        }
        return Optional.of(stack);
    }

    long top() {
        return start + GUARD + SIZE;
    }

    boolean isInGuard(long address) {
        return address >= start && address < start + GUARD;
    }

    void release() {
        CLibrary.call("munmap", start, GUARD + SIZE);
    }
}
