package org.accrun.compiler.schedule;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.accrun.compiler.Target;
import org.accrun.compiler.ir.Expr;
import org.accrun.compiler.ir.Exprs;
import org.accrun.compiler.ir.Stmt;
import org.accrun.compiler.ir.Stmts;
import org.accrun.compiler.ir.Trees;
import org.accrun.compiler.ir.Var;
import org.accrun.compiler.plan.Marking;
import org.accrun.compiler.plan.Nest;
import org.accrun.compiler.plan.Parallelism;
import org.jspecify.annotations.Nullable;

/** Decides whether several threads should share each iteration of the band, and which of its loops. */
final class LaneChoice {
    private static final int MIN_TRIPS = 8;
    private static final int UNROLLED_TRIPS = 16;
    private static final int WARP = 32;

    /** This leaves a warp four neighbouring columns, which in {@code double} fill a sector. */
    private static final int COLUMN_LANES = 8;

    /** With fewer threads than this on each unit, memory's latency is not hidden. */
    private static final int BUSY_THREADS = 256;

    /** How many elements of a row a lane keeps; twice as many at the most. */
    private static final int KEPT = 16;

    /** Up to three loops are collapsed while the innermost is shorter than this, and all together are not too long to count. */
    private static final int LONG_TRIPS = 128;

    private static final int MOST_COLLAPSED = 3;
    private static final double MOST_COLLAPSED_TRIPS = 1 << 24;

    /** With this much work for each unit and too few threads, a loop is shared despite a {@code seq} that makes no difference. */
    private static final double HEAVY_WORK = 4e6;

    private final Parallelism parallelism;
    private final Nest nest;
    private final Target target;
    private final List<Stmt.For> order;
    private final Set<Var> assigned;
    private final List<Stmt.For> laneLoops = new ArrayList<>();
    /** For each of them, itself and the loops that are collapsed with it, outermost first. */
    private final Map<Var, List<Stmt.For>> collapsed = new HashMap<>();

    private final List<Var> band;
    private final double trips;
    private final double items;
    private boolean needsWholeGroup;

    LaneChoice(Parallelism parallelism, Target target, List<Stmt.For> order) {
        this.parallelism = parallelism;
        this.nest = parallelism.nest();
        this.target = target;
        this.order = order;
        this.assigned = Trees.assigned(nest.body());
        this.band = order.stream().map(Stmt.For::index).toList();
        this.items = Scheduler.iterations(parallelism, order);
        // A thread that traps skips the rest of its iteration, and would miss the barriers there.
        if (!nest.has(Stmt.Trap.class::isInstance)) {
            collect(Band.point(nest, band), false);
        }
        this.trips =
                laneLoops.stream().mapToDouble(loop -> trips(chain(loop))).max().orElse(0);
    }

    /**
     * Whether lanes are likely to beat one thread for each iteration: they fetch less, or there would be too few threads.
     *
     * @param staged whether the rival is a staged schedule, which hides the latency itself
     */
    boolean isPreferred(boolean staged) {
        boolean starved =
                items < (double) BUSY_THREADS * target.units() && trips >= WARP && !(staged && scattersAWarp());
        return isPossible() && (starved || (!areShort() && sectorsWithLanes() * 1.5 < sectorsWithout()));
    }

    /** One thread does better with such loops: it unrolls them, makes wide accesses, and needs no other's results. */
    private boolean areShort() {
        return laneLoops.stream()
                .allMatch(loop -> parallelism.scope(loop).hasKnownTrips()
                        && Scheduler.iterations(parallelism, chain(loop)) <= UNROLLED_TRIPS);
    }

    /** Whether the loops walk down columns, of which there are enough to give each unit a warp. */
    private boolean scattersAWarp() {
        return sectorsWithLanes() > sectorsWithout() && items >= (double) WARP * target.units();
    }

    private double sectorsWithLanes() {
        return laneLoops.stream()
                .mapToDouble(loop -> sectors(loop, chain(loop).getLast()))
                .sum();
    }

    private double sectorsWithout() {
        return laneLoops.stream()
                .mapToDouble(loop -> sectors(loop, order.getFirst()))
                .sum();
    }

    private boolean isPossible() {
        return !laneLoops.isEmpty() && (!needsWholeGroup || trips >= WARP);
    }

    /** The likeliest first. */
    List<Schedule> candidates(boolean wide) {
        if (!isPossible()) {
            return List.of();
        }
        int usual = Math.min(Scheduler.GROUP_SIZE, Integer.highestOneBit(target.maxGroupSize()));
        // A row that several loops walk stays in the lanes' registers, or at least in the unit's cache, if they are
        // many.
        boolean walkedAgain = laneLoops.stream()
                        .filter(loop -> parallelism.scope(loop).hasKnownTrips())
                        .count()
                > 1;
        int largest = walkedAgain && target.warpSize() > 0
                ? Math.max(
                        usual,
                        Scheduler.powerOfTwoAtLeast(trips / (2 * KEPT), Integer.highestOneBit(target.maxGroupSize())))
                : usual;
        int forReuse = walkedAgain ? Scheduler.powerOfTwoAtLeast(trips / KEPT, largest) : 1;
        int forTraffic = Scheduler.powerOfTwoAtLeast(trips / 8, WARP);
        int forThreads =
                Scheduler.powerOfTwoAtLeast(Math.min(trips, 4.0 * BUSY_THREADS * target.units() / items), largest);
        int wanted = scattersAWarp() ? COLUMN_LANES : Math.max(forReuse, Math.max(forTraffic, forThreads));
        int likeliest = Math.max(wanted, needsWholeGroup ? 2 * WARP : 4);
        boolean barriers = laneLoops.stream().anyMatch(loop -> Trees.any(loop.body(), Stmts::writes))
                || nest.has(Stmt.Allocate.class::isInstance)
                || nest.followsPointers()
                || nest.pointers().stream().anyMatch(root -> nest.reads(root) && !parallelism.isConstant(root));
        Set<Var> shared = collapsed.values().stream()
                .flatMap(List::stream)
                .map(Stmt.For::index)
                .collect(Collectors.toSet());
        return IntStream.of(likeliest, likeliest * 2, likeliest / 2, likeliest * 4)
                .map(lanes -> Math.min(lanes, largest))
                .distinct()
                .<Schedule>mapToObj(lanes -> new Schedule.Lanes(
                        band, shared, lanes, needsWholeGroup ? lanes : Math.max(lanes, usual), barriers, wide))
                .toList();
    }

