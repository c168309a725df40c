package org.accrun.compiler.lower;

import java.util.ArrayList;
import org.accrun.compiler.ir.BinaryOp;
import org.accrun.compiler.ir.CompareOp;
import org.accrun.compiler.ir.Expr;
import org.accrun.compiler.ir.Exprs;
import java.util.List;
import org.accrun.compiler.ir.Names;
import org.accrun.compiler.ir.Stmt;
import org.accrun.compiler.ir.Stmts;
import org.accrun.compiler.ir.Type;
import org.accrun.compiler.ir.Var;

/**
 * Updates of reduced arrays that wait in variables until the end of a box. The threads that share a copy then make them
 * in turn, which needs no atomic operation and keeps their order.
 */
final class Turns {
    private final int copies;
    private final Names names;
    private final List<Stmt> before = new ArrayList<>();
    private final List<Stmt> updates = new ArrayList<>();

    /** Those of the latest updates, which are apart. They follow all their loads, so that those are under way together. */
    private final List<Stmt> stores = new ArrayList<>();

    Turns(int copies, Names names) {
        this.copies = copies;
        this.names = names;
    }

    /** What stands in for an update. */
    List<Stmt> defer(GroupCopies into, Expr within, Expr value, boolean apart) {
        Var place = names.define("place", into.spare(), before);
        Var pending = names.define("pending", into.section().identity(0), before);
        if (!apart) {
            updates.addAll(stores);
            stores.clear();
        }
        List<Stmt> update = into.section().update(into.cell(place), pending, names);
        updates.add(update.getFirst());
        stores.addAll(update.subList(1, update.size()));
        return List.of(Stmts.assign(place, Exprs.resize(within, Type.I32)), Stmts.assign(pending, value));
    }

    /** What each iteration starts with, whether or not it exists. */
    List<Stmt> before() {
        return before;
    }

    /** The updates of one iteration. */
    List<Stmt> updates() {
        return Stmts.concat(updates, stores);
    }

    /** Has each thread of the group run the statements in its turn. */
    Stmt take(List<Stmt> body, Group group) {
        Var turn = names.variable("turn", Type.I32);
        Expr own = Exprs.compare(CompareOp.EQ, Exprs.binary(BinaryOp.UDIV, Group.THREAD, copies), turn);
        return Stmts.repeat(turn, Exprs.i32(group.size() / copies), List.of(Stmts.when(own, body), new Stmt.Barrier()));
    }
}
