package org.accrun.tools.explain;

import java.util.Optional;
import org.accrun.compiler.Target;
import org.accrun.compiler.ir.Var;
import org.accrun.compiler.schedule.Schedule;

/** Says in words how a schedule gives the iterations of a loop to threads. */
public final class ThreadMapping {
    private ThreadMapping() {}

    /** Nothing for a loop that simply runs inside each thread. */
    public static Optional<String> of(Schedule schedule, Var index, Target target) {
        if (schedule instanceof Schedule.Boxed boxed && boxed.band().contains(index)) {
            int number = boxed.band().indexOf(index);
            Schedule.Axis axis = boxed.axes().get(number);
            int own = axis.width() * axis.repeats();
            return Optional.of((number == 0 ? "to neighbouring threads (vector)" : "to groups (gang)") + "; a group of "
                    + boxed.groupSize() + " threads takes " + count(axis.span(), "iteration")
                    + (own > 1 ? ", and each thread " + own : "")
                    + (number == 0 && boxed instanceof Schedule.Staged
                            ? "; what they share is staged in group memory"
                            : ""));
        }
        if (schedule instanceof Schedule.Lanes lanes && lanes.laneLoops().contains(index)) {
            return Optional.of("to " + lanes.lanes() + " neighbouring threads (vector)");
        }
        if (schedule instanceof Schedule.Lanes lanes && lanes.band().contains(index)) {
            return Optional.of("to groups (gang); each iteration has " + lanes.lanes() + " threads, in groups of "
                    + lanes.groupSize());
        }
        if (schedule instanceof Schedule.Cores cores && cores.split().equals(index)) {
            return Optional.of("to " + count(target.units(), "core") + " (gang)");
        }
        if (schedule instanceof Schedule.Cores cores && cores.band().contains(index)) {
            return Optional.of("within each core" + (cores.band().getLast().equals(index) ? ", innermost" : ""));
        }
        return Optional.empty();
    }

    private static String count(int number, String noun) {
        return number + " " + noun + (number == 1 ? "" : "s");
    }
}
