package org.accrun.compiler.lower;

import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.UnaryOperator;
import org.accrun.compiler.Target;
import org.accrun.compiler.analysis.Liveness;
import org.accrun.compiler.analysis.PointerRoots;
import org.accrun.compiler.ir.BinaryOp;
import org.accrun.compiler.ir.Expr;
import org.accrun.compiler.ir.Exprs;
import org.accrun.compiler.ir.Kernel;
import org.accrun.compiler.ir.Names;
import org.accrun.compiler.ir.Stmt;
import org.accrun.compiler.ir.Stmts;
import org.accrun.compiler.ir.Trees;
import org.accrun.compiler.ir.Type;
import org.accrun.compiler.ir.Var;
import org.accrun.compiler.pass.Offsets;

/**
 * Finds room for each local array: among the thread's own registers and stack if it is small and its address goes
 * nowhere else, and otherwise in a workspace.
 *
 * @param arrays the ones that the thread holds itself
 */
record PlaceLocals(List<Stmt> body, List<Kernel.Array> arrays, List<Workspace> workspaces) {
    static final int MAX_PRIVATE_BYTES = 4096;

    /** So many neighbouring threads have their elements side by side in a workspace. */
    private static final int INTERLEAVED = 32;

    static PlaceLocals run(List<Stmt> body, Target target, Group group, Names names) {
        Map<Var, Expr> sizes = new LinkedHashMap<>();
        Trees.visit(body, stmt -> {
            if (stmt instanceof Stmt.Allocate s) {
                sizes.merge(s.target(), s.bytes(), (a, b) -> a.equals(b) ? a : s.target());
            }
        });
        if (sizes.isEmpty()) {
            return new PlaceLocals(body, List.of(), List.of());
        }
        PointerRoots roots = new PointerRoots(body, Liveness.inputs(body, Set.of()));
        Set<Var> exposed = exposed(body, roots);
        Map<Var, Kernel.Array> arrays = new LinkedHashMap<>();
        Map<Var, Workspace> workspaces = new LinkedHashMap<>();
        List<Stmt> laidOut = body;
        long room = target.hasGroups() ? MAX_PRIVATE_BYTES : -1;
        for (Map.Entry<Var, Expr> local : sizes.entrySet()) {
            Var root = local.getKey();
            if (local.getValue() instanceof Expr.Const bytes
                    && bytes.bits() >= 0
                    && bytes.bits() <= room
                    && !exposed.contains(root)
                    && !roots.escapes(root)) {
                arrays.put(root, new Kernel.Array(names.variable(root.name(), Type.PRIVATE_PTR), Math.max(1, (int)
                        bytes.bits())));
                room -= bytes.bits();
            } else {
                Workspace workspace = Workspace.of(new Workspace.Local(root), 1, names);
                workspaces.put(root, workspace);
                if (group.size() >= INTERLEAVED
                        && Offsets.of(laidOut, root, names).orElse(null) instanceof List<Stmt> normal) {
                    laidOut = interleaved(normal, root, workspace, group);
                }
            }
        }
        UnaryOperator<Var> retype = v -> v.type() == Type.PTR && !Collections.disjoint(roots.of(v), arrays.keySet())
                ? new Var(v.name(), v.id(), Type.PRIVATE_PTR)
                : v;
        List<Stmt> placed = Trees.rewrite(
                laidOut,
                stmt -> List.of(
                        switch (stmt) {
                            case Stmt.Allocate s
                            when arrays.get(s.target()) instanceof Kernel.Array array ->
                                Stmts.assign(s.target(), array.pointer());
                            case Stmt.Allocate s
                            when workspaces.get(s.target()) instanceof Workspace workspace ->
                                Stmts.assign(s.target(), workspace.own(group));
                            case Stmt.Assign s
                            when s.value() instanceof Expr.Const c ->
                                Stmts.assign(
                                        s.target(),
                                        Exprs.constant(retype.apply(s.target()).type(), c.bits()));
                            default -> stmt;
                        }));
        return new PlaceLocals(
                Stmts.rename(placed, retype), List.copyOf(arrays.values()), List.copyOf(workspaces.values()));
    }

    /** Neighbouring threads that work on the same element of their arrays then touch neighbouring memory. */
    private static List<Stmt> interleaved(List<Stmt> body, Var root, Workspace workspace, Group group) {
        NavigableSet<Integer> sizes = new TreeSet<>();
        Offsets.visit(body, root, (_, type) -> sizes.add(type.bytes()));
        int unit = sizes.isEmpty() ? 1 : sizes.last();
        Expr column = Exprs.resize(Exprs.binary(BinaryOp.AND, Group.THREAD, INTERLEAVED - 1), Type.I64);
        Expr start = new Expr.Offset(workspace.part(Exprs.sub(group.globalThread(), column)), Exprs.mul(column, unit));
        List<Stmt> moved = Offsets.relocate(
                body,
                root,
                (offset, type) -> new Expr.Offset(
                        root,
                        type.bytes() == unit
                                ? Exprs.mul(offset, INTERLEAVED)
                                : Exprs.add(
                                        Exprs.mul(Exprs.binary(BinaryOp.AND, offset, -unit), INTERLEAVED),
                                        Exprs.binary(BinaryOp.AND, offset, unit - 1))));
        return Trees.rewrite(
                moved,
                stmt -> List.of(
                        stmt instanceof Stmt.Allocate s && s.target().equals(root) ? Stmts.assign(root, start) : stmt));
    }

    /** The roots whose pointers meet other pointers or numbers, which only those in main memory can. */
    private static Set<Var> exposed(List<Stmt> body, PointerRoots roots) {
        Set<Var> exposed = new HashSet<>();
        Trees.visitExpressions(body, e -> {
            List<Expr> pointers = Trees.operands(e).stream()
                    .filter(operand -> operand.type().isPointer())
                    .toList();
            if (e instanceof Expr.Convert
                    || pointers.stream().map(roots::of).distinct().count() > 1) {
                pointers.forEach(pointer -> exposed.addAll(roots.of(pointer)));
            }
        });
        for (Var variable : Trees.variables(body)) {
            if (roots.of(variable).size() > 1) {
                exposed.addAll(roots.of(variable));
            }
        }
        return exposed;
    }
}
