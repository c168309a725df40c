package org.accrun.backend.tornado;

import java.util.ArrayList;
import java.util.List;
import org.accrun.compiler.ir.CompareOp;
import org.accrun.compiler.ir.Expr;
import org.accrun.compiler.ir.Exprs;
import org.accrun.compiler.ir.Stmt;
import org.accrun.compiler.ir.Stmts;
import org.accrun.compiler.ir.Trees;
import org.accrun.compiler.ir.Var;

/**
 * Replaces jumps, which TornadoVM's compiler misplaces, by a variable that says which jump is under way. What a jump would
 * pass runs only while that is 0. The one jump that is left in each {@link Stmt.Loop} is its first statement, which tests it.
 */
final class SingleExits {
    private static final Expr NONE = Exprs.i32(0);

    /** The jumps that have been met. One's number is its place here, from 1. */
    private final List<Stmt> jumps = new ArrayList<>();

    private final Var underWay;

    private SingleExits(Var underWay) {
        this.underWay = underWay;
    }

    /** {@code underWay} is an I32 that the body does not use. */
    static List<Stmt> of(List<Stmt> body, Var underWay) {
        return Stmts.concat(List.of(new Stmt.Assign(underWay, NONE)), new SingleExits(underWay).lower(body));
    }

    private List<Stmt> lower(List<Stmt> body) {
        List<Stmt> lowered = new ArrayList<>();
        int start = 0;
        for (int end = 1; end <= body.size(); end++) {
            if (end == body.size() || Stmts.jumpsOut(body.subList(end - 1, end))) {
                List<Stmt> stretch = body.subList(start, end).stream()
                        .flatMap(stmt -> lower(stmt).stream())
                        .toList();
                lowered.addAll(start == 0 ? stretch : List.of(Stmts.when(jumpIs(NONE), stretch)));
                start = end;
            }
        }
        return lowered;
    }

    private List<Stmt> lower(Stmt stmt) {
        return switch (stmt) {
            case Stmt.Break _, Stmt.Continue _, Stmt.Return _ -> {
                if (!jumps.contains(stmt)) {
                    jumps.add(stmt);
                }
                yield List.of(new Stmt.Assign(underWay, numberOf(stmt)));
            }
            case Stmt.Block s -> Stmts.concat(lower(s.body()), arrive(new Stmt.Break(s.label()), s));
            case Stmt.Loop s -> {
                Stmt leave = new Stmt.Break(s.label());
                List<Stmt> body = new ArrayList<>(lower(s.body()));
                body.addFirst(Stmts.when(new Expr.Compare(CompareOp.NE, underWay, NONE), List.of(leave)));
                body.addAll(arrive(new Stmt.Continue(s.label())));
                yield Stmts.concat(List.of(new Stmt.Loop(s.label(), body, s.source())), arrive(leave, s));
            }
            default -> List.of(Trees.mapBodies(stmt, this::lower));
        };
    }

    /** Ends a jump to the end of a statement. */
    private List<Stmt> arrive(Stmt jump, Stmt left) {
        return Stmts.jumpsOut(List.of(left)) ? arrive(jump) : List.of(new Stmt.Assign(underWay, NONE));
    }

    private List<Stmt> arrive(Stmt jump) {
        return jumps.contains(jump)
                ? List.of(Stmts.when(jumpIs(numberOf(jump)), List.of(new Stmt.Assign(underWay, NONE))))
                : List.of();
    }

    private Expr numberOf(Stmt jump) {
        return Exprs.i32(jumps.indexOf(jump) + 1L);
    }

    private Expr jumpIs(Expr number) {
        return new Expr.Compare(CompareOp.EQ, underWay, number);
    }
}
