package org.accrun.compiler.lower;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.accrun.compiler.ir.BinaryOp;
import org.accrun.compiler.ir.Expr;
import org.accrun.compiler.ir.Exprs;
import org.accrun.compiler.ir.Names;
import org.accrun.compiler.ir.Stmt;
import org.accrun.compiler.ir.Stmts;
import org.accrun.compiler.ir.Trees;
import org.accrun.compiler.ir.Type;
import org.accrun.compiler.ir.Var;

/** Makes one loop of a lane loop and the lane loops inside it. It keeps the outer one's index, and so its reductions. */
final class CollapseLanes {
    private CollapseLanes() {}

    static List<Stmt> run(List<Stmt> body, Set<Var> laneLoops, Names names) {
        return body.stream()
                .map(stmt -> stmt instanceof Stmt.For loop && laneLoops.contains(loop.index())
                        ? collapse(loop, laneLoops, names)
                        : Trees.mapBodies(stmt, inner -> run(inner, laneLoops, names)))
                .toList();
    }

    private static Stmt.For collapse(Stmt.For outer, Set<Var> laneLoops, Names names) {
        if (outer.body().isEmpty()
                || !(outer.body().getLast() instanceof Stmt.For last)
                || !laneLoops.contains(last.index())) {
            return outer;
        }
        Stmt.For inner = collapse(last, laneLoops, names);
        Var both = outer.index();
        Type type = both.type();
        Expr width = Exprs.resize(trips(inner), type);
        Var row = names.like(both);
        List<Stmt> body = new ArrayList<>(outer.body().subList(0, outer.body().size() - 1));
        body.addAll(inner.body());
        Expr column = Exprs.resize(
                Exprs.binary(BinaryOp.UREM, both, width), inner.index().type());
        List<Stmt> indices = List.of(
                Stmts.assign(row, Exprs.add(outer.from(), Exprs.binary(BinaryOp.UDIV, both, width))),
                Stmts.assign(inner.index(), Exprs.add(inner.from(), column)));
        return new Stmt.For(
                both,
                Exprs.constant(type, 0),
                Exprs.mul(trips(outer), width),
                outer.step(),
                Stmts.concat(indices, Stmts.rename(body, variable -> variable.equals(both) ? row : variable)),
                outer.source());
    }

    private static Expr trips(Stmt.For loop) {
        return new Expr.Select(
                Exprs.less(loop.from(), loop.to()),
                Exprs.sub(loop.to(), loop.from()),
                Exprs.constant(loop.index().type(), 0));
    }
}