    private double sectors(Stmt.For within, Stmt.For along) {
        return Traffic.sectors(parallelism.footprint(), parallelism.scope(within), parallelism.scope(along));
    }

    /**
     * Collects the loops to share out. They lie only inside branches and counted loops, which all lanes go through alike.
     *
     * @param uneven a loop around these statements runs more often for some iterations of the band than for others
     */
    private void collect(List<Stmt> body, boolean uneven) {
        for (Stmt stmt : body) {
            List<Stmt.For> chain = stmt instanceof Stmt.For loop ? collapsible(loop) : List.of();
            if (stmt instanceof Stmt.For loop && (chain.size() > 1 || (isShareable(loop) && !holdsBetter(loop)))) {
                laneLoops.add(loop);
                collapsed.put(loop.index(), chain.size() > 1 ? chain : List.of(loop));
                needsWholeGroup |= uneven;
            } else if (stmt instanceof Stmt.For loop) {
                collect(loop.body(), uneven || Exprs.reads(loop.from(), assigned) || Exprs.reads(loop.to(), assigned));
            } else if (stmt instanceof Stmt.If branch) {
                Trees.bodies(branch).forEach(inner -> collect(inner, uneven));
            }
        }
    }

    /** The loop with the short ones that the user marked inside it, if lanes gain by sharing all of them. */
    private List<Stmt.For> collapsible(Stmt.For outer) {
        List<Stmt.For> chain = new ArrayList<>(List.of(outer));
        Set<Var> changing = Trees.assigned(List.of(outer));
        while (chain.size() < MOST_COLLAPSED
                && isIndependent(chain.getLast())
                && only(chain.getLast()) instanceof Stmt.For inner
                && isIndependent(inner)
                && nest.member(inner).marking() != Marking.UNMARKED
                && parallelism.scope(inner).maxTrips() < LONG_TRIPS
                && !Exprs.reads(inner.from(), changing)
                && !Exprs.reads(inner.to(), changing)) {
            chain.add(inner);
        }
        double all = chain.size() > 1 ? Scheduler.iterations(parallelism, chain) : 0;
        boolean gains = all >= MIN_TRIPS
                && all <= MOST_COLLAPSED_TRIPS
                && (parallelism.scope(outer).maxTrips() < WARP
                        || sectors(outer, chain.getLast()) <= sectors(outer, outer));
        return gains ? chain : List.of();
    }

    /** The last statement of a loop, if those before it only compute values that it does not change. */
    private static @Nullable Stmt only(Stmt.For loop) {
        if (loop.body().isEmpty()) {
            return null;
        }
        Set<Var> pending = Trees.assigned(loop.body());
        Set<Var> inside = Trees.assigned(List.of(loop.body().getLast()));
        for (Stmt stmt : loop.body().subList(0, loop.body().size() - 1)) {
            if (!(stmt instanceof Stmt.Assign(Var target, Expr value))
                    || Exprs.loads(value)
                    || Exprs.reads(value, pending)
                    || inside.contains(target)) {
                return null;
            }
            pending.remove(target);
        }
        return loop.body().getLast();
    }

    private List<Stmt.For> chain(Stmt.For laneLoop) {
        return Objects.requireNonNull(collapsed.get(laneLoop.index()));
    }

    private double trips(List<Stmt.For> chain) {
        return chain.stream()
                .mapToDouble(loop -> Traffic.trips(parallelism.scope(loop)))
                .reduce(1, (a, b) -> a * b);
    }

    private boolean isIndependent(Stmt.For loop) {
        return parallelism.isReached(loop)
                && parallelism.isParallel(loop)
                && Scheduler.passesOnlyReductions(nest.member(loop));
    }

    private boolean isShareable(Stmt.For loop) {
        boolean needed = parallelism.footprint().work() >= HEAVY_WORK * target.units()
                && items < BUSY_THREADS * Math.max(4.0, target.units());
        return (parallelism.isParallel(loop) || (needed && parallelism.isNeedlesslyInOrder(loop)))
                && nest.scalars(loop).carried().isEmpty()
                && nest.scalars(loop).lastValues().stream()
                        .noneMatch(value -> value.type().isPointer())
                && nest.member(loop).inMemory().isEmpty()
                && parallelism.scope(loop).maxTrips() >= MIN_TRIPS;
    }

    private boolean holdsBetter(Stmt.For loop) {
        return loop.body().stream()
                .anyMatch(stmt -> stmt instanceof Stmt.For inner
                        && isShareable(inner)
                        && Traffic.trips(parallelism.scope(inner)) >= WARP
                        && sectors(inner, inner) * 2 < sectors(inner, loop));
    }
}
