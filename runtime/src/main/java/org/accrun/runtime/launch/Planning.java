package org.accrun.runtime.launch;

import java.util.List;
import org.accrun.compiler.ir.Kernel;
import org.accrun.compiler.schedule.Schedule;
import org.accrun.compiler.schedule.Scheduler;
import org.accrun.runtime.device.CompiledKernel;
import org.accrun.runtime.device.Device;

/** What is needed to analyse a nest and to make its kernels, which a launch supplies, or one that is foreseen. */
public interface Planning {
    Device device();

    Tuning tuning();

    /** Whether one analysis may stand for launches with other sizes too. A tool may want each launch's own. */
    default boolean widens() {
        return false;
    }

    /** Notes that no guard held, so that a nest is analysed. */
    default void planned() {}

    /** Notes that a nest gets new kernels. */
    default void specialised() {}

    /** Notes a new large nest, and returns whether it is to run backwards, because it can and the last one did not. */
    default boolean turn(boolean reversible) {
        return false;
    }

    /** The arrays, sections and structs that {@code private} and {@code firstprivate} clauses of the construct name. */
    List<Launch.PrivateSection> privateSections();

    /** Compiles a kernel for this region, or starts to. */
    CompiledKernel compile(Kernel kernel);

    /** Those of a nest's schedules that may be used, or the one that the user wants in their place. */
    default List<Schedule> choose(Scheduler scheduler, List<Schedule> candidates) {
        return SavedSchedule.orElse(candidates, scheduler, device(), tuning());
    }
}
