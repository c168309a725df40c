package org.accrun.runtime.launch;

import java.util.List;
import java.util.Objects;
import java.util.SplittableRandom;
import java.util.function.Function;
import java.util.random.RandomGenerator;
import org.accrun.compiler.Target;
import org.accrun.compiler.ir.text.IrPrinter;
import org.accrun.compiler.plan.Parallelism;
import org.accrun.compiler.schedule.Schedule;
import org.accrun.compiler.schedule.Scheduler;
import org.jspecify.annotations.Nullable;

/**
 * For tests. With {@code -Daccrun.anySchedule=SEED}, a nest takes one of its legal schedules at random, so that small
 * programs reach those that otherwise only large ones get. Nests of any size are fused.
 */
final class AnySchedule {
    private static final @Nullable Long SEED = Long.getLong("accrun.anySchedule");

    private AnySchedule() {}

    static boolean isWanted() {
        return SEED != null;
    }

    static Schedule pick(Parallelism parallelism, Target target, Function<Scheduler, List<Schedule>> candidates) {
        // No launch is too small to fill a device that has no units.
        Target tiny = new Target(
                target.deviceType(),
                0,
                target.maxGroupSize(),
                target.groupMemoryBytes(),
                target.warpSize(),
                target.recursion());
        List<Schedule> all = candidates.apply(new Scheduler(parallelism, target.hasGroups() ? tiny : target));
        RandomGenerator random = new SplittableRandom(Objects.requireNonNull(SEED)
                + IrPrinter.print(parallelism.nest().body()).hashCode());
        Schedule schedule = all.get(random.nextInt(all.size()));
        return schedule instanceof Schedule.Boxes tiles && random.nextBoolean() ? tiles.reversed() : schedule;
    }
}
