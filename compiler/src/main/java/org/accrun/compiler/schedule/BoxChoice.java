package org.accrun.compiler.schedule;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.accrun.compiler.Target;
import org.accrun.compiler.analysis.LoopScope;
import org.accrun.compiler.analysis.Touch;
import org.accrun.compiler.ir.Access;
import org.accrun.compiler.ir.Expr;
import org.accrun.compiler.ir.Stmt;
import org.accrun.compiler.ir.Stmts;
import org.accrun.compiler.ir.Trees;
import org.accrun.compiler.pass.ExpandAddresses;
import org.accrun.compiler.plan.Nest;
import org.accrun.compiler.plan.Parallelism;

/** Shapes the boxes of a {@link Schedule.Boxes}. */
final class BoxChoice {
    /** What one instruction can load. */
    private static final int WIDEST_ACCESS = 16;

    private static final int MAX_WIDTH = 4;
    private static final int MAX_JAMMED_STATEMENTS = 80;
    private static final int MAX_JAMMED_WINDOW = 256;
    private static final int SHARED_LOADS = 64;
    private static final int SMALL_ARRAY_BYTES = 2560;

    /** How many threads a unit must get before any takes more than one iteration. */
    private static final int THREADS_PER_UNIT = 2048;

    /**
     * What a thread takes, and how threads lie.
     *
     * @param rows iterations of the second axis
     * @param planes iterations of the third
     * @param across the most threads along the first axis
     */
    private record Shape(int width, int repeats, int rows, int planes, int across, int groupSize) {}

    private final Parallelism parallelism;
    private final Target target;
    private final List<Stmt.For> order;
    private final List<Touch> touches;
    private final Set<Access> acrossRows;

    BoxChoice(Parallelism parallelism, Target target, List<Stmt.For> order) {
        this.parallelism = parallelism;
        this.target = target;
        this.order = order;
        this.touches = parallelism
                .footprint()
                .touches(parallelism.scope(
                        Objects.requireNonNull(parallelism.nest().top())));
        this.acrossRows = acrossRows();
    }

    /** The likeliest first. */
    List<Schedule> candidates(List<Schedule.Bins> bins, boolean wide) {
        double spare = isJammable() ? Scheduler.iterations(parallelism, order) / target.units() / THREADS_PER_UNIT : 1;
        List<Shape> shapes = new ArrayList<>(
                shapes(width(), !parallelism.nest().outputs().isEmpty() || !bins.isEmpty() || reducesSmallArrays()));
        shapes.removeIf(shape -> shape.width() * shape.repeats() * shape.rows() * shape.planes() > spare
                || !fits(0, shape.width() * shape.repeats())
                || !fits(1, shape.rows())
                || !fits(2, shape.planes()));
        if (bins.isEmpty() && isHeavy()) {
            boolean few = Scheduler.iterations(parallelism, order) < 512.0 * target.units();
            shapes.addFirst(new Shape(1, 1, 1, 1, 64, few ? 64 : 128));
        }
        if (sharesLoads()) {
            double many = Scheduler.iterations(parallelism, order) / target.units() / THREADS_PER_UNIT;
            shapes.addAll(
                    0,
                    Stream.of(
                                    new Shape(1, 2, 1, 1, 128, 128),
                                    new Shape(1, 2, 1, 1, 256, 256),
                                    new Shape(1, 4, 1, 1, 128, 128))
                            .filter(shape -> shape.repeats() <= many && fits(0, shape.repeats() * shape.across()))
                            .toList());
        }
        shapes.add(new Shape(1, 1, 1, 1, acrossRows.isEmpty() ? 64 : 16, 256));
        shapes.add(new Shape(1, 1, 1, 1, 128, 128));

        Stream<Schedule> plain = shapes.stream()
                .map(shape -> new Schedule.Boxes(
                        axes(shape), shape.rows() > 1 ? acrossRows : Set.of(), false, bins, wide, false));
        return Stream.concat(bins.isEmpty() && !wide ? turned() : Stream.of(), plain)
                .distinct()
                .toList();
    }

