package org.accrun.compiler.lower;

import static org.accrun.compiler.ir.Exprs.*;
import static org.accrun.compiler.ir.Exprs.binary;

import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.accrun.compiler.analysis.Operators;
import org.accrun.compiler.ir.Access;
import org.accrun.compiler.ir.BinaryOp;
import org.accrun.compiler.ir.CompareOp;
import org.accrun.compiler.ir.Expr;
import org.accrun.compiler.ir.Names;
import org.accrun.compiler.ir.Stmt;
import org.accrun.compiler.ir.Stmts;
import org.accrun.compiler.ir.Trees;
import org.accrun.compiler.ir.Type;
import org.accrun.compiler.ir.Var;
import org.accrun.compiler.pass.ExpandAddresses;
import org.accrun.compiler.pass.Offsets;
import org.accrun.compiler.schedule.Schedule;

/** Sends the atomic updates of a small array to the group's own copy of it, and adds that to the array at the end. */
final class GroupBins {
    private GroupBins() {}

    /**
     * The kernel's body with the updates of {@code bins} redirected.
     *
     * @param map turns a point of the band into the body
     */
    static List<Stmt> around(
            List<Stmt> point, List<Schedule.Bins> bins, UnaryOperator<List<Stmt>> map, Group group, Names names) {
        List<Stmt> clear = new ArrayList<>();
        List<Stmt> flush = new ArrayList<>();
        List<Stmt> redirected = bins.isEmpty() ? point : ExpandAddresses.run(point);
        for (Schedule.Bins each : bins) {
            int bytes = each.type().bytes();
            Var array = group.array(each.root().name(), each.count() * bytes);
            Expr identity = Operators.identity(each.operator(), each.type()).getFirst();
            Var bin = names.variable("bin", Type.I32);
            clear.add(Stmts.loop(
                    bin,
                    Group.THREAD,
                    i32(each.count()),
                    i32(group.size()),
                    List.of(Stmts.store(element(array, bin, bytes), identity))));
            List<Stmt> one = new ArrayList<>();
            Var total = names.define("", load(each.type(), element(array, bin, bytes)), one);
            Expr address = element(new Expr.Offset(each.root(), i64(each.start())), bin, bytes);
            one.add(Stmts.when(
                    compare(CompareOp.NE, Words.pack(total), Words.pack(identity)),
                    List.of(new Stmt.Atomic(
                            names.temporary(each.type()), each.op(), address, total, Access.INTERNAL))));
            flush.add(Stmts.loop(bin, Group.THREAD, i32(each.count()), i32(group.size()), one));
            redirected = Trees.rewrite(
                    redirected,
                    stmt -> List.of(stmt instanceof Stmt.Atomic update ? redirect(update, each, array, group) : stmt));
        }
        List<Stmt> barrier = bins.isEmpty() || group.size() == 1 ? List.of() : List.of(new Stmt.Barrier());
        return Stream.of(clear, barrier, map.apply(redirected), barrier, flush)
                .flatMap(List::stream)
                .toList();
    }

    /** The copy covers what the array held at one launch; an update outside it goes to memory as before. */
    private static Stmt redirect(Stmt.Atomic update, Schedule.Bins bins, Var array, Group group) {
        Expr offset = Offsets.past(update.address(), bins.root());
        if (offset == null || update.operand().type() != bins.type()) {
            return update;
        }
        Expr within = add(offset, -bins.start());
        Expr bin = new Expr.Offset(array, within);
        Var previous = update.previous();
        List<Stmt> own = group.size() > 1
                ? List.of(new Stmt.Atomic(previous, update.op(), bin, update.operand(), update.access()))
                : List.of(
                        Stmts.assign(previous, load(bins.type(), bin)),
                        Stmts.store(bin, binary(BinaryOp.valueOf(update.op().name()), previous, update.operand())));
        return new Stmt.If(
                compare(
                        CompareOp.ULT,
                        within,
                        i64((long) bins.count() * bins.type().bytes())),
                own,
                List.of(update));
    }
}
