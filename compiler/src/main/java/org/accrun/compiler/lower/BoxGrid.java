package org.accrun.compiler.lower;

import static org.accrun.compiler.ir.Exprs.*;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.accrun.compiler.ir.BinaryOp;
import org.accrun.compiler.ir.Expr;
import org.accrun.compiler.ir.Exprs;
import org.accrun.compiler.ir.Names;
import org.accrun.compiler.ir.Stmt;
import org.accrun.compiler.ir.Stmts;
import org.accrun.compiler.ir.Type;
import org.accrun.compiler.ir.Var;
import org.accrun.compiler.plan.Nest;
import org.accrun.compiler.schedule.Band;
import org.accrun.compiler.schedule.Schedule;
import org.accrun.compiler.schedule.Slant;
import org.jspecify.annotations.Nullable;

/** Cuts a band into boxes, and tells a thread which iterations of its group's box are its own. */
final class BoxGrid {
    /**
     * One axis as a thread sees it in one box.
     *
     * @param start the box's first iteration
     * @param within how far the thread's first lies past that
     */
    record Side(Schedule.Axis axis, Expr from, Expr to, Var start, Expr within, Var first) {
        int count() {
            return axis.width() * axis.repeats();
        }

        /** How far the thread's iteration with this number lies past its first. */
        int distance(int number) {
            return number / axis.width() * axis.threads() * axis.width() + number % axis.width();
        }

        Expr holds(Expr lowest, Expr highest) {
            return and(axis.alignment() > 1 ? not(less(lowest, from)) : TRUE, less(highest, to));
        }
    }

    private final List<Side> sides = new ArrayList<>();
    private final List<Stmt> setUp = new ArrayList<>();
    private final List<Stmt> locate = new ArrayList<>();
    private final Var box;
    private final @Nullable Slant slant;
    private Expr count;

    /**
     * Lays out the boxes.
     *
     * @param type the one in which iterations are counted
     */
    BoxGrid(Nest nest, Schedule.Boxed schedule, Type type, boolean backwards, Names names) {
        this(nest, schedule, type, backwards, Group.THREAD, names);
    }

    /** The same where a thread's place in the box is not its number. */
    BoxGrid(Nest nest, Schedule.Boxed schedule, Type type, boolean backwards, Expr place, Names names) {
        List<Stmt.For> band = Band.loops(nest, schedule.band());
        List<Schedule.Axis> axes = schedule.axes();
        this.slant = Slant.of(nest, schedule.band()).orElse(null);
        this.box = names.variable("box", type);
        this.count = constant(type, 1);
        Var number = names.temporary(type);
        int threads = 1;
        for (int i = 0; i < band.size(); i++) {
            Schedule.Axis axis = axes.get(i);
            Expr from = resize(band.get(i).from(), type);
            Expr to = resize(band.get(i).to(), type);
            Var origin = names.define(
                    "", add(binary(BinaryOp.AND, add(from, -axis.phase()), -axis.alignment()), axis.phase()), setUp);
            Var along = names.define("", ceilDiv(sub(to, origin), constant(type, axis.span())), setUp);
            Expr position = binary(BinaryOp.UDIV, number, count);
            position = i == band.size() - 1 ? position : binary(BinaryOp.UREM, position, along);
            Expr within = mul(
                    resize(binary(BinaryOp.AND, binary(BinaryOp.UDIV, place, threads), axis.threads() - 1), type),
                    axis.width());
            Var start = names.define("", add(mul(position, axis.span()), origin), locate);
            sides.add(new Side(
                    axis, from, to, start, within, names.define(axis.index().name(), add(start, within), locate)));
            count = names.define("", mul(count, along), setUp);
            threads *= axis.threads();
        }
        locate.addFirst(Stmts.assign(number, backwards ? sub(add(count, -1), box) : box));
    }

    List<Side> sides() {
        return sides;
    }

    /** Runs the body for each box of this group. */
    List<Stmt> forEach(List<Stmt> body) {
        return Stmts.concat(
                setUp,
                List.of(Stmts.loop(
                        box,
                        resize(Group.INDEX, box.type()),
                        count,
                        resize(Group.COUNT, box.type()),
                        Stmts.concat(locate, body))));
    }

    /** How many iterations a thread has in a box. They are numbered along the first axis first. */
    int iterations() {
        return sides.stream().mapToInt(Side::count).reduce(1, Math::multiplyExact);
    }

    /** How far one of the thread's iterations lies past its first, along an axis. */
    int distance(int iteration, int axis) {
        int rest = iteration;
        for (Side side : sides.subList(0, axis)) {
            rest /= side.count();
        }
        return sides.get(axis).distance(rest % sides.get(axis).count());
    }

    /** The values of the band's indices in one of the thread's iterations. */
    Map<Var, Expr> indices(int iteration) {
        Map<Var, Expr> values = new HashMap<>();
        for (int i = 0; i < sides.size(); i++) {
            Var index = sides.get(i).axis().index();
            values.put(index, add(resize(sides.get(i).first(), index.type()), distance(iteration, i)));
        }
        return values;
    }

    /** Whether the thread's iterations from one to another lie inside the band. */
    Expr exist(int first, int last) {
        return IntStream.range(0, sides.size())
                .mapToObj(i -> sides.get(i)
                        .holds(
                                add(sides.get(i).first(), distance(first, i)),
                                add(sides.get(i).first(), distance(last, i))))
                .reduce(
                        inside(
                                i -> add(sides.get(i).first(), distance(first, i)),
                                i -> add(sides.get(i).first(), distance(last, i))),
                        Exprs::and);
    }

    /** Whether each thread of this one's warp has an iteration, where they have one each and lie along the first axis. */
    Expr existInWarp(int warp) {
        Side side = sides.getFirst();
        Expr lowest = sub(
                side.first(),
                resize(
                        binary(BinaryOp.AND, Group.THREAD, warp - 1),
                        side.first().type()));
        return and(side.holds(lowest, add(lowest, warp - 1)), exist(0, 0));
    }

    /** Whether the iteration that the band's indices name lies on the right side of a triangle's slant. */
    Expr isInside() {
        return slant == null ? TRUE : slant.holds(slant.outer(), slant.inner());
    }

    /** Whether all of the box does. */
    Expr isWhollyInside() {
        return inside(this::lowest, this::highest);
    }

    /** Whether any of the box does. No barrier should depend on this, since PoCL gets those in branches wrong. */
    Expr isTouched() {
        return slant == null
                ? TRUE
                : IntStream.range(0, sides.size())
                        .mapToObj(i -> not(less(highest(i), lowest(i))))
                        .reduce(inside(this::highest, this::lowest), Exprs::and);
    }

    private Expr lowest(int axis) {
        return binary(BinaryOp.SMAX, sides.get(axis).start(), sides.get(axis).from());
    }

    private Expr highest(int axis) {
        Side side = sides.get(axis);
        return add(binary(BinaryOp.SMIN, add(side.start(), side.axis().span()), side.to()), -1);
    }

    /** Tests the corner that is the first to cross the slant, or with the ends exchanged the last. */
    private Expr inside(IntFunction<Expr> low, IntFunction<Expr> high) {
        if (slant == null) {
            return TRUE;
        }
        List<Var> indices = sides.stream().map(side -> side.axis().index()).toList();
        return slant.holds(
                (slant.widens() ? low : high).apply(indices.indexOf(slant.outer())),
                (slant.upper() ? high : low).apply(indices.indexOf(slant.inner())));
    }
}
