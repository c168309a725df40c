package org.accrun.compiler.schedule;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.accrun.compiler.Target;
import org.accrun.compiler.analysis.Touch;
import org.accrun.compiler.ir.AtomicOp;
import org.accrun.compiler.ir.Reduction;
import org.accrun.compiler.ir.Stmt;
import org.accrun.compiler.ir.Stmts;
import org.accrun.compiler.ir.Trees;
import org.accrun.compiler.ir.Type;
import org.accrun.compiler.ir.Var;
import org.accrun.compiler.plan.Nest;
import org.accrun.compiler.plan.Parallelism;
import org.jspecify.annotations.Nullable;

/** Finds the small arrays that a nest touches only to update them atomically, which each group can keep a copy of. */
final class BinChoice {
    private static final int MAX_BYTES = 16 * 1024;

    /** How many updates each bin must get, on each unit, for a copy to be worth clearing and adding up. */
    private static final int MIN_UPDATES = 16;

    private BinChoice() {}

    static List<Schedule.Bins> choose(
            Parallelism parallelism, Map<Var, Scheduler.Span> spans, double iterations, Target target) {
        Nest nest = parallelism.nest();
        Stmt.For top = Objects.requireNonNull(nest.top());
        List<Touch> touches = parallelism.footprint().touches(parallelism.scope(top));
        if (touches.stream().noneMatch(touch -> touch.kind() == Touch.Kind.ATOMIC)) {
            return List.of();
        }
        Set<Var> read = Trees.read(nest.body());
        read.addAll(nest.outputs());
        List<Schedule.Bins> found = new ArrayList<>();
        long room = Math.min(MAX_BYTES, target.groupMemoryBytes() / 2);
        for (Var root : nest.member(top).inMemory().isEmpty() ? nest.pointers() : List.<Var>of()) {
            List<Stmt> updates = new ArrayList<>();
            Trees.visit(nest.body(), stmt -> {
                if (Stmts.writes(stmt)
                        && nest.roots().of(Trees.expressions(stmt).getFirst()).contains(root)) {
                    updates.add(stmt);
                }
            });
            if (!updates.isEmpty()
                    && updates.getFirst() instanceof Stmt.Atomic first
                    && operator(first.op()) instanceof Reduction.Operator operator
                    && spans.get(root) instanceof Scheduler.Span span
                    && span.bytes() <= room
                    && parallelism.isUnaliased(root)) {
                Type type = first.operand().type();
                boolean alike = updates.stream()
                        .allMatch(stmt -> stmt instanceof Stmt.Atomic s
                                && s.op() == first.op()
                                && s.operand().type() == type
                                && !read.contains(s.previous()));
                boolean unread = touches.stream()
                        .allMatch(touch -> touch.kind() == Touch.Kind.ATOMIC
                                || !touch.roots().contains(root));
                long count = span.bytes() / type.bytes();
                if (alike
                        && unread
                        && count > 0
                        && type.bytes() >= 4
                        && span.start() % type.bytes() == 0
                        && iterations >= (double) MIN_UPDATES * count * target.units()) {
                    found.add(new Schedule.Bins(root, span.start(), (int) count, type, first.op(), operator));
                    room -= span.bytes();
                }
            }
        }
        return found;
    }

    private static Reduction.@Nullable Operator operator(AtomicOp op) {
        return op == AtomicOp.READ || op == AtomicOp.EXCHANGE ? null : Reduction.Operator.valueOf(op.name());
    }
}
