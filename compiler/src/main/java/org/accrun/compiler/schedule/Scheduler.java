package org.accrun.compiler.schedule;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.accrun.compiler.Target;
import org.accrun.compiler.analysis.CarriedScalars;
import org.accrun.compiler.analysis.Footprint;
import org.accrun.compiler.analysis.LoopScope;
import org.accrun.compiler.ir.LoopDirective;
import org.accrun.compiler.ir.Stmt;
import org.accrun.compiler.ir.Var;
import org.accrun.compiler.plan.Distribution;
import org.accrun.compiler.plan.Marking;
import org.accrun.compiler.plan.Nest;
import org.accrun.compiler.plan.Parallelism;

/** Chooses the schedule of a launch from its sizes, its strides and the device. */
public final class Scheduler {
    static final int GROUP_SIZE = 256;

    /** A loop with no more iterations than this is not worth a launch each time that it is entered. */
    private static final int FEW_TRIPS = 16;

    private static final int MANY_LAUNCHES = 1000;

    /** With results to gather, each group costs something, so there are only enough to keep every unit busy to the end. */
    private static final int GROUPS_PER_UNIT = 24;

    /** Up to this, iterations are counted in 32 bits. */
    private static final int NARROW_LIMIT = 1 << 30;

    /** Bytes from {@code start} on, counted from a root. */
    public record Span(long start, long bytes) {}

    private final Parallelism parallelism;
    private final Target target;
    private final List<Stmt.For> band;

    public Scheduler(Parallelism parallelism, Target target) {
        this.parallelism = parallelism;
        this.target = target;
        this.band = Band.find(parallelism, target.hasGroups());
    }

    public Parallelism parallelism() {
        return parallelism;
    }

    /** Whether iterations of the band, which the user gave to different gangs, work in the same elements of the root. */
    public boolean sharesBetweenGangs(Var root) {
        return band.stream().anyMatch(loop -> {
            Set<LoopDirective.Level> levels =
                    loop.source().directive() instanceof LoopDirective d ? d.levels() : Set.of();
            return (levels.isEmpty() || levels.contains(LoopDirective.Level.GANG)) && parallelism.meetsIn(loop, root);
        });
    }

    /**
     * Whether its schedules are right, and about as good, for a launch of other sizes. That is so if the user vouches for every
     * loop, so that no verdict rests on a size, and each has nearly as many iterations.
     */
    public boolean suits(Footprint other) {
        Nest nest = parallelism.nest();
        if (band.isEmpty() || band.size() != nest.loops().size() || nest.has(Stmt.Atomic.class::isInstance)) {
            return false;
        }
        double iterations = 1;
        for (Stmt.For loop : band) {
            LoopScope own = parallelism.scope(loop);
            LoopScope scope = other.loop(loop.index());
            if (nest.member(loop).marking() != Marking.INDEPENDENT
                    || !nest.member(loop).inMemory().isEmpty()
                    || scope == null
                    || !scope.isRectangular()
                    || hasWideBounds(scope)
                    || Math.abs(scope.maxTrips() - own.maxTrips()) > own.maxTrips() / 4) {
                return false;
            }
            iterations *= scope.maxTrips();
        }
        return iterations <= NARROW_LIMIT;
    }

    /** All that the rightness of its schedules rests on. They suit any launch with equal grounds, if not equally well. */
    public List<Object> grounds() {
        Nest nest = parallelism.nest();
        List<Object> grounds =
                new ArrayList<>(band.stream().map(Stmt.For::index).toList());
        grounds.add(isWide());
        for (Nest.Member member : nest.loops()) {
            if (member.loop() instanceof Stmt.For loop) {
                grounds.addAll(List.of(
                        parallelism.isReached(loop),
                        parallelism.isParallel(loop),
                        parallelism.isNeedlesslyInOrder(loop)));
            }
        }
        nest.pointers()
                .forEach(root -> grounds.addAll(List.of(parallelism.isConstant(root), parallelism.isUnaliased(root))));
        return grounds;
    }

    /** Whether the host should run the outer loop itself, and launch the loops inside it in each iteration. */
    public boolean prefersHostLoop() {
        if (!band.isEmpty()) {
            return false;
        }
        Nest nest = parallelism.nest();
        Stmt.For top = nest.top();
        if (top != null && !parallelism.isReached(top)) {
            return false;
        }
        // What the outer loop carries, such as two pointers that it swaps, is known in each iteration but not before.
        boolean carries = top == null || !nest.scalars(top).carried().isEmpty();
        boolean frequent = top == null || parallelism.scope(top).maxTrips() > MANY_LAUNCHES;
        return nest.loops().stream()
                .skip(1)
                .anyMatch(member -> member.loop() instanceof Stmt.For inner
                        && member.marking() != Marking.SEQ
                        && parallelism.isReached(inner)
                        && (parallelism.isParallel(inner)
                                || (carries && nest.scalars(inner).carried().isEmpty()))
                        && (parallelism.scope(inner).maxTrips() > FEW_TRIPS
                                || (!frequent && member.marking() != Marking.UNMARKED)));
    }

