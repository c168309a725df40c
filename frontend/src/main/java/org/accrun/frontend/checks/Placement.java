package org.accrun.frontend.checks;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.accrun.frontend.llvm.FlowGraph;
import org.accrun.frontend.llvm.Instruction;
import org.accrun.frontend.llvm.Value;
import org.jspecify.annotations.Nullable;

/**
 * Decides where each access of a function is checked. One that moves evenly through a loop is checked once, before the loop,
 * for all that it will touch. Nothing moves across an instruction that may set marks.
 */
final class Placement {
    /** Before an instruction. */
    record Point(int node, int index) {}

    /** The check of the bytes from {@code start} on, and of as many more in each direction as the spans add. */
    record Check(Sum start, Sum bytes, List<Sum> spans, int access) {}

    /** Accesses that lie no farther apart than this share a check. */
    private static final long SHARED_BYTES = 256;

    private final Body body;
    private final boolean quiet;
    private final Set<Integer> loudLoops = new HashSet<>();
    private final Set<Integer> leftEarly = new HashSet<>();
    private final Map<Integer, Sweep> sweeps = new HashMap<>();

    /** For each instruction of each block, the first one since which no marks can have appeared. */
    private final int[][] segments;

    private final Map<Point, List<Check>> checks = new HashMap<>();

    /** Where the last check lies that a later one might join. */
    private final Map<List<Object>, Point> latest = new HashMap<>();

    Placement(Body body, Effects effects, boolean quiet) {
        this.body = body;
        this.quiet = quiet;
        this.segments = new int[body.graph.size()][];
        for (int node = 0; node < segments.length; node++) {
            List<Instruction> instructions = body.block(node).instructions();
            segments[node] = new int[instructions.size()];
            int start = Body.start(body.block(node));
            for (int index = 0; index < instructions.size(); index++) {
                segments[node][index] = start;
                if (effects.isLoud(instructions.get(index))) {
                    start = index + 1;
                    loops(node).forEach(loudLoops::add);
                }
            }
            noteExits(node);
        }
    }

    private IntStream loops(int node) {
        return IntStream.iterate(body.loopOf(node), loop -> loop != FlowGraph.NONE, body.graph::outerLoop);
    }

    /** A loop that can be left early may have any bound. A failed assertion is no such way out. */
    private void noteExits(int node) {
        for (int next : body.graph.successors(node)) {
            if (!body.block(next).terminator().is("unreachable")) {
                loops(node)
                        .filter(loop -> !body.graph.holds(loop, next)
                                && !body.graph.latches(loop).contains(node))
                        .forEach(leftEarly::add);
            }
        }
    }

    List<Check> at(Point point) {
        return checks.getOrDefault(point, List.of());
    }

    void add(Effect.Touch touch, Point where) {
        Point point = where;
        Check check = new Check(start(touch.address()), touch.bytes(), List.of(), touch.access());
        for (Check wider; (wider = overLoop(check, point.node())) != null; check = wider) {
            point = end(body.preheader(body.loopOf(point.node())));
        }
        List<Object> key = List.of(
                point.node(),
                segments[point.node()][point.index()],
                check.start().variablePart(),
                check.spans(),
                check.access());
        List<Check> earlier = check.bytes().isConstant()
                        && check.access() != Effect.OVERWRITE
                        && latest.get(key) instanceof Point last
                        && last.index() <= point.index()
                ? at(last)
                : List.<Check>of();
        for (int i = 0; i < earlier.size(); i++) {
            Check other = earlier.get(i);
            long low = Math.min(other.start().constant(), check.start().constant());
            long high = Math.max(
                    other.start().constant() + other.bytes().constant(),
                    check.start().constant() + check.bytes().constant());
            if (other.bytes().isConstant()
                    && key.subList(2, 5).equals(List.of(other.start().variablePart(), other.spans(), other.access()))
                    && high - low
                            <= SHARED_BYTES
                                    + Math.max(
                                            other.bytes().constant(),
                                            check.bytes().constant())) {
                earlier.set(
                        i,
                        new Check(
                                check.start().variablePart().plus(low),
                                Sum.of(high - low),
                                check.spans(),
                                check.access()));
                return;
            }
        }
        latest.put(key, point);
        checks.computeIfAbsent(point, _ -> new ArrayList<>()).add(check);
    }

    /** An address, with its constant steps taken out so that the members of one struct share a check. */
    private Sum start(Value address) {
        if (body.definition(address) instanceof Body.Definition(int _, Instruction step)
                && step.is("getelementptr")
                && step.operands().size() == 2
                && step.operand(1) instanceof Value.Int index) {
            return start(step.operand(0)).plus(index.value() * step.subject().bytes());
        }
        return Sum.of(new Sum.Leaf(address, true));
    }

    /** The check for all iterations of the loop around a block, if each runs that block and the loop's bounds are known. */
    private @Nullable Check overLoop(Check check, int node) {
        int loop = body.loopOf(node);
        if (!canLeave(loop) || body.graph.latches(loop).size() != 1) {
            return null;
        }
        Sweep sweep = sweeps.computeIfAbsent(loop, _ -> new Sweep(body, loop));
        Sweep.Course start = body.graph.dominates(node, sweep.latch()) ? sweep.of(check.start()) : null;
        List<Sum> sizes = new ArrayList<>();
        for (Sum size :
                Stream.concat(Stream.of(check.bytes()), check.spans().stream()).toList()) {
            if (start == null || !(sweep.of(size) instanceof Sweep.Course course) || !course.isFixed()) {
                return null;
            }
            sizes.add(course.first());
        }
        if (start == null) {
            return null;
        } else if (!start.isFixed()) {
            if (!(sweep.repetitions(leftEarly.contains(loop)) instanceof Sum repetitions)) {
                return null;
            }
            sizes.add(start.step().times(repetitions));
        }
        // There may be gaps, whose bytes the host keeps.
        Sum first = start.first();
        Sum bytes = sizes.removeFirst();
        for (Sum span : sizes.stream().filter(Sum::isConstant).toList()) {
            first = first.plus(Math.min(0, span.constant()));
            bytes = bytes.plus(Math.abs(span.constant()));
        }
        return new Check(
                first,
                bytes,
                sizes.stream().filter(span -> !span.isConstant()).toList(),
                Math.min(check.access(), Effect.WRITE));
    }

    private boolean canLeave(int loop) {
        return loop != FlowGraph.NONE && !loudLoops.contains(loop) && body.preheader(loop) != FlowGraph.NONE;
    }

    /** The earliest point at which a check may learn whether there are any marks. */
    Point switchFor(Point check) {
        if (quiet) {
            return new Point(0, Body.start(body.block(0)));
        }
        Point point = check;
        while (canLeave(body.loopOf(point.node()))) {
            point = end(body.preheader(body.loopOf(point.node())));
        }
        return new Point(point.node(), segments[point.node()][point.index()]);
    }

    private Point end(int node) {
        return new Point(node, body.block(node).instructions().size() - 1);
    }
}
