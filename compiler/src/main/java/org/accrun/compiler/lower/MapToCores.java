package org.accrun.compiler.lower;

import static org.accrun.compiler.ir.Exprs.*;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.accrun.compiler.analysis.CarriedScalars;
import org.accrun.compiler.ir.BinaryOp;
import org.accrun.compiler.ir.Expr;
import org.accrun.compiler.ir.LoopDirective;
import org.accrun.compiler.ir.LoopSource;
import org.accrun.compiler.ir.Names;
import org.accrun.compiler.ir.Stmt;
import org.accrun.compiler.ir.Trees;
import org.accrun.compiler.ir.Type;
import org.accrun.compiler.plan.Nest;
import org.accrun.compiler.schedule.Band;
import org.accrun.compiler.schedule.Schedule;

/** Maps a band to the cores of a CPU: the loops in cache order, one of them cut into a contiguous share for each. */
final class MapToCores {
    private MapToCores() {}

    static List<Stmt> run(Nest nest, List<Stmt> point, Schedule.Cores schedule, Names names) {
        List<Stmt> out = new ArrayList<>();
        List<Stmt> body = Trees.rewrite(
                point,
                stmt -> List.of(
                        stmt instanceof Stmt.For loop && schedule.vectorLoops().contains(loop.index())
                                ? Trees.mapSource(loop, source -> independent(source, nest.scalars(loop)))
                                : stmt));
        Stmt.For top = Objects.requireNonNull(nest.top());
        for (Stmt.For loop : Band.loops(nest, schedule.band()).reversed()) {
            boolean split = loop.index().equals(schedule.split());
            Expr from = split ? names.define("", boundary(loop, Group.INDEX), out) : loop.from();
            Expr to = split ? names.define("", boundary(loop, add(Group.INDEX, 1)), out) : loop.to();
            boolean vector = schedule.vectorLoops().containsAll(schedule.band())
                    && nest.scalars(top).lastValues().isEmpty();
            LoopSource source = vector ? independent(loop.source(), nest.scalars(top)) : LoopSource.INTERNAL;
            body = List.of(new Stmt.For(loop.index(), from, to, loop.step(), body, source));
        }
        out.addAll(body);
        return out;
    }

    private static Expr boundary(Stmt.For loop, Expr share) {
        Expr from = resize(loop.from(), Type.I64);
        Expr before = binary(
                BinaryOp.SDIV,
                mul(sub(resize(loop.to(), Type.I64), from), resize(share, Type.I64)),
                resize(Group.COUNT, Type.I64));
        return resize(add(from, before), loop.index().type());
    }

    private static LoopSource independent(LoopSource source, CarriedScalars scalars) {
        return new LoopSource(
                source.position(), LoopDirective.of(LoopDirective.Mode.INDEPENDENT, List.copyOf(scalars.reductions())));
    }
}
