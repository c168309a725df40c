package org.accrun.compiler.launch;

import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.accrun.compiler.analysis.Affine;
import org.accrun.compiler.analysis.LoopScope;
import org.accrun.compiler.schedule.Schedule;
import org.accrun.compiler.schedule.Scheduler;
import org.accrun.compiler.schedule.Slant;

/** How many groups a schedule gets, for each launch that a {@link Proof} covers. */
public final class Grid {
    private final Schedule schedule;
    private final long[] coordinates;
    private final Affine[] from;
    private final Affine[] to;
    private final int groups;
    private final long most;
    private final double iterations;

    /** The scheduler is that of the proof's sample, or of one with nearly its sizes. */
    public Grid(Schedule schedule, Scheduler scheduler, Proof proof) {
        // A triangle is about as wide as it is long.
        Optional<Slant> slant = Slant.of(scheduler.parallelism().nest(), schedule.band());
        List<LoopScope> band = !proof.drifts()
                ? List.of()
                : schedule.band().stream()
                        .map(index -> slant.filter(side -> side.inner().equals(index))
                                .map(Slant::outer)
                                .orElse(index))
                        .map(index -> Objects.requireNonNull(proof.range().loop(index)))
                        .toList();
        this.schedule = schedule;
        this.coordinates = proof.coordinates();
        this.from = band.stream().map(proof.drift()::from).toArray(Affine[]::new);
        this.to = band.stream().map(proof.drift()::to).toArray(Affine[]::new);
        this.groups = scheduler.groups(schedule);
        this.most = scheduler.mostGroups(schedule);
        this.iterations = iterations(new long[coordinates.length]);
    }

    /** For the launch that passed the proof's guard last. */
    public int groups() {
        if (from.length == 0 || schedule instanceof Schedule.Cores) {
            return groups;
        }
        if (!(schedule instanceof Schedule.Boxed boxed)) {
            return Scheduler.groups((long) Math.ceil(groups * scale()), most);
        }
        long boxes = 1;
        for (int i = 0; i < from.length; i++) {
            boxes *= boxed.axes().get(i).boxes(from[i].at(coordinates), to[i].at(coordinates));
        }
        return Scheduler.groups(boxes, most);
    }

    /** That launch's iterations, as a multiple of the sample's. */
    public double scale() {
        return iterations(coordinates) / iterations;
    }

    private double iterations(long[] at) {
        double product = 1;
        for (int i = 0; i < from.length; i++) {
            product *= to[i].at(at) - from[i].at(at);
        }
        return product;
    }
}
