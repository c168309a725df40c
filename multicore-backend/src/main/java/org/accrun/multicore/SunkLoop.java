package org.accrun.multicore;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.accrun.compiler.emit.jvm.Exposure;
import org.accrun.compiler.ir.BinaryOp;
import org.accrun.compiler.ir.ConvertOp;
import org.accrun.compiler.ir.Expr;
import org.accrun.compiler.ir.Exprs;
import org.accrun.compiler.ir.Kernel;
import org.accrun.compiler.ir.LoopSource;
import org.accrun.compiler.ir.Names;
import org.accrun.compiler.ir.Stmt;
import org.accrun.compiler.ir.Stmts;
import org.accrun.compiler.ir.Trees;
import org.accrun.compiler.ir.Type;
import org.accrun.compiler.ir.Var;

/**
 * Moves a parallel loop inside those of its inner loops that are the same in every iteration, a strip of iterations at a time. Code for
 * a GPU has neighbouring iterations touch neighbouring memory, and a core needs its innermost loop to.
 *
 * <pre>
 * for j { s = 0; for k { s += a[k][j] }; b[j] = s }
 * for strips { for j { s[j] = 0 }; for k { for j { s[j] += a[k][j] } }; for j { b[j] = s[j] } }
 * </pre>
 */
final class SunkLoop {
    private static final int STRIP = 256;

    /** With more, the strips of the variables would not fit a core's first cache. */
    private static final int MOST_KEPT = 24;

    private static final int MOST_FORMULA_NODES = 64;

    private final Stmt.For loop;
    private final Names names;
    private final Map<Var, Integer> assignments;
    private final Var lane;
    private final Var start;
    private final Var count;

    private final Uniformity uniformity;

    /** The varying variables that are computed again where they are used, such as addresses, whose strides the compiler must see. */
    private final Map<Var, Expr> formulas = new HashMap<>();

    /** What has been read before its assignment, or is read after the loop, and so must stay a variable. */
    private final Set<Var> seen;

    private final Set<Var> kept = new LinkedHashSet<>();

    private SunkLoop(Stmt.For loop, Set<Var> reduced, Uniformity uniformity, Names names) {
        this.loop = loop;
        this.names = names;
        this.assignments = Stmts.assignmentCounts(loop.body());
        this.lane = names.variable("lane", Type.I64);
        this.start = names.variable("strip", Type.I64);
        this.count = names.variable("lanes", Type.I64);
        this.seen = new HashSet<>(reduced);
        this.uniformity = uniformity;
    }

    /** Nothing if no inner loop is the same in every iteration. {@code lanes} is for the new inner loops, and {@code arrays} gains theirs. */
    static Optional<Stmt> of(
            Stmt.For loop,
            LoopSource lanes,
            Set<Var> reduced,
            Uniformity uniformity,
            Names names,
            List<Kernel.Array> arrays) {
        SunkLoop sinking = new SunkLoop(loop, reduced, uniformity, names);
        if (!sinking.hasUniformLoop(loop.body())) {
            return Optional.empty();
        }
        List<Stmt> body = sinking.sink(loop.body());
        sinking.kept.retainAll(Trees.assigned(loop.body()));
        sinking.kept.removeAll(reduced);
        if (sinking.kept.size() > MOST_KEPT
                || sinking.kept.stream().anyMatch(kept -> kept.type().isPointer() && kept.type() != Type.PTR)) {
            return Optional.empty();
        }
        Map<Var, Var> strips = new LinkedHashMap<>();
        for (Var variable : sinking.kept) {
            strips.put(variable, names.variable(variable.name(), Type.PRIVATE_PTR));
            arrays.add(new Kernel.Array(
                    Objects.requireNonNull(strips.get(variable)),
                    STRIP * stored(variable).bytes()));
        }
        return Optional.of(sinking.inStrips(Trees.rewrite(
                body,
                stmt -> List.of(
                        stmt instanceof Stmt.For run && run.index().equals(sinking.lane)
                                ? sinking.finish(run, strips, lanes)
                                : stmt))));
    }

    private boolean hasUniformLoop(List<Stmt> body) {
        return body.stream()
                .filter(uniformity::isUniform)
                .anyMatch(stmt ->
                        stmt instanceof Stmt.For || Trees.bodies(stmt).stream().anyMatch(this::hasUniformLoop));
    }

