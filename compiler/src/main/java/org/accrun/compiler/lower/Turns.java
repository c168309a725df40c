package org.accrun.compiler.lower;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.accrun.compiler.ir.BinaryOp;
import org.accrun.compiler.ir.CompareOp;
import org.accrun.compiler.ir.Expr;
import org.accrun.compiler.ir.Exprs;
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
    /** How many values may wait in a thread's registers. */
    static final int MOST_WAITING = 40;

    /**
     * Updates that all happen or none, and whose loads can be under way together.
     *
     * @param place how far into the section the first lies, or -1 if it has not happened
     * @param values by how far they lie past the first
     */
    private record Batch(GroupCopies into, Var place, Map<Long, Var> values) {}

    private final int copies;
    private final Names names;
    private final List<Stmt> before = new ArrayList<>();
    private final List<Batch> batches = new ArrayList<>();

    Turns(int copies, Names names) {
        this.copies = copies;
        this.names = names;
    }

    /** What stands in for an update. With a {@code distance} other than 0, it joins the latest batch. */
    List<Stmt> defer(GroupCopies into, Expr within, Expr value, long distance) {
        List<Stmt> out = new ArrayList<>();
        if (distance == 0) {
            batches.add(new Batch(into, names.define("place", Exprs.i32(-1), before), new LinkedHashMap<>()));
            out.add(Stmts.assign(batches.getLast().place(), Exprs.resize(within, Type.I32)));
        }
        Var waiting = names.define("waiting", into.section().identity(0), before);
        batches.getLast().values().put(distance, waiting);
        out.add(Stmts.assign(waiting, value));
        return out;
    }

    /** What each iteration starts with, whether or not it exists. */
    List<Stmt> before() {
        return before;
    }

    /** How many iterations' updates may wait at a time. */
    int mostIterations() {
        return Integer.highestOneBit(Math.max(1, MOST_WAITING / Math.max(1, before.size())));
    }

    /** The updates of one iteration. */
    List<Stmt> updates() {
        List<Stmt> out = new ArrayList<>();
        for (Batch batch : batches) {
            List<Stmt> loads = new ArrayList<>();
            List<Stmt> rest = new ArrayList<>();
            batch.values().forEach((distance, value) -> {
                List<Stmt> update = batch.into()
                        .section()
                        .update(batch.into().cell(Exprs.add(batch.place(), distance)), value, names);
                loads.add(update.getFirst());
                rest.addAll(update.subList(1, update.size()));
            });
            out.add(Stmts.when(Exprs.less(Exprs.i32(-1), batch.place()), Stmts.concat(loads, rest)));
        }
        return out;
    }

    /** Has each thread of the group run the statements in its turn. */
    Stmt take(List<Stmt> body, Group group) {
        Var turn = names.variable("turn", Type.I32);
        Expr own = Exprs.compare(CompareOp.EQ, Exprs.binary(BinaryOp.UDIV, Group.THREAD, copies), turn);
        return Stmts.repeat(turn, Exprs.i32(group.size() / copies), List.of(Stmts.when(own, body), new Stmt.Barrier()));
    }
}
