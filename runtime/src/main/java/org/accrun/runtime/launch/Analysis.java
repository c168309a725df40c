package org.accrun.runtime.launch;

import java.util.List;
import org.accrun.compiler.ir.Stmt;
import org.accrun.compiler.launch.Proof;
import org.accrun.compiler.plan.Parallelism;
import org.accrun.compiler.schedule.Scheduler;
import org.accrun.compiler.schedule.Verdicts;
import org.jspecify.annotations.Nullable;

/** A proof for a nest on one device, with what has been decided for the launches that it covers. */
final class Analysis {
    final Proof proof;
    final Extents extents;
    final RowCheck rows;

    /** For the sample launch, with pointers that do not overlap. */
    final Parallelism parallelism;

    /** That of {@link #parallelism}, or of a launch with nearly its sizes, whose courses this shares. */
    final Scheduler scheduler;

    final List<Courses.Choice> choices;
    final boolean breaksAssumption;

    /** Its outer loop has no iteration. */
    final boolean idle;

    /** How many its nest has had before it. */
    int number;

    /** Set if the host is to run the outer loop. */
    @Nullable
    Verdicts hostLoop;

    /** The analysis that the next launch needed when this one was last used. */
    @Nullable
    Analysis successor;

    Analysis(
            Proof proof,
            Extents extents,
            Parallelism parallelism,
            RowCheck rows,
            Scheduler scheduler,
            List<Courses.Choice> choices) {
        this.proof = proof;
        this.extents = extents;
        this.parallelism = parallelism;
        this.rows = rows;
        this.scheduler = scheduler;
        this.choices = choices;
        this.breaksAssumption = parallelism.breaksAssumption();
        this.idle = parallelism.nest().top() instanceof Stmt.For top && !parallelism.isReached(top);
    }
}
