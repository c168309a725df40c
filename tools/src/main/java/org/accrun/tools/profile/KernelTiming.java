package org.accrun.tools.profile;

import java.util.List;

/** The launches of the kernels that do one job. PoCL and the JVM finish compiling a kernel when it first runs, so those launches are kept apart. */
public final class KernelTiming {
    final Timing first = new Timing();
    final Timing later = new Timing();

    public Timing all() {
        return Timing.sum(List.of(first, later));
    }

    public long count() {
        return first.count() + later.count();
    }

    /** The time if the first launches had been like the later ones. */
    double warmSeconds() {
        return later.seconds() + first.seconds() - warmingUp();
    }

    /** What the first launches took beyond that. */
    double warmingUp() {
        return later.count() == 0
                ? 0
                : Math.max(0, first.seconds() - later.seconds() / (double) later.count() * (double) first.count());
    }
}