    private Stream<Schedule> turned() {
        if (acrossRows.isEmpty()
                || !isJammable()
                || Trees.any(point(), Stmts::isLoop)
                || parallelism.worksInCopies()
                || trips(0) < 64
                || trips(1) < 64
                || target.maxGroupSize() < 256) {
            return Stream.of();
        }
        Nest nest = parallelism.nest();
        List<Expr.Load> loads = Turnable.loads(ExpandAddresses.run(point()), acrossRows);
        if (loads.isEmpty()
                || !loads.stream()
                        .allMatch(
                                load -> nest.roots().of(load.address()).stream().allMatch(parallelism::isConstant))) {
            return Stream.of();
        }
        Set<Access> accesses = loads.stream().map(Expr.Load::access).collect(Collectors.toSet());
        return Stream.of(
                        new Shape(1, 1, 8, 1, 128, 512),
                        new Shape(1, 1, 16, 1, 128, 256),
                        new Shape(1, 1, 8, 1, 64, 256),
                        new Shape(1, 1, 4, 1, 32, 256))
                .map(this::axes)
                .filter(axes -> axes.get(0).threads() * axes.get(1).threads()
                                == axes.stream()
                                        .mapToInt(Schedule.Axis::threads)
                                        .reduce(1, (a, b) -> a * b)
                        && 2
                                        * loads.stream()
                                                .mapToInt(load ->
                                                        Turnable.tileBytes(axes.get(0), axes.get(1), load.type()))
                                                .sum()
                                <= target.groupMemoryBytes())
                .map(axes -> new Schedule.Boxes(axes, accesses, true, List.of(), false, false));
    }

    private List<Stmt> point() {
        return Band.point(
                parallelism.nest(), order.stream().map(Stmt.For::index).toList());
    }

    /** In the order of their times on NVIDIA's Hopper. */
    private List<Shape> shapes(int w, boolean gathers) {
        if (order.size() == 1) {
            return List.of(
                    new Shape(w, gathers ? 4 : 1, 1, 1, 256, 256),
                    new Shape(w, 2, 1, 1, 256, 256),
                    new Shape(w, 1, 1, 1, 256, 256),
                    new Shape(w, 1, 1, 1, 128, 128),
                    new Shape(1, 4, 1, 1, 256, 256));
        }
        if (!acrossRows.isEmpty()) {
            return List.of(new Shape(w, 1, 2 * w, 1, 8, 128), new Shape(w, 1, w, 1, 8, 256));
        }
        List<Shape> all = new ArrayList<>();
        if (order.size() > 2) {
            all.addAll(List.of(
                    new Shape(1, 1, 1, 8, 64, 256),
                    new Shape(1, 1, 2, 4, 128, 256),
                    new Shape(w, 1, 1, 2, 32, 256),
                    new Shape(w, 1, 1, 4, 128, 256)));
        }
        all.addAll(List.of(
                new Shape(w, 1, 2, 1, 32, 256),
                new Shape(1, 1, 8, 1, 256, 256),
                new Shape(w, 1, 4, 1, 32, 256),
                new Shape(w, 1, 1, 1, 128, 256)));
        return all;
    }

    /** Whether the axis is long enough that few threads lie at its edges. */
    private boolean fits(int axis, int own) {
        return own == 1 || trips(axis) >= (axis == 0 ? 16 : 4) * own;
    }

    private List<Schedule.Axis> axes(Shape shape) {
        int left = Math.min(shape.groupSize(), Integer.highestOneBit(target.maxGroupSize()));
        List<Schedule.Axis> axes = new ArrayList<>();
        for (int i = 0; i < order.size(); i++) {
            int own = i == 0 ? shape.width() : i == 1 ? shape.rows() : i == 2 ? shape.planes() : 1;
            int threads = i == order.size() - 1
                    ? left
                    : Scheduler.powerOfTwoAtLeast(trips(i) / own, i == 0 ? Math.min(left, shape.across()) : left);
            int alignment =
                    i == 0 && trips(0) >= 256 ? Math.min(32, threads) * own : i == 0 || !acrossRows.isEmpty() ? own : 1;
            axes.add(new Schedule.Axis(
                    order.get(i).index(),
                    threads,
                    own,
                    i == 0 ? shape.repeats() : 1,
                    alignment,
                    Traffic.phase(parallelism, order.get(i), alignment)));
            left /= threads;
        }
        return axes;
    }

