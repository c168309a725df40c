package org.accrun.compiler.lower;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.accrun.compiler.ir.BinaryOp;
import org.accrun.compiler.ir.Expr;
import org.accrun.compiler.ir.Exprs;
import org.accrun.compiler.ir.Names;
import org.accrun.compiler.ir.Stmt;
import org.accrun.compiler.ir.Stmts;
import org.accrun.compiler.ir.Trees;
import org.accrun.compiler.ir.Type;
import org.accrun.compiler.ir.Var;
import org.accrun.compiler.pass.Offsets;
import org.accrun.compiler.schedule.Schedule;

/** Finds room for the local arrays that the lanes of an iteration share: in the group's memory, or else in a workspace. */
record SharedLocals(List<Stmt> point, List<Workspace> workspaces) {
    static SharedLocals run(List<Stmt> point, Schedule.Lanes schedule, Group group, Names names) {
        List<Stmt.Allocate> shared = new ArrayList<>();
        Trees.visit(
                Trees.rewrite(
                        point,
                        stmt -> stmt instanceof Stmt.For loop
                                        && schedule.laneLoops().contains(loop.index())
                                ? List.of()
                                : List.of(stmt)),
                stmt -> {
                    if (stmt instanceof Stmt.Allocate allocate) {
                        shared.add(allocate);
                    }
                });
        Map<Var, Integer> assignments = Stmts.assignmentCounts(point);
        int perGroup = schedule.groupSize() / schedule.lanes();
        List<Workspace> workspaces = new ArrayList<>();
        List<Stmt> body = point;
        for (Var root : shared.stream().map(Stmt.Allocate::target).distinct().toList()) {
            Expr size = shared.stream()
                    .filter(each -> each.target().equals(root))
                    .findFirst()
                    .orElseThrow()
                    .bytes();
            List<Stmt> instead;
            if (assignments.getOrDefault(root, 0) == 1
                    && size instanceof Expr.Const(Type _, long bytes)
                    && bytes > 0
                    && bytes < group.room() / perGroup - 16
                    && Offsets.of(body, root, names).orElse(null) instanceof List<Stmt> normal) {
                int stride = (int) (bytes + 15) & -16;
                Expr own = Exprs.element(
                        group.array(root.name(), stride * perGroup),
                        perGroup == 1 ? Exprs.i32(0) : Exprs.binary(BinaryOp.UDIV, Group.THREAD, schedule.lanes()),
                        stride);
                body = Offsets.relocate(normal, root, (offset, _) -> new Expr.Offset(own, offset));
                instead = List.of();
            } else {
                workspaces.add(Workspace.of(new Workspace.Local(root), schedule.lanes(), names));
                instead = List.of(Stmts.assign(root, workspaces.getLast().own(group)));
            }
            body = Trees.rewrite(
                    body, stmt -> stmt instanceof Stmt.Allocate s && s.target().equals(root) ? instead : List.of(stmt));
        }
        return new SharedLocals(body, workspaces);
    }
}
