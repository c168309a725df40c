package org.accrun.compiler.lower;

import static org.accrun.compiler.ir.Exprs.*;
import static org.accrun.compiler.ir.Exprs.i64;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Predicate;
import org.accrun.compiler.analysis.CarriedScalars;
import org.accrun.compiler.ir.BinaryOp;
import org.accrun.compiler.ir.Expr;
import org.accrun.compiler.ir.LoopDirective;
import org.accrun.compiler.ir.LoopSource;
import org.accrun.compiler.ir.Names;
import org.accrun.compiler.ir.Stmt;
import org.accrun.compiler.ir.Stmts;
import org.accrun.compiler.ir.Trees;
import org.accrun.compiler.ir.Type;
import org.accrun.compiler.ir.Var;
import org.accrun.compiler.plan.Nest;
import org.accrun.compiler.schedule.Band;
import org.accrun.compiler.schedule.Schedule;

/** Maps a band to the cores of a CPU: the loops in cache order, one of them cut into a contiguous share for each. */
final class MapToCores {
    private MapToCores() {}

    static List<Stmt> run(Nest nest, List<Stmt> point, Schedule.Cores schedule, Names names) {
        List<Stmt> out = new ArrayList<>();
        // A core has one copy of a local array, of counters or of a reduced array, in which its iterations do meet.
        boolean inCopies = !schedule.bins().isEmpty()
                || nest.loops().stream().anyMatch(member -> !member.inMemory().isEmpty());
        Predicate<Stmt> meets = stmt -> stmt instanceof Stmt.Allocate || (inCopies && Stmts.writes(stmt));
        List<Stmt> body = Trees.rewrite(
                point,
                stmt -> List.of(
                        stmt instanceof Stmt.For loop
                                        && schedule.vectorLoops().contains(loop.index())
                                        && !Trees.any(loop.body(), meets)
                                ? Trees.mapSource(loop, source -> independent(source, nest.scalars(loop)))
                                : stmt));
        Stmt.For top = Objects.requireNonNull(nest.top());
        boolean vector = schedule.vectorLoops().containsAll(schedule.band())
                && !Trees.any(point, meets)
                && nest.scalars(top).lastValues().isEmpty();
        List<Stmt.For> loops = new ArrayList<>();
        for (Stmt.For loop : Band.loops(nest, schedule.band())) {
            boolean split = loop.index().equals(schedule.split());
            Expr from = split ? names.define("", boundary(loop, Group.INDEX, schedule.grain()), out) : loop.from();
            Expr to = split ? names.define("", boundary(loop, add(Group.INDEX, 1), schedule.grain()), out) : loop.to();
            LoopSource source = vector ? independent(loop.source(), nest.scalars(top)) : LoopSource.INTERNAL;
            loops.add(new Stmt.For(loop.index(), from, to, loop.step(), List.of(), source));
        }
        if (schedule.tiled()) {
            int first = loops.size() - 2;
            tile(loops, first, first, names);
            tile(loops, first + 2, first + 1, names);
        }
        for (Stmt.For loop : loops.reversed()) {
            body = List.of(new Stmt.For(loop.index(), loop.from(), loop.to(), loop.step(), body, loop.source()));
        }
        out.addAll(body);
        return out;
    }

    /** Limits one of the loops to a tile, and inserts the loop over its tiles. That counts in 64 bits, which cannot overflow. */
    private static void tile(List<Stmt.For> loops, int which, int insertAt, Names names) {
        Stmt.For loop = loops.get(which);
        Type type = loop.index().type();
        Var tile = names.variable("tile", Type.I64);
        Expr from = resize(loop.from(), Type.I64);
        Expr to = resize(loop.to(), Type.I64);
        Expr start = add(from, mul(tile, Schedule.Cores.TILE));
        Expr end = binary(BinaryOp.SMIN, add(start, Schedule.Cores.TILE), to);
        Expr tiles = binary(BinaryOp.SDIV, add(sub(to, from), Schedule.Cores.TILE - 1), Schedule.Cores.TILE);
        loops.set(
                which,
                new Stmt.For(
                        loop.index(), resize(start, type), resize(end, type), loop.step(), List.of(), loop.source()));
        loops.add(insertAt, new Stmt.For(tile, i64(0), tiles, i64(1), List.of(), LoopSource.INTERNAL));
    }

    private static Expr boundary(Stmt.For loop, Expr share, int grain) {
        Expr from = resize(loop.from(), Type.I64);
        Expr trips = sub(resize(loop.to(), Type.I64), from);
        Expr before = binary(BinaryOp.SDIV, mul(trips, resize(share, Type.I64)), resize(Group.COUNT, Type.I64));
        Expr rounded = binary(BinaryOp.SMIN, binary(BinaryOp.AND, add(before, grain - 1), -grain), trips);
        return resize(add(from, grain == 1 ? before : rounded), loop.index().type());
    }

    private static LoopSource independent(LoopSource source, CarriedScalars scalars) {
        return new LoopSource(
                source.position(), LoopDirective.of(LoopDirective.Mode.INDEPENDENT, List.copyOf(scalars.reductions())));
    }
}