    private List<Stmt> sink(List<Stmt> body) {
        List<Stmt> out = new ArrayList<>();
        List<Stmt> run = new ArrayList<>();
        for (Stmt stmt : body) {
            if (uniformity.isUniform(stmt)) {
                if (!(stmt instanceof Stmt.Assign assign)
                        || Trees.read(run).contains(assign.target())
                        || (Exprs.loads(assign.value()) && Trees.any(run, Stmts::writes))) {
                    endRun(run, out);
                }

                out.add(Trees.mapSource(
                        Trees.mapBodies(stmt, this::sink), source -> new LoopSource(source.position(), null)));
            } else if (!(stmt instanceof Stmt.Assign assign && becomesFormula(assign, out))) {
                seen.addAll(Trees.read(List.of(stmt)));
                run.addAll(Stmts.substitute(List.of(stmt), formulas));
            }
        }
        endRun(run, out);
        return out;
    }

    /** The variables in a formula may change before its last use, so it gets copies of them. */
    private boolean becomesFormula(Stmt.Assign assign, List<Stmt> out) {
        Expr value = Exprs.substitute(assign.value(), formulas);
        if (assignments.getOrDefault(assign.target(), 0) != 1
                || seen.contains(assign.target())
                || Exprs.loads(value)
                || Exprs.size(value) > MOST_FORMULA_NODES
                || Trees.any(
                        value,
                        node -> node.type().isFloat()
                                || (node instanceof Var read
                                        && uniformity.varies(read)
                                        && !read.equals(loop.index())))) {
            return false;
        }
        formulas.put(assign.target(), Trees.rewrite(value, node -> {
            if (!(node instanceof Var read) || read.equals(loop.index())) {
                return node;
            }
            Var copy = names.like(read);
            out.add(Stmts.assign(copy, read));
            return copy;
        }));
        return true;
    }

    private void endRun(List<Stmt> run, List<Stmt> out) {
        if (!run.isEmpty()) {
            Exposure.of(run).stream().filter(uniformity::varies).forEach(kept::add);
            out.add(Stmts.repeat(lane, count, List.copyOf(run)));
            run.clear();
        }
    }

    /** Has each iteration of a run take its variables from their strips, and put back those that it assigns. */
    private Stmt finish(Stmt.For run, Map<Var, Var> strips, LoopSource lanes) {
        Set<Var> used = Trees.variables(run.body());
        Set<Var> assigned = Trees.assigned(run.body());
        List<Stmt> body = new ArrayList<>();
        Type type = loop.index().type();
        body.add(Stmts.assign(
                loop.index(),
                new Expr.Binary(BinaryOp.ADD, Exprs.resize(start, type), Exprs.resize(lane, type), true)));
        List<Stmt> after = new ArrayList<>();
        strips.forEach((variable, strip) -> {
            Expr place = Exprs.element(strip, lane, stored(variable).bytes());
            boolean flag = variable.type() == Type.BOOL;
            if (used.contains(variable)) {
                Expr value = Exprs.load(stored(variable), place);
                body.add(Stmts.assign(variable, flag ? Exprs.equal(value, 1) : value));
            }
            if (assigned.contains(variable)) {
                after.add(
                        Stmts.store(place, flag ? Exprs.resize(variable, Type.I32, ConvertOp.ZERO_EXTEND) : variable));
            }
        });
        body.addAll(run.body());
        body.addAll(after);
        return new Stmt.For(lane, run.from(), run.to(), run.step(), body, lanes);
    }

    private static Type stored(Var variable) {
        return variable.type() == Type.BOOL ? Type.I32 : variable.type();
    }

    private Stmt inStrips(List<Stmt> body) {
        Expr to = Exprs.resize(loop.to(), Type.I64);
        return Stmts.loop(
                start,
                Exprs.resize(loop.from(), Type.I64),
                to,
                Exprs.i64(STRIP),
                Stmts.concat(
                        List.of(Stmts.assign(count, Exprs.binary(BinaryOp.SMIN, Exprs.sub(to, start), STRIP))), body));
    }
}
