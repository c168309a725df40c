package org.accrun.runtime.memory;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A heap block or a global that a device or a library has had to do with. */
public final class Allocation {
    /** What the memory is to the program. */
    public enum Kind {
        HEAP,
        GLOBAL,
        CONSTANT
    }

    private static final int RESTLESS_CHANGES = 2;

    private final Extent extent;
    private final Kind kind;
    private final List<Consumer<Extent>> listeners = new ArrayList<>(1);

    /** The hull of what devices have used of it. */
    private @Nullable Extent used;

    /** Code without checks has a pointer into it. */
    volatile boolean escaped;

    /** How many of MPI's {@link Receives} may write to it. */
    final AtomicInteger receives = new AtomicInteger();

    private volatile boolean ended;
    private int changes;

    Allocation(Extent extent, Kind kind) {
        this.extent = extent;
        this.kind = kind;
    }

    public Extent extent() {
        return extent;
    }

    public Kind kind() {
        return kind;
    }

    public boolean exists() {
        return !ended;
    }

    public boolean hasEscaped() {
        return escaped || receives.get() > 0;
    }

    /** Notes that a device uses part of it, and returns whether one has done so before. */
    public synchronized boolean isUsedAgain(long from, long to) {
        long middle = from + (to - from) / 2;
        boolean again = used != null && used.contains(middle, middle + 1);
        used = used == null ? new Extent(from, to) : used.with(new Extent(from, to));
        return again;
    }

    /** Notes that the host has written bytes of it that were watched. */
    public synchronized void noteChange() {
        changes = Math.min(changes + 1, RESTLESS_CHANGES);
    }

    /** Whether the host keeps changing it between the launches that use it. */
    public synchronized boolean isRestless() {
        return changes == RESTLESS_CHANGES;
    }

    /** Has the listener called once, before the memory is freed. */
    public synchronized void onEnd(Consumer<Extent> listener) {
        if (!listeners.contains(listener)) {
            listeners.add(listener);
        }
    }

    void end() {
        ended = true;
        List<Consumer<Extent>> told;
        synchronized (this) {
            told = List.copyOf(listeners);
        }
        told.forEach(listener -> listener.accept(extent));
    }
}
