package org.accrun.compiler.schedule;

import java.util.ArrayList;
import java.util.List;
import org.accrun.compiler.Target;
import org.accrun.compiler.analysis.LoopScope;
import org.accrun.compiler.plan.Parallelism;

/** Lets a nest whose sizes change keep a schedule that it has a kernel for, while that is about as good as a new one. */
public final class Reuse {
    /** With less work than this for each of its units, a launch takes about as long as the device needs to start it. */
    private static final double SLIGHT_WORK = 2e5;

    /** Unless an iteration has more than this, which then takes longer by itself. */
    private static final double SLIGHT_ITERATION = 512;

    /** By this factor a schedule may have been meant for a shorter loop, or leave threads idle. */
    private static final double TOLERANCE = 4;

    private static final int REMEMBERED = 32;

    private record Used(Schedule schedule, List<Object> grounds, double iterations) {}

    private final List<Used> used = new ArrayList<>();

    /** One of the earlier schedules, or else the likeliest for the launch. Either is right for other sizes too. */
    public Schedule choose(Scheduler scheduler, Schedule likeliest, Target target) {
        Schedule fresh = likeliest.forAnySize();
        Parallelism parallelism = scheduler.parallelism();
        List<Object> grounds = scheduler.grounds();
        double iterations = Scheduler.iterations(parallelism, Band.loops(parallelism.nest(), fresh.band()));
        for (Used earlier : used.reversed()) {
            if (earlier.grounds.equals(grounds)
                    && !(fresh instanceof Schedule.Cores)
                    && (isSlight(parallelism, fresh, iterations, target)
                            || isAsGood(earlier, fresh, iterations, scheduler))) {
                return earlier.schedule;
            }
        }
        if (used.size() == REMEMBERED) {
            used.removeFirst();
        }
        used.add(new Used(fresh, grounds, iterations));
        return fresh;
    }

    private static boolean isSlight(Parallelism parallelism, Schedule fresh, double iterations, Target target) {
        double work = parallelism.footprint().work();
        return work < SLIGHT_WORK * Math.max(5, target.units())
                && !(fresh instanceof Schedule.Relayed && work >= SLIGHT_ITERATION * iterations);
    }

    private static boolean isAsGood(Used earlier, Schedule fresh, double iterations, Scheduler scheduler) {
        return earlier.schedule instanceof Schedule.Boxed boxed
                && boxed.getClass() == fresh.getClass()
                && boxed.band().equals(fresh.band())
                && iterations <= TOLERANCE * earlier.iterations
                && places(boxed, scheduler.parallelism()) <= TOLERANCE * iterations;
    }

    /** How many iterations the boxes have room for. */
    private static double places(Schedule.Boxed boxed, Parallelism parallelism) {
        double places = 1;
        for (Schedule.Axis axis : boxed.axes()) {
            LoopScope loop = parallelism.scope(parallelism.nest().loop(axis.index()));
            places *= (double) axis.boxes(loop.from(), loop.to()) * axis.span();
        }
        return places;
    }
}
