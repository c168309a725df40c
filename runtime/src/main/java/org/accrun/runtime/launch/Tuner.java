package org.accrun.runtime.launch;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.stream.IntStream;
import org.accrun.compiler.launch.Grid;
import org.accrun.compiler.plan.Parallelism;
import org.accrun.compiler.schedule.Schedule;
import org.accrun.compiler.schedule.Verdicts;
import org.accrun.runtime.device.DeviceQueue;
import org.accrun.runtime.report.SampledTime;
import org.jspecify.annotations.Nullable;

/**
 * Chooses among the schedules of a nest by timing them. Each trial is one of the program's own launches, so nothing runs
 * twice, and none waits for the device.
 */
final class Tuner {
    /** One way to run the nest. */
    record Option(Schedule schedule, Variant variant, Grid grid, Parallelism parallelism, Verdicts verdicts) {}

    private static final int SAMPLES = 4;

    private static final long HOT_NANOSECONDS = 1_000_000_000;

    /** What making the first rival is taken to cost the host. */
    private static final double RIVAL_SECONDS = 0.01;

    /** Rivals may cost one part in this many of the time that the nest's launches have taken. */
    private static final int TIME_SHARE = 20;

    /** A rival must be this much faster than the first choice, so that noise does not decide. */
    private static final double MARGIN = 0.98;

    private record Trial(int option, DeviceQueue.Event start, DeviceQueue.Event end) {}

    private final List<Schedule> schedules;
    private final BiFunction<Schedule, Planning, Option> compile;
    private final @Nullable RememberedSchedule memory;
    private final Tuning.Mode mode;

    private final Deque<Trial> trials = new ArrayDeque<>();
    private final List<Option> options = new ArrayList<>();
    private final SampledTime sampled = new SampledTime();
    private final double[] seconds;
    private final Schedule first;
    private @Nullable Option best;
    private @Nullable Option onTrial;
    private boolean settled;

    private int started;
    private long launches;
    private long born;
    private double spent = RIVAL_SECONDS;

    /**
     * Starts from the remembered winner, or else the first schedule.
     *
     * @param memory null if the nest is not worth tuning
     */
    Tuner(
            List<Schedule> schedules,
            BiFunction<Schedule, Planning, Option> compile,
            @Nullable RememberedSchedule memory,
            Tuning.Mode mode) {
        this.schedules = schedules;
        this.compile = compile;
        this.memory = memory;
        this.mode = mode;
        this.seconds = new double[schedules.size()];
        Arrays.fill(seconds, Double.POSITIVE_INFINITY);
        Optional<Schedule> winner = memory == null ? Optional.empty() : memory.among(schedules);
        this.first = winner.orElse(schedules.getFirst());
        this.settled = memory == null || winner.isPresent() || schedules.size() == 1;
    }

    /** Starts to compile what the first launch will need. */
    void foresee(Planning planning) {
        if (best == null) {
            best = compile.apply(first, planning);
            best.variant().condenses(best.grid().groups(), planning);
        }
    }

    /** Picks how the coming launch runs. */
    Option next(Launch launch) {
        if (best == null) {
            best = compile.apply(first, launch);
        }
        onTrial = settled ? null : nextTrial(launch);
        return onTrial != null ? onTrial : best;
    }

    /** The first choice is timed once it has been in use for a while, which tells how much its rivals may cost. */
    private boolean isDue(long now) {
        return options.isEmpty()
                ? now - born >= HOT_NANOSECONDS
                : trials.isEmpty() && launches * seconds[0] >= TIME_SHARE * spent;
    }

    /** Launches the nest as {@link #next} picked. */
    void launch(Analysis analysis, PendingResults results, Fusing fusing, Launch launch) {
        Option option = Objects.requireNonNull(onTrial != null ? onTrial : best);
        int groups = option.grid().groups();
        groups = option.schedule() instanceof Schedule.Cores cores ? cores.shares(groups, launch.gangs(1)) : groups;
        Variant variant = option.variant();
        variant.prepare(groups, analysis.proof.range(), results, launch);
        boolean own = analysis.proof.sample().equals(option.parallelism().footprint());
        double scale = option.grid().scale();
        launch.scheduled(own ? option.parallelism() : analysis.parallelism, option.schedule(), scale);
        launch.starting();
        // Nothing slow lies between the mark and the launch, since the device would wait for it.
        DeviceQueue.Event start = onTrial == null ? null : launch.queue().mark();
        DeviceQueue.Event begin = launch.beginKernels(sampled, scale);
        if (start == null && begin == null && variant.isOneKernel()) {
            fusing.offer(analysis.proof.sample().work(), sampled, launch);
        }
        variant.start(launch);
        launch.started();
        if (begin != null) {
            launch.endKernels(begin, sampled);
        }
        if (start != null) {
            trials.add(new Trial(
                    started++ / SAMPLES % schedules.size(),
                    start,
                    launch.queue().mark()));
        }
        variant.finish(results, launch);
    }

    private @Nullable Option nextTrial(Launch launch) {
        born = launches++ == 0 ? System.nanoTime() : born;
        while (!trials.isEmpty() && trials.getFirst().end().hasHappened()) {
            Trial trial = trials.removeFirst();
            try (DeviceQueue.Event start = trial.start();
                    DeviceQueue.Event end = trial.end()) {
                double taken = end.secondsSince(start);
                seconds[trial.option()] = Math.min(seconds[trial.option()], taken);
                spent += Math.max(0, taken - seconds[0]);
            }
        }
        if (started == SAMPLES * (schedules.size() + 1)) {
            if (trials.isEmpty()) {
                settle();
            }
            return null;
        }
        // The first choice is timed again at the end, since the host was coldest during its trials.
        if (started >= SAMPLES * schedules.size()) {
            return options.getFirst();
        }
        if (started == SAMPLES * options.size()) {
            long now = System.nanoTime();
            if (mode == Tuning.Mode.AUTO && !isDue(now)) {
                return null;
            }
            options.add(compile.apply(schedules.get(options.size()), launch));
            spent += (System.nanoTime() - now) / 1e9;
        }
        return mode == Tuning.Mode.NOW || options.getLast().variant().isCompiled() ? options.getLast() : null;
    }

    private void settle() {
        List<Integer> ranking = IntStream.range(0, options.size())
                .boxed()
                .sorted(Comparator.comparingDouble(i -> seconds[i] * (i == 0 ? MARGIN : 1)))
                .toList();
        best = options.get(ranking.getFirst());
        settled = true;
        Objects.requireNonNull(memory)
                .remember(ranking.stream()
                        .map(i -> new RememberedSchedule.Timing(schedules.get(i), seconds[i]))
                        .toList());
    }
}
