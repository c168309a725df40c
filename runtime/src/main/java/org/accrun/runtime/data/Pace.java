package org.accrun.runtime.data;

import java.util.function.Supplier;
import org.accrun.runtime.report.Waiting;
import org.jspecify.annotations.Nullable;

/** When a run waits for its devices, which is set before the program starts, and how long it has. */
public final class Pace {
    private final Waiting waiting = new Waiting();
    private volatile boolean clocksCatchUp;
    private volatile boolean callsCatchUp;
    private volatile boolean hasLibraries;
    private volatile boolean timed;
    private volatile @Nullable Thread anticipating;

    /** Notes that the calling thread opens a device ahead of need, and so keeps nobody waiting itself. */
    public void anticipate() {
        anticipating = Thread.currentThread();
    }

    /** Finds or opens a device. */
    public <T> T opening(Supplier<T> step) {
        long start = System.nanoTime();
        try {
            return step.get();
        } finally {
            waiting.opening().addTime(Thread.currentThread().equals(anticipating) ? 0 : System.nanoTime() - start);
        }
    }

    public Waiting waiting() {
        return waiting;
    }

    /** Declares that the C library's clocks first wait for synchronous work. */
    public void clocksCatchUp(boolean withLibraries) {
        clocksCatchUp = true;
        hasLibraries = withLibraries;
    }

    /** Declares that calls of code which the runtime does not see do so too, as they do from format 2 on. */
    public void callsCatchUp() {
        callsCatchUp = true;
    }

    /** Has the report account for the run's time. */
    public void time() {
        timed = true;
    }

    public boolean isTimed() {
        return timed;
    }

    /** Whether native code may use the device's memory. */
    public boolean hasLibraries() {
        return hasLibraries || !clocksCatchUp;
    }

    /** Whether the program cannot tell that a synchronous directive is still running. A library may have a clock of its own. */
    boolean hidesWork(boolean exposesMemory) {
        return clocksCatchUp && (callsCatchUp || !(hasLibraries || exposesMemory));
    }
}
