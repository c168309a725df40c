package org.accrun.compiler.schedule;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.accrun.compiler.ir.Access;
import org.accrun.compiler.ir.Expr;
import org.accrun.compiler.ir.Exprs;
import org.accrun.compiler.ir.Stmt;
import org.accrun.compiler.ir.Trees;
import org.accrun.compiler.ir.Type;
import org.accrun.compiler.ir.Var;

/** Which loads of a point a group can make for it ahead of time, in another order than its threads use them. */
public final class Turnable {
    private Turnable() {}

    /** Those of the accesses that every point makes, at an address that follows from the band's indices. */
    public static List<Expr.Load> loads(List<Stmt> expandedPoint, Set<Access> accesses) {
        Set<Var> assigned = Trees.assigned(expandedPoint);
        List<Expr.Load> found = new ArrayList<>();
        for (Stmt stmt : expandedPoint) {
            if (stmt instanceof Stmt.Assign(Var _, Expr.Load load)
                    && accesses.contains(load.access())
                    && !Exprs.loads(load.address())
                    && !Exprs.reads(load.address(), assigned)
                    && !found.contains(load)) {
                found.add(load);
            }
        }
        return found;
    }

    public static int tileBytes(Schedule.Axis first, Schedule.Axis second, Type type) {
        return first.span() * (second.span() + 1) * type.bytes();
    }
}
