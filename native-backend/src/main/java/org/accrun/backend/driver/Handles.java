package org.accrun.backend.driver;

import java.util.ArrayDeque;
import java.util.Deque;
import org.accrun.runtime.driver.NativeFunction;

/** A driver's objects that last until their device is closed. */
public final class Handles {
    private final Deque<Owned> owned = new ArrayDeque<>();

    private record Owned(long handle, NativeFunction release) {}

    /** Holds nothing at first. */
    public Handles() {}

    /** Returns {@code handle}. */
    public synchronized long own(long handle, NativeFunction release) {
        owned.push(new Owned(handle, release));
        return handle;
    }

    /** Releases all, the newest first. */
    public synchronized void release() {
        for (Owned object : owned) {
            object.release().call(object.handle());
        }
        owned.clear();
    }
}
