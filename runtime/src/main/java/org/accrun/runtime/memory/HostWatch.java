package org.accrun.runtime.memory;

import java.util.Objects;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * Sees the host's accesses to memory of which a device has a cached copy. Host code tests the marks before it reads or writes,
 * and comes here when it finds one. Any thread may call it.
 *
 * <p>One device at a time keeps watched copies. Any other counts as the host, and so takes the keeper's monitor after its own.
 */
public final class HostWatch {
    /** The device with the watched copies. Each method takes that device's monitor. */
    public interface Keeper {
        /** Makes the host's bytes current, and gives up the copy of them unless they are only read. */
        void reach(long from, long to, HostAccess access);

        /** Does that for all that it keeps. */
        void surrender();
    }

    /** A scalar is never watched, so host code need not check its accesses to a global of this size. */
    public static final long UNWATCHED_BYTES = 16;

    /** The bytes that are newer on the device. */
    final Marks reads = new Marks();

    /** The bytes that are valid on the device. */
    final Marks writes = new Marks();

    private final Allocations allocations;
    private final Receives receives;

    /** The threads that run host code now. One that waits, or is inside a directive, is in the middle of no access. */
    private final AtomicInteger running = new AtomicInteger();

    /** The calls under way of unchecked code that may reach any memory. */
    private final AtomicInteger unchecked = new AtomicInteger();

    private volatile @Nullable Keeper keeper;
    private volatile boolean enabled;
    private volatile boolean threaded;

    /** Unchecked code has had the chance to learn pointers other than its arguments. */
    private volatile boolean leaked;

    /** It counts the threads that are outside the runtime, and this class only those inside. */
    private @Nullable NativeHost host;

    HostWatch(Allocations allocations) {
        this.allocations = allocations;
        this.receives = new Receives(allocations, this);
    }

    public Receives receives() {
        return receives;
    }

    void follow(NativeHost truth) {
        host = truth;
    }

    /** Takes the address of the two words by which a program with checks learns of the marks. */
    public void enable(long switches) {
        reads.attach(switches);
        writes.attach(switches + Long.BYTES);
        enabled = true;
    }

    public void disable() {
        enabled = false;
        reads.detach();
        writes.detach();
    }

    /** Whether any memory is marked. */
    public boolean isWatching() {
        return !writes.isEmpty();
    }

    /** Comes before an access of the host's. */
    public void before(HostAccess access, long from, long to) {
        if ((access == HostAccess.READ ? reads : writes).any(from, to)) {
            Objects.requireNonNull(keeper).reach(from, to, access);
        }
    }

    /** The same for any part of the allocation that the pointer leads into. */
    public void before(HostAccess access, long pointer) {
        if (isWatching() && allocations.ownBlock(pointer) instanceof Extent block) {
            before(access, block.start(), block.end());
        }
    }

    /** The value of a pointer or a word of the program's. */
    public long word(long address) {
        before(HostAccess.READ, address, address + Long.BYTES);
        return HostMemory.word(address);
    }

    /** Unchecked code gets the pointer and may keep it, so its allocation is never watched again. */
    public void escape(long pointer) {
        if (allocations.at(pointer) instanceof Allocation allocation && !allocation.escaped) {
            allocation.escaped = true;
            before(
                    HostAccess.WRITE,
                    allocation.extent().start(),
                    allocation.extent().end());
        }
    }

    /**
     * Comes before a call of unchecked code, and returns whether {@link #uncheckedEnds} must follow it.
     *
     * @param leaks it is given memory that may hold pointers, or a function to call
     */
    public boolean uncheckedBegins(boolean leaks) {
        if (leaks) {
            leaked = true;
        } else if (!leaked) {
            return false;
        }
        unchecked.incrementAndGet();
        surrender();
        return true;
    }

    public void uncheckedEnds() {
        unchecked.decrementAndGet();
    }

    /**
     * A call from outside, which began with {@link #resume}, returns to code without checks.
     *
     * @param leaks it may have handed that code any pointer
     */
    public void callEnds(boolean leaks) {
        if (leaks) {
            leaked = true;
        }
        try {
            surrender();
        } finally {
            pause();
        }
    }

    /** The program is over, but a library's destructors are yet to run. */
    public void processEnds() {
        if (leaked) {
            surrender();
        }
    }

    /** A thread starts, or goes on after {@link #pause}. */
    public void resume() {
        if (running.incrementAndGet() > 1) {
            threaded = true;
        }
    }

    /** A thread ends, or runs no host code for a while. */
    public void pause() {
        running.decrementAndGet();
    }

    /** Makes all of the host's memory current, and the only copy. */
    public void surrender() {
        if (isWatching()) {
            Objects.requireNonNull(keeper).surrender();
        }
    }

    /** Whether two of the program's threads have ever run at once. */
    public boolean isThreaded() {
        return threaded || (host != null && host.isThreaded());
    }

    private boolean isKeeper(Keeper device) {
        return device.equals(keeper);
    }

    /**
     * Whether a device, whose thread has paused, may begin to watch more. Another thread that runs may have passed its check
     * of an access that is yet to come, so this is asked again once the marks are set.
     */
    public boolean admits(Keeper device) {
        if (!enabled || running.get() > 0 || unchecked.get() > 0 || (host != null && host.isBusy())) {
            return false;
        }
        return isKeeper(device) || elect(device);
    }

    private synchronized boolean elect(Keeper device) {
        if (keeper == null || (!isThreaded() && !isWatching())) {
            keeper = device;
        }
        return isKeeper(device);
    }

    /** Whether a copy of the allocation could be watched at all. */
    public boolean canWatch(@Nullable Allocation allocation) {
        return enabled
                && allocation != null
                && !allocation.hasEscaped()
                && (allocation.kind() == Allocation.Kind.HEAP
                        || (allocation.kind() == Allocation.Kind.GLOBAL
                                && allocation.extent().bytes() > UNWATCHED_BYTES));
    }
}
