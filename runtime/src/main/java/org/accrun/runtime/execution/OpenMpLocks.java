package org.accrun.runtime.execution;

import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.LockSupport;

/** OpenMP's simple locks, each known by its address. */
final class OpenMpLocks {
    private final Set<Long> heldLocks = ConcurrentHashMap.newKeySet();

    boolean tryLock(long lock) {
        return heldLocks.add(lock);
    }

    void lock(long lock) {
        while (!tryLock(lock)) {
            LockSupport.parkNanos(10_000);
        }
    }

    void unlock(long lock) {
        heldLocks.remove(lock);
    }
}
