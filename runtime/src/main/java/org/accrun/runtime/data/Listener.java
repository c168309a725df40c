package org.accrun.runtime.data;

/** What hears of the work on a run's devices, and how it needs that done. Any thread of the program may call it. */
public interface Listener {
    void on(Event event);

    /** Whether it runs each region itself. Each launch is then analysed alone, which costs time. */
    default boolean runsRegions() {
        return false;
    }

    /** Whether data is to move when the clauses say, each mapping by itself, and none is to stay on a device unasked. */
    default boolean copiesAtOnce() {
        return runsRegions();
    }

    /** Whether the CPU's cores are to have memory of their own, as a GPU has. */
    default boolean separatesMemory() {
        return false;
    }
}
