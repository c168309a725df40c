package org.accrun.compiler.pass;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.accrun.compiler.analysis.Liveness;
import org.accrun.compiler.analysis.PointerRoots;
import org.accrun.compiler.analysis.Slices;
import org.accrun.compiler.ir.BinaryOp;
import org.accrun.compiler.ir.Expr;
import org.accrun.compiler.ir.Exprs;
import org.accrun.compiler.ir.LoopSource;
import org.accrun.compiler.ir.Names;
import org.accrun.compiler.ir.Stmt;
import org.accrun.compiler.ir.Stmts;
import org.accrun.compiler.ir.Trees;
import org.accrun.compiler.ir.Type;
import org.accrun.compiler.ir.Var;

/**
 * A launch provides its threads' local arrays, so it must know how large they can be. Where that depends on data, this
 * puts a copy of the loop in front of it that computes only the largest sizes.
 */
public final class MeasureLocals {
    private final Stmt loop;
    private final List<Stmt> alone;
    private final Names names;

    /** For each array whose size depends on data, the variable that receives the largest. */
    private final Map<Var, Var> largest = new LinkedHashMap<>();

    private MeasureLocals(Stmt loop, Names names) {
        this.loop = loop;
        this.alone = List.of(loop);
        this.names = names;
    }

    public static List<Stmt> run(List<Stmt> body, Names names) {
        List<Stmt> out = new ArrayList<>();
        for (Stmt stmt : body) {
            List<Stmt> alone = List.of(stmt);
            if (!Trees.any(alone, inner -> inner instanceof Stmt.Allocate s && !(s.bytes() instanceof Expr.Const))) {
                out.add(stmt);
                continue;
            }
            Optional<List<Stmt>> measured = Stmts.isLoop(stmt) && !Stmts.jumpsOut(alone)
                    ? new MeasureLocals(stmt, names).measured()
                    : Optional.empty();
            out.addAll(measured.orElseGet(() -> List.of(Trees.mapBodies(stmt, inner -> run(inner, names)))));
        }
        return out;
    }

    private Optional<List<Stmt>> measured() {
        findArrays();
        List<Stmt> slice = slice();
        if (largest.isEmpty() || !standsAlone(slice)) {
            return Optional.empty();
        }
        List<Stmt> out = new ArrayList<>();
        largest.values().forEach(size -> out.add(Stmts.assign(size, Exprs.i64(0))));
        Map<Var, Var> copies = new LinkedHashMap<>();
        Trees.assigned(slice).stream()
                .filter(variable -> !largest.containsValue(variable))
                .forEach(variable -> copies.put(variable, names.like(variable)));
        Set<Var> inputs = Liveness.inputs(slice, Set.of());
        copies.forEach((variable, copy) -> {
            if (inputs.contains(variable)) {
                out.add(Stmts.assign(copy, variable));
            }
        });
        out.addAll(names.relabel(Stmts.rename(slice, variable -> copies.getOrDefault(variable, variable))));
        out.addAll(Trees.rewrite(alone, this::bounded));
        return Optional.of(out);
    }

    /** A size that is integer arithmetic on indices and on what the loop leaves alone is bounded by the launch itself. */
    private void findArrays() {
        Set<Var> carried = new HashSet<>(Liveness.inputs(alone, Set.of()));
        Map<Var, Integer> assignments = Stmts.assignmentCounts(alone);
        carried.retainAll(assignments.keySet());
        Set<Var> seeds = new HashSet<>();
        Trees.visit(alone, stmt -> {
            if (stmt instanceof Stmt.For counted) {
                seeds.add(counted.index());
            } else if (Trees.target(stmt) instanceof Var target && assignments.getOrDefault(target, 0) > 1) {
                carried.add(target);
            }
        });
        seeds.addAll(carried);
        Map<Var, List<Stmt>> readers = Slices.readers(alone);
        Set<Var> varying = Slices.forward(seeds, readers);
        Trees.visit(alone, stmt -> {
            if (stmt instanceof Stmt.Assign s && isData(s.value(), varying)) {
                carried.add(s.target());
            }
        });
        Set<Var> data = Slices.forward(carried, readers);
        Trees.visit(alone, stmt -> {
            if (stmt instanceof Stmt.Allocate s && (Exprs.reads(s.bytes(), data) || isData(s.bytes(), varying))) {
                largest.computeIfAbsent(s.target(), _ -> names.variable("largest", Type.I64));
            }
        });
    }

    private static boolean isData(Expr expr, Set<Var> varying) {
        return Trees.any(expr, e -> (e instanceof Expr.Load || e.type().isFloat()) && Exprs.reads(e, varying));
    }

    /** The statements that the sizes depend on, with a running maximum in the place of each allocation. */
    private List<Stmt> slice() {
        Set<Var> needed = new HashSet<>();
        List<Stmt> slice;
        do {
            slice = Trees.rewrite(alone, stmt -> kept(stmt, needed));
        } while (needed.addAll(Trees.read(slice)));
        return slice;
    }

    private List<Stmt> kept(Stmt stmt, Set<Var> needed) {
        List<Stmt> itself = List.of(stmt);
        if (stmt instanceof Stmt.Allocate s && largest.get(s.target()) instanceof Var size) {
            return List.of(Stmts.assign(size, Exprs.binary(BinaryOp.SMAX, size, s.bytes())));
        }
        if (stmt instanceof Stmt.Assign s) {
            // A copy, because liveness knows a statement by its identity.
            return needed.contains(s.target()) ? List.of(Stmts.assign(s.target(), s.value())) : List.of();
        }
        return Trees.any(itself, Stmt.Assign.class::isInstance) || Stmts.jumpsOut(itself)
                ? List.of(Trees.mapSource(stmt, _ -> LoopSource.INTERNAL))
                : List.of();
    }

    /** Whether the slice needs nothing from the rest of the loop. What only an alias changes is caught by the trap. */
    private boolean standsAlone(List<Stmt> slice) {
        Set<Var> changed = new HashSet<>(Trees.assigned(alone));
        changed.removeAll(Trees.assigned(slice));
        PointerRoots roots = new PointerRoots(alone, Liveness.inputs(alone, Set.of()));
        Set<Var> written = new HashSet<>();
        Trees.visit(alone, stmt -> {
            if (Stmts.writes(stmt) && !(stmt instanceof Stmt.Call)) {
                written.addAll(roots.of(Trees.expressions(stmt).getFirst()));
            }
        });
        written.remove(PointerRoots.LOADED);
        Set<Var> read = new HashSet<>();
        Trees.visitExpressions(slice, expr -> {
            if (expr instanceof Expr.Load load) {
                read.addAll(roots.of(load.address()));
            }
        });
        return Collections.disjoint(changed, Trees.read(slice)) && Collections.disjoint(written, read);
    }

    private List<Stmt> bounded(Stmt stmt) {
        if (!(stmt instanceof Stmt.Allocate s && largest.get(s.target()) instanceof Var size)) {
            return List.of(stmt);
        }
        Stmt trap = new Stmt.Trap(
                "the size of the local array `" + s.target().name()
                        + "` depends on data that this loop changes; compute the sizes in an earlier loop",
                Stmts.source(loop).position());
        return List.of(
                Stmts.when(Exprs.less(size, s.bytes()), List.of(trap)),
                new Stmt.Allocate(s.target(), Exprs.binary(BinaryOp.SMIN, s.bytes(), size)));
    }
}