    /** Whether a GPU should run the {@link Distribution} of the nest, since a deep loop that has neighbours could then join the band. */
    public boolean prefersDistribution() {
        return target.hasGroups()
                && band.size() == 1
                && parallelism.nest().top() instanceof Stmt.For top
                && top.index().equals(band.getFirst().index())
                && !parallelism.worksInCopies()
                && top.body().stream()
                        .anyMatch(stmt -> stmt instanceof Stmt.For inner && Band.wouldWiden(top, inner, parallelism))
                && !Distribution.of(parallelism.nest()).isEmpty();
    }

    /**
     * The schedules that suit the launch, the likeliest first.
     *
     * @param ownThread each iteration of the band must be run by one thread alone
     * @param spans the memory that each written root can reach
     */
    public List<Schedule> candidates(boolean ownThread, Map<Var, Span> spans) {
        if (band.isEmpty()) {
            return List.of(new Schedule.Serial());
        }
        List<Stmt.For> order = byTraffic();
        if (!target.hasGroups()) {
            return List.of(new CoreChoice(parallelism, target).choose(band, order.reversed(), spans));
        }
        BoxChoice tiles = new BoxChoice(parallelism, target, order);
        if (ownThread) {
            return tiles.candidates(List.of(), isWide());
        }
        List<Schedule> found = new ArrayList<>(new StagedChoice(parallelism, target, order).candidates(isWide()));
        LaneChoice lanes = new LaneChoice(parallelism, target, order);
        List<Schedule> flat =
                tiles.candidates(BinChoice.choose(parallelism, spans, iterations(parallelism, band), target), isWide());
        boolean staged = !found.isEmpty();
        boolean inLanes = lanes.isPreferred(staged);
        // One axis shares less than two, and cannot make up for too few threads.
        found.addAll(inLanes && order.size() == 1 ? 0 : found.size(), lanes.candidates(isWide()));
        found.addAll(inLanes || staged ? found.size() : 0, flat);
        RelayChoice relay = new RelayChoice(parallelism, target, order);
        found.addAll(relay.isPreferred() && !inLanes && !staged ? 0 : found.size(), relay.candidates(isWide()));
        return found;
    }

    /** The band with the loop first whose neighbouring iterations touch the nearest memory; the innermost wins a tie. */
    private List<Stmt.For> byTraffic() {
        LoopScope whole = parallelism.scope(band.getFirst());
        return band.reversed().stream()
                .sorted(Comparator.comparingDouble(
                        loop -> Traffic.sectors(parallelism.footprint(), whole, parallelism.scope(loop))))
                .toList();
    }

    boolean isWide() {
        return iterations(parallelism, band) > NARROW_LIMIT
                || band.stream().map(parallelism::scope).anyMatch(Scheduler::hasWideBounds);
    }

    private static boolean hasWideBounds(LoopScope loop) {
        return loop.from() < -NARROW_LIMIT || loop.to() > NARROW_LIMIT;
    }

    static double iterations(Parallelism parallelism, List<Stmt.For> loops) {
        return loops.stream()
                .mapToDouble(loop -> parallelism.scope(loop).maxTrips())
                .reduce(1, (a, b) -> a * b);
    }

    static boolean passesOnlyReductions(Nest.Member member) {
        return member.scalars() instanceof CarriedScalars scalars
                && scalars.carried().isEmpty()
                && scalars.lastValues().isEmpty()
                && member.inMemory().isEmpty();
    }

    /** How many groups to launch. A kernel is right with any number. */
    public int groups(Schedule schedule) {
        return groups(shares(schedule), mostGroups(schedule));
    }

    public long mostGroups(Schedule schedule) {
        boolean gathers = !parallelism.nest().outputs().isEmpty();
        int perUnit = schedule instanceof Schedule.Boxes tiles && !tiles.bins().isEmpty()
                ? GROUPS_PER_UNIT / 3
                : reducesArrays() ? GROUPS_PER_UNIT / 4 : gathers ? GROUPS_PER_UNIT : Integer.MAX_VALUE;
        return Math.min(1 << 30, (long) perUnit * target.units());
    }

    public static int groups(long shares, long most) {
        // All groups then take the same number of turns, or nearly.
        return (int) (shares <= most ? shares : Math.ceilDiv(shares, Math.ceilDiv(shares, most)));
    }

    private boolean reducesArrays() {
        return target.hasGroups()
                && !band.isEmpty()
                && !parallelism.nest().member(band.getFirst()).inMemory().isEmpty();
    }

    private long shares(Schedule schedule) {
        return switch (schedule) {
            case Schedule.Serial _ -> 1;
            case Schedule.Boxed boxed ->
                boxed.axes().stream().mapToLong(this::boxes).reduce(1, Math::multiplyExact);
            case Schedule.Lanes lanes ->
                (long) Math.ceil(iterations(parallelism, band) * lanes.lanes() / lanes.groupSize());
            case Schedule.Cores cores -> new CoreChoice(parallelism, target).shares(cores);
        };
    }

    private long boxes(Schedule.Axis axis) {
        LoopScope scope = parallelism.scope(parallelism.nest().loop(axis.index()));
        return axis.boxes(scope.from(), scope.to());
    }

    static int powerOfTwoAtLeast(double value, int limit) {
        int power = 1;
        while (power < value && power < limit) {
            power *= 2;
        }
        return power;
    }
}