    private double trips(int axis) {
        return parallelism.scope(order.get(axis)).maxTrips();
    }

    /** Whether running several iterations in step is right and pays: the body is short and waits for memory. */
    boolean isJammable() {
        return (!parallelism.worksInCopies() || reducesArrays()) && Band.isPlain(point()) && isLight();
    }

    /** Short loops count as written out where they slide a window over an array, since neighbours then share their loads. */
    private boolean isLight() {
        List<Stmt> point = point();
        double weight = Weight.of(point, parallelism);
        if (!Trees.any(point, Stmts::isLoop)) {
            return weight <= MAX_JAMMED_STATEMENTS;
        }
        LoopScope along = parallelism.scope(order.getFirst());
        return weight <= MAX_JAMMED_WINDOW
                && !reducesArrays()
                && touches.stream()
                        .allMatch(touch -> Math.abs(touch.stride(along).orElse(0))
                                <= touch.type().bytes());
    }

    /** Whether a short body loops over a table that all iterations load alike, so that several in step need fewer loads. */
    private boolean sharesLoads() {
        List<Stmt> point = point();
        LoopScope along = parallelism.scope(order.getFirst());
        double shared = touches.stream()
                .filter(touch ->
                        touch.kind() == Touch.Kind.READ && touch.stride(along).equals(OptionalLong.of(0)))
                .mapToDouble(touch -> Traffic.repetitions(touch.scope()))
                .sum();
        return (!parallelism.worksInCopies() || reducesArrays())
                && Stmts.size(point) <= MAX_JAMMED_STATEMENTS
                && Band.isPlain(point)
                && !Trees.any(
                        point,
                        stmt -> stmt instanceof Stmt.Loop
                                || (stmt instanceof Stmt.For loop
                                        && parallelism.isReached(loop)
                                        && !parallelism.scope(loop).isRectangular()))
                && shared >= SHARED_LOADS * Scheduler.iterations(parallelism, order);
    }

    /** Small groups leave fewer registers of a unit unused where a thread needs many, and spread few threads more evenly. */
    private boolean isHeavy() {
        return !reducesArrays() && (!isLight() || Trees.any(point(), Stmt.Allocate.class::isInstance));
    }

    /** Long boxes hide the turns that threads take at a small array's copies, but only slow down the atomics of a large one. */
    private boolean reducesSmallArrays() {
        Nest nest = parallelism.nest();
        return reducesArrays()
                && nest.member(Objects.requireNonNull(nest.top())).inMemory().stream()
                        .allMatch(reduction -> reduction.count() instanceof Expr.Const count
                                && count.bits()
                                        <= SMALL_ARRAY_BYTES
                                                / reduction.element().bytes());
    }

    private boolean reducesArrays() {
        Nest nest = parallelism.nest();
        return !nest.member(Objects.requireNonNull(nest.top())).inMemory().isEmpty();
    }

    /** As many iterations as fill one access with the widest element that is contiguous. */
    private int width() {
        LoopScope along = parallelism.scope(order.getFirst());
        int bytes = touches.stream()
                .filter(touch -> Traffic.isContiguous(touch, along))
                .mapToInt(touch -> touch.type().bytes())
                .max()
                .orElse(WIDEST_ACCESS);
        return Math.min(MAX_WIDTH, WIDEST_ACCESS / bytes);
    }

    private Set<Access> acrossRows() {
        if (order.size() < 2) {
            return Set.of();
        }
        LoopScope first = parallelism.scope(order.get(0));
        LoopScope second = parallelism.scope(order.get(1));
        Optional<Slant> slant = Slant.of(
                        parallelism.nest(), order.stream().map(Stmt.For::index).toList())
                .filter(side -> side.outer().equals(order.get(1).index()));
        return touches.stream()
                .filter(touch -> slant.map(side -> side.outerStride(touch, parallelism))
                                        .orElse(touch.stride(second))
                                        .orElse(0)
                                == touch.type().bytes()
                        && touch.stride(first).orElse(0) != 0)
                .map(Touch::access)
                .collect(Collectors.toSet());
    }
}
