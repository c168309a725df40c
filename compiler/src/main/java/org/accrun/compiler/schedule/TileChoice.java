package org.accrun.compiler.schedule;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import org.accrun.compiler.Target;
import org.accrun.compiler.analysis.LoopScope;
import org.accrun.compiler.analysis.Touch;
import org.accrun.compiler.ir.Access;
import org.accrun.compiler.ir.Stmt;
import org.accrun.compiler.ir.Stmts;
import org.accrun.compiler.ir.Trees;
import org.accrun.compiler.plan.Parallelism;

/** Shapes the boxes of a {@link Schedule.Tiles}. */
final class TileChoice {
    /** What one instruction can load. */
    private static final int WIDEST_ACCESS = 16;

    private static final int MAX_WIDTH = 4;
    private static final int ROWS = 4;
    private static final int MAX_JAMMED_STATEMENTS = 80;

    /** How many threads a unit must get before any takes more than one iteration. */
    private static final int THREADS_PER_UNIT = 2048;

    private final Parallelism parallelism;
    private final Target target;
    private final List<Stmt.For> order;
    private final List<Touch> touches;

    TileChoice(Parallelism parallelism, Target target, List<Stmt.For> order) {
        this.parallelism = parallelism;
        this.target = target;
        this.order = order;
        this.touches = parallelism
                .footprint()
                .touches(parallelism.scope(
                        Objects.requireNonNull(parallelism.nest().top())));
    }

    Schedule choose(boolean wide) {
        double spare = isJammable() ? Scheduler.iterations(parallelism, order) / target.units() / THREADS_PER_UNIT : 1;
        Set<Access> acrossRows = acrossRows();
        int width = spare >= MAX_WIDTH && trips(0) >= 16 * MAX_WIDTH ? width() : 1;
        int rows = order.size() > 1 && spare >= width * ROWS && trips(1) >= 4 * ROWS
                ? (acrossRows.isEmpty() ? ROWS : width)
                : 1;
        int repeats = order.size() == 1
                        && spare >= 2 * width
                        && !parallelism.nest().outputs().isEmpty()
                ? 2
                : 1;
        int left = Math.min(Scheduler.GROUP_SIZE, Integer.highestOneBit(target.maxGroupSize()));
        List<Schedule.Axis> axes = new ArrayList<>();
        for (int i = 0; i < order.size(); i++) {
            int own = i == 0 ? width : i == 1 ? rows : 1;
            int most = i > 0 || order.size() == 1 ? left : Math.min(left, acrossRows.isEmpty() ? 64 : 8);
            int threads = i == order.size() - 1 ? left : Scheduler.powerOfTwoAtLeast(trips(i) / own, most);
            int alignment =
                    i == 0 && trips(0) >= 256 ? Math.min(32, threads) * own : i == 0 || !acrossRows.isEmpty() ? own : 1;
            axes.add(new Schedule.Axis(order.get(i).index(), threads, own, i == 0 ? repeats : 1, alignment));
            left /= threads;
        }
        return new Schedule.Tiles(axes, rows > 1 ? acrossRows : Set.of(), wide);
    }

    private double trips(int axis) {
        return parallelism.scope(order.get(axis)).maxTrips();
    }

    /** Whether running several iterations in step pays: the body is short and waits for memory. */
    private boolean isJammable() {
        List<Stmt> point = Band.point(
                parallelism.nest(), order.stream().map(Stmt.For::index).toList());
        return Stmts.size(point) <= MAX_JAMMED_STATEMENTS
                && !Trees.any(
                        point,
                        stmt -> Stmts.isLoop(stmt)
                                || stmt instanceof Stmt.Allocate
                                || stmt instanceof Stmt.Call
                                || stmt instanceof Stmt.Print
                                || stmt instanceof Stmt.Trap);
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
        return touches.stream()
                .filter(touch -> Traffic.isContiguous(touch, second)
                        && touch.stride(first).orElse(0) != 0)
                .map(Touch::access)
                .collect(Collectors.toSet());
    }
}
