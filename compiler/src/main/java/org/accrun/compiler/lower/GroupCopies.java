package org.accrun.compiler.lower;

import java.util.ArrayList;
import java.util.List;
import org.accrun.compiler.analysis.Operators;
import org.accrun.compiler.ir.BinaryOp;
import org.accrun.compiler.ir.Expr;
import org.accrun.compiler.ir.Exprs;
import org.accrun.compiler.ir.Names;
import org.accrun.compiler.ir.Stmt;
import org.accrun.compiler.ir.Stmts;
import org.accrun.compiler.ir.Type;
import org.accrun.compiler.ir.Var;

/**
 * Copies of a reduced section in the group's memory, each of which serves the threads whose number leaves one remainder.
 * They are interleaved, so neighbouring threads use different banks whichever elements they touch.
 */
final class GroupCopies {
    private final ReducedSection section;
    private final int copies;
    private final Group group;
    private final Names names;
    private final Var array;

    GroupCopies(ReducedSection section, int copies, Group group, Names names) {
        this.section = section;
        this.copies = copies;
        this.group = group;
        this.names = names;
        this.array = group.array(section.reduction().name(), (int) bytesOfOne(section) * copies);
    }

    static long bytesOfOne(ReducedSection section) {
        return Math.max(1, section.knownCount()) * section.type().bytes();
    }

    ReducedSection section() {
        return section;
    }

    /** The address in this thread's copy of what lies so many bytes into the section. */
    Expr cell(Expr within) {
        return cell(Exprs.resize(within, Type.I32), Group.THREAD);
    }

    private Expr cell(Expr within, Expr copy) {
        Expr column = Exprs.mul(
                Exprs.binary(BinaryOp.AND, copy, copies - 1), section.type().bytes());
        return Exprs.element(array, Exprs.add(Exprs.mul(within, copies), column), 1);
    }

    List<Stmt> clear() {
        Var cell = names.temporary(Type.I32);
        Stmt one = Stmts.store(Exprs.element(array, cell, section.type().bytes()), section.identity(0));
        return List.of(Stmts.loop(
                cell, Group.THREAD, Exprs.i32(section.knownCount() * copies), Exprs.i32(group.size()), List.of(one)));
    }

    /** Combines the copies into the group's record. Each element starts at another copy, and so in another bank. */
    List<Stmt> fold(Expr record) {
        Var element = names.temporary(Type.I32);
        Var copy = names.temporary(Type.I32);
        List<Stmt> body = new ArrayList<>();
        Var total = names.define("", section.identity(0), body);
        List<Stmt> step = new ArrayList<>();
        Expr within = Exprs.mul(element, section.type().bytes());
        Var next = names.define("", Exprs.load(section.type(), cell(within, Exprs.add(element, copy))), step);
        step.addAll(Operators.combine(section.reduction().operator(), List.of(total), List.of(next), names));
        body.add(Stmts.repeat(copy, Exprs.i32(copies), step));
        body.add(Stmts.store(Exprs.element(record, within, 1), total));
        return List.of(
                Stmts.loop(element, Group.THREAD, Exprs.i32(section.knownCount()), Exprs.i32(group.size()), body));
    }
}
